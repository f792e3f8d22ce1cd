// Package document is how the stores see datasets, experiments, monitors and the like: a key and
// a body of JSON. One table on each backend serves them all, and knows nothing of their fields.
package document

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"

	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
)

// Kind is a type of document, as the stores and exports name it.
type Kind string

// Key is all that a store knows of a document.
type Key struct {
	Kind   Kind
	ID     string // unique within the project and kind
	Parent string // what it belongs to, if anything
	Rank   int64  // its place in a list, often a time
	// Traces are those whose text it may hold; "" is none. A store keeps their links to people for as long as it keeps this.
	Traces [2]string
}

// Document is a key with its body.
type Document struct {
	Key
	Body []byte
}

// Storable is a type whose JSON is a document's body. Its tags are a stored format, so a field is never renamed.
type Storable interface{ Key() Key }

// Query selects documents of one kind. Each field that is set must hold; an empty list that is not nil admits nothing.
type Query struct {
	Kind   Kind
	Parent string
	IDs    []string
	Traces []string // it is linked to one of these
	Ranks  filter.Range[int64]
	Rising bool // the lowest rank comes first
}

// Admits defines what each store's queries must do.
func (q Query) Admits(k Key) bool {
	return k.Kind == q.Kind && (q.Parent == "" || k.Parent == q.Parent) && q.Ranks.Holds(&k.Rank) &&
		(q.IDs == nil || slices.Contains(q.IDs, k.ID)) &&
		(q.Traces == nil || slices.ContainsFunc(k.Links(), func(id string) bool { return slices.Contains(q.Traces, id) }))
}

// Position is a document's place in the query's order.
func (q Query) Position(k Key) filter.Position {
	if q.Rising {
		return filter.Position{Key: -k.Rank, ID: k.ID}
	}
	return filter.Position{Key: k.Rank, ID: k.ID}
}

// Links lists the Traces that are set.
func (k Key) Links() []string {
	return slices.DeleteFunc(k.Traces[:], func(id string) bool { return id == "" })
}

// LinksToAny reports whether the document may hold text of one of the traces.
func (k Key) LinksToAny(traces filter.IDSet) bool { return traces[k.Traces[0]] || traces[k.Traces[1]] }

// LinksOf lists the traces of some documents, each once.
func LinksOf(documents []Document) (traceIDs []string) {
	for _, d := range documents {
		traceIDs = append(traceIDs, d.Links()...)
	}
	slices.Sort(traceIDs)
	return slices.Compact(traceIDs)
}

// DerivedID is an id that every replica works out alike from the same parts, so that none needs a lock.
func DerivedID(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}

const longestName = 128

// CheckName says why a text cannot be the named field, which is a name or an id that a person chose.
func CheckName(field, name string) error {
	if strings.TrimSpace(name) == "" || len(name) > longestName || name != signal.CleanText(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return fault.New(fault.Invalid, "%s must be 1 to %d bytes of text on one line", field, longestName)
	}
	return nil
}

// Missing is the error for an id that names nothing.
func Missing(kind Kind) error {
	return fault.New(fault.NotFound, "no such %s", strings.ReplaceAll(string(kind), "_", " "))
}

// IDsByKind lists the ids of some documents.
func IDsByKind(documents []Document) map[Kind][]string {
	ids := map[Kind][]string{}
	for _, d := range documents {
		ids[d.Kind] = append(ids[d.Kind], d.ID)
	}
	return ids
}
