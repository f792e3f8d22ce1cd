// Package audit records who was handed a payload, or deleted one, in rows that are chained by their hashes.
package audit

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// Outcome says whether a request got what it asked for.
type Outcome string

// The outcomes.
const (
	Served  Outcome = "served"
	Refused Outcome = "refused"
)

// Entry is one thing that happened.
type Entry struct {
	At        time.Time
	Principal string // a digest of the key, or "anonymous"
	KeyName   string
	Subject   string // the person, as a trusted proxy named them
	Action    string
	Target    string
	TraceIDs  []string // the traces that a list served
	Outcome   Outcome
	Detail    string // a compact JSON object in the gateway's rows, else ""
}

// Head is the end of a chain. Each project has one chain for each writer, so writers need no lock.
type Head struct {
	Project string
	Writer  string
	Seq     int64 // 0 for a chain with no rows
	Hash    string
}

// Row is an entry in its place. Its Head is the chain's end at the time.
type Row struct {
	Entry
	Head
}

// Append returns the row that follows h.
func (h Head) Append(entry Entry) Row {
	entry.At = entry.At.UTC()
	// What is hashed must come back from every store unchanged.
	entry.TraceIDs = slices.Clone(entry.TraceIDs)
	for i, id := range entry.TraceIDs {
		entry.TraceIDs[i] = signal.CleanLabel(id)
	}
	for _, text := range []*string{&entry.Principal, &entry.KeyName, &entry.Subject, &entry.Action, &entry.Target} {
		*text = signal.CleanLabel(*text)
	}
	entry.TraceIDs = slices.Compact(slices.Sorted(slices.Values(entry.TraceIDs)))
	row := Row{Entry: entry, Head: h}
	row.Seq++

	// The hashed form is fixed for good, and docs/access.md describes it.
	hashed := value.Array{value.String(h.Hash), value.String(h.Project), value.String(h.Writer), value.Int(row.Seq), value.Int(entry.At.UnixNano())}
	for _, text := range slices.Concat([]string{entry.Principal, entry.KeyName, entry.Subject, entry.Action, entry.Target, string(entry.Outcome)}, entry.TraceIDs) {
		hashed = append(hashed, value.String(text))
	}
	if entry.Detail != "" {
		hashed = append(hashed, value.Array{value.String(entry.Detail)}) // in a list, so that it cannot pass for a trace id
	}
	sum := sha256.Sum256(value.Append(nil, hashed))
	row.Hash = hex.EncodeToString(sum[:])
	return row
}

// Position puts the newest row first.
func (r Row) Position() filter.Position {
	return filter.Position{Key: r.At.UnixNano(), ID: fmt.Sprintf("%s/%019d", r.Writer, r.Seq)}
}

// Filter selects rows. Each field that is set must hold.
type Filter struct {
	filter.Window
	Seq       int64
	Principal string
	KeyName   string
	Subject   string
	Action    string
	Targets   []string // the row's target, or one of its traces, is any of these
	Outcome   Outcome
}

// Admits reports whether a row passes.
func (f Filter) Admits(r Row) bool {
	targeted := func(target string) bool { return r.Target == target || slices.Contains(r.TraceIDs, target) }
	return f.Holds(r.At) && (f.Seq == 0 || f.Seq == r.Seq) && filter.Is(f.Principal, r.Principal) && filter.Is(f.KeyName, r.KeyName) &&
		filter.Is(f.Subject, r.Subject) && filter.Is(f.Action, r.Action) && filter.Is(f.Outcome, r.Outcome) &&
		(f.Targets == nil || slices.ContainsFunc(f.Targets, targeted))
}
