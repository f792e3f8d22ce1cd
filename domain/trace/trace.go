// Package trace projects spans into traces. The result is the same whatever the
// order in which spans arrive, and adding one costs the same however many came before.
package trace

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/signal"
)

// ErrNotFound says that a project has no span of a trace.
var ErrNotFound = fault.New(fault.NotFound, "no such trace in this project")

// Trace sums up a trace's spans. It holds no payload.
type Trace struct {
	ID          string
	Name        string
	StartedAt   time.Time
	EndedAt     time.Time
	ReceivedAt  time.Time // of its latest span
	Failed      bool
	SpanCount   int64
	Models      map[string]int64 // calls by model
	Tags        []string
	Correlation signal.Correlation
	Totals

	// Where Name and each correlation field came from, so that a later span can be weighed against it.
	NamedBy  Rank
	FromRoot uint16 // a bit for each signal.Field
}

// Totals is what spans add up to.
type Totals struct {
	ModelCalls    int64
	ToolCalls     int64
	UnpricedCalls int64
	PricedSpans   int64
	Usage         signal.Usage
	Cost          signal.Money
}

// Add adds other, sign times: 1 to count it, -1 to take it back.
func (t *Totals) Add(other Totals, sign int64) {
	t.ModelCalls += sign * other.ModelCalls
	t.ToolCalls += sign * other.ToolCalls
	t.UnpricedCalls += sign * other.UnpricedCalls
	t.PricedSpans += sign * other.PricedSpans
	t.Usage.Add(other.Usage, sign)
	t.Cost += signal.Money(sign) * other.Cost
}

// KnownCost is nil, not zero, when no span has a price.
func (t *Totals) KnownCost() *signal.Money {
	if t.PricedSpans == 0 {
		return nil
	}
	return new(t.Cost)
}

// Rank orders spans by their claim to name the trace: a root, else the earliest, else the longest.
type Rank struct {
	Root      bool
	StartedAt time.Time
	EndedAt   time.Time
	SpanID    string
}

func (r Rank) yieldsTo(other Rank) bool {
	if r.SpanID == "" || r.Root != other.Root {
		return r.SpanID == "" || other.Root
	}
	return cmp.Or(other.StartedAt.Compare(r.StartedAt), r.EndedAt.Compare(other.EndedAt), cmp.Compare(other.SpanID, r.SpanID)) <= 0
}

// Duration runs from the first start to the last end.
func (t *Trace) Duration() time.Duration { return t.EndedAt.Sub(t.StartedAt) }

// Conversation is the trace's session, else its thread.
func (t *Trace) Conversation() string {
	return cmp.Or(t.Correlation[signal.SessionID], t.Correlation[signal.ThreadID])
}

// ModelNames lists the models called, in order.
func (t *Trace) ModelNames() []string { return slices.Sorted(maps.Keys(t.Models)) }

// count adds a span to the sums, or takes it back.
func (t *Trace) count(n *Node, sign int64) {
	t.SpanCount += sign
	totals := n.Totals()
	t.Add(totals, sign)
	if totals.ModelCalls > 0 && n.Model != "" {
		if t.Models[n.Model] += sign; t.Models[n.Model] == 0 {
			delete(t.Models, n.Model)
		}
	}
}

// describe lets a span widen the trace's times, status, name and labels. It cannot be taken back.
func (t *Trace) describe(n *Node) {
	if t.StartedAt.IsZero() || n.StartedAt.Before(t.StartedAt) {
		t.StartedAt = n.StartedAt
	}
	if n.EndedAt.After(t.EndedAt) {
		t.EndedAt = n.EndedAt
	}
	if n.ReceivedAt.After(t.ReceivedAt) {
		t.ReceivedAt = n.ReceivedAt
	}
	t.Failed = t.Failed || n.Failed
	t.Tags = signal.MergeTags(t.Tags, n.Tags)

	rank := Rank{Root: n.ParentSpanID == "", StartedAt: n.StartedAt, EndedAt: n.EndedAt, SpanID: n.SpanID}
	if t.NamedBy.yieldsTo(rank) {
		t.Name, t.NamedBy = n.Name, rank
	}
	for field, offered := range n.Correlation {
		held, heldFromRoot := t.Correlation[field], t.FromRoot&(1<<field) != 0
		// Among equals the smallest text wins, so that the order of arrival cannot matter.
		if offered != "" && (held == "" || rank.Root && !heldFromRoot || rank.Root == heldFromRoot && offered < held) {
			t.Correlation[field] = offered
			if rank.Root {
				t.FromRoot |= 1 << field
			}
		}
	}
}
