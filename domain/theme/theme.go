// Package theme groups aspect notes by the words that they share. Only a theme's id is
// ever stored: its label and its examples are read from the notes that are there now.
package theme

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
)

// MostNotes is how many of an aspect's newest notes are grouped.
const MostNotes = 100_000

// Note is an aspect note, with what is known of its trace.
type Note struct {
	ID, TraceID, Text string
	At                time.Time
	Stored, Failed    bool // its trace is
	Cost              *signal.Money
	Similarity        float64 // to its theme
	mark              uint64  // a hash of its id
}

// Theme is some notes that are alike, the most typical first.
type Theme struct {
	ID, Aspect string
	Notes      []*Note
}

// Grouping is the themes of one aspect.
type Grouping struct {
	Notes  []*Note // all of them
	Themes []*Theme
}

// Group gives the same themes for the same notes, in whatever order they come. They have no ids yet.
func Group(aspect string, notes []*Note) Grouping {
	for _, note := range notes {
		sum := sha256.Sum256([]byte(note.ID))
		note.mark = binary.BigEndian.Uint64(sum[:])
	}
	// By mark, the first notes are a fair sample, and much the same one once more have come.
	slices.SortFunc(notes, byMark)
	texts := make([]string, len(notes))
	for i, note := range notes {
		texts[i] = note.Text
	}
	members := map[int][]*Note{}
	for i, placed := range cluster(texts) {
		notes[i].Similarity, members[placed.cluster] = placed.similarity, append(members[placed.cluster], notes[i])
	}
	g := Grouping{Notes: notes}
	for _, number := range slices.Sorted(maps.Keys(members)) {
		if own := members[number]; number >= 0 && len(own) >= smallestTheme {
			slices.SortFunc(own, func(a, b *Note) int {
				return cmp.Or(cmp.Compare(b.Similarity, a.Similarity), len(a.Text)-len(b.Text), byMark(a, b))
			})
			g.Themes = append(g.Themes, &Theme{Aspect: aspect, Notes: own})
		}
	}
	return g
}

func byMark(a, b *Note) int { return cmp.Compare(a.mark, b.mark) }

func within(notes []*Note, w filter.Window) []*Note {
	return slices.DeleteFunc(slices.Clone(notes), func(n *Note) bool { return !w.Holds(n.At) })
}

// Examples are the most typical notes in a window: each wording once, until the wordings run out.
func (t *Theme) Examples(w filter.Window, limit int) (examples []*Note) {
	var repeats []*Note
	seen := map[string]bool{}
	for _, note := range within(t.Notes, w) {
		switch {
		case len(examples) == limit:
			return examples
		case seen[note.Text]:
			repeats = append(repeats, note)
		default:
			seen[note.Text], examples = true, append(examples, note)
		}
	}
	return append(examples, repeats[:min(len(repeats), limit-len(examples))]...)
}

// Point is a theme's notes in one step of time.
type Point struct {
	At           time.Time
	Size, Errors int64
}

// History is oldest first, and has no empty step.
func (t *Theme) History(w filter.Window, step time.Duration) []Point {
	points := map[time.Time]Point{}
	for _, note := range within(t.Notes, w) {
		at := analytics.StepStart(note.At, step)
		points[at] = Point{at, points[at].Size + 1, points[at].Errors + oneIf(note.Failed)}
	}
	return slices.SortedFunc(maps.Values(points), func(a, b Point) int { return a.At.Compare(b.At) })
}

func oneIf(counts bool) int64 {
	if counts {
		return 1
	}
	return 0
}
