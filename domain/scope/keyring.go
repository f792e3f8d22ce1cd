package scope

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/domain/tenancy"
)

// Keyring is a configuration of keys with every fallback worked out. It holds digests, never a key, and does not change.
type Keyring struct {
	holders map[digestPrefix][]*holder
	closed  map[Scope]bool
}

type digestPrefix [4]byte

// holder is one key.
type holder struct {
	digest    [sha256.Size]byte
	principal string
	name      string
	listed    tenancy.Reach // where it stands, under any scope
	reach     map[Scope]tenancy.Reach
}

// listing is where a key stands in the configuration.
type listing struct {
	name     string
	top      []Scope
	projects map[string][]Scope
}

// NewKeyring works out what each key holds. A top-level key reaches every project.
func NewKeyring(top Keys, projects map[string]Keys) *Keyring {
	listings := map[string]*listing{}
	list := func(keys Keys, note func(*listing, Scope)) {
		for _, s := range All {
			for _, key := range keys[s] {
				if listings[key.Secret] == nil {
					listings[key.Secret] = &listing{projects: map[string][]Scope{}}
				}
				l := listings[key.Secret]
				l.name = cmp.Or(l.name, key.Name)
				note(l, s)
			}
		}
	}
	list(top, func(l *listing, s Scope) { l.top = append(l.top, s) })
	for _, name := range slices.Sorted(maps.Keys(projects)) {
		list(projects[name], func(l *listing, s Scope) { l.projects[name] = append(l.projects[name], s) })
	}

	ring := &Keyring{holders: map[digestPrefix][]*holder{}, closed: map[Scope]bool{}}
	for secret, l := range listings {
		h := &holder{digest: sha256.Sum256([]byte(secret)), name: l.name, listed: tenancy.Everything(), reach: map[Scope]tenancy.Reach{}}
		h.principal = hex.EncodeToString(h.digest[:8])
		if len(l.top) == 0 {
			h.listed = tenancy.Only(slices.Collect(maps.Keys(l.projects))...)
		}
		for _, s := range All {
			h.reach[s] = l.reach(s, top, projects)
			ring.closed[s] = ring.closed[s] || !h.reach[s].IsEmpty()
		}
		prefix := digestPrefix(h.digest[:])
		ring.holders[prefix] = append(ring.holders[prefix], h)
	}
	return ring
}

func (l *listing) reach(s Scope, top Keys, projects map[string]Keys) tenancy.Reach {
	holdsIn := func(project string) bool {
		return slices.ContainsFunc(Sources(s, top, projects[project]), func(source Scope) bool {
			return slices.Contains(l.top, source) || slices.Contains(l.projects[project], source)
		})
	}
	if holdsIn("") { // no project has that name, so it stands for all that list no keys
		return tenancy.AllBut(slices.DeleteFunc(slices.Collect(maps.Keys(projects)), holdsIn)...)
	}
	return tenancy.Only(slices.DeleteFunc(slices.Collect(maps.Keys(l.projects)), func(name string) bool { return !holdsIn(name) })...)
}

// IsOpen reports whether no key holds s anywhere, so that it admits any request.
func (k *Keyring) IsOpen(s Scope) bool { return !k.closed[s] }

// Identify returns the caller who presents secret, which is "" for no key.
func (k *Keyring) Identify(secret string) Caller {
	caller := Caller{ring: k, presented: secret != ""}
	if caller.presented {
		digest := sha256.Sum256([]byte(secret))
		for _, h := range k.holders[digestPrefix(digest[:])] {
			if subtle.ConstantTimeCompare(h.digest[:], digest[:]) == 1 {
				caller.holder = h
			}
		}
	}
	return caller
}
