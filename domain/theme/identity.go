package theme

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcpd/mcpd/domain/document"
)

// Kind is the document of an Identity.
const Kind document.Kind = "theme"

const mostAnchors = 64

// Identity lets a theme keep its id when the notes are grouped anew. It holds no text.
type Identity struct {
	ID      string   `json:"id"`
	Aspect  string   `json:"aspect"`
	Anchors []uint64 `json:"anchors"` // hashes of the ids of a sample of its notes
	Size    int      `json:"size"`    // when the sample was taken
}

// Key implements document.Storable.
func (i Identity) Key() document.Key { return document.Key{Kind: Kind, ID: i.ID, Parent: i.Aspect} }

// Identify gives each theme the id of the known one that it has taken most notes from, or else a new one,
// which every replica works out alike. It returns the identities to store, and the ids that no theme has now.
func (g Grouping) Identify(project string, known []Identity) (changed []Identity, gone []string) {
	taken, current := map[string]bool{}, map[*Theme]bool{}
	for _, c := range g.claims(known) {
		if c.theme.ID == "" && !taken[c.ID] {
			c.theme.ID, taken[c.ID] = c.ID, true
			current[c.theme] = c.held == len(c.Anchors) && len(c.theme.Notes) < 2*c.Size
		}
	}
	for _, t := range g.Themes {
		if current[t] {
			continue
		}
		identity := Identity{Aspect: t.Aspect, Size: len(t.Notes)}
		for _, note := range slices.SortedFunc(slices.Values(t.Notes), byMark)[:min(len(t.Notes), mostAnchors)] {
			identity.Anchors = append(identity.Anchors, note.mark)
		}
		for n := 0; t.ID == ""; n++ {
			if id := document.DerivedID(project, t.Aspect, fmt.Sprint(identity.Anchors[0], n)); !taken[id] {
				t.ID, taken[id] = id, true
			}
		}
		identity.ID = t.ID
		changed = append(changed, identity)
	}
	for _, identity := range known {
		if !taken[identity.ID] {
			gone = append(gone, identity.ID)
		}
	}
	return changed, gone
}

// claim says that a theme holds some of an identity's anchors.
type claim struct {
	Identity
	theme *Theme
	held  int
}

func (c claim) notes() float64 { return float64(c.Size*c.held) / float64(len(c.Anchors)) }

// claims are the strongest first. A theme that holds only a stray few of the anchors that are left has none.
func (g Grouping) claims(known []Identity) (claims []claim) {
	themeOf := map[uint64]*Theme{}
	for _, t := range g.Themes {
		for _, note := range t.Notes {
			themeOf[note.mark] = t
		}
	}
	for _, identity := range known {
		held := map[*Theme]int{}
		for _, anchor := range identity.Anchors {
			held[themeOf[anchor]]++
		}
		for _, t := range g.Themes {
			if 4*held[t] > len(identity.Anchors)-held[nil] {
				claims = append(claims, claim{identity, t, held[t]})
			}
		}
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Or(cmp.Compare(b.notes(), a.notes()), cmp.Compare(a.ID, b.ID)) })
	return claims
}
