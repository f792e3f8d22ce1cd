package contract

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

var refusedUntil = fx.Received.Add(erasure.RefusalPeriod)

func proceed(context.Context, erasure.Target) error { return nil }

// names calls a span "trace/span" and a record by its id, and sorts them.
func names[S signal.Signal](signals []S) []string {
	return slices.Sorted(slices.Values(fx.Map(signals, func(s S) string {
		if record, ok := signal.Signal(s).(signal.Record); ok {
			return record.Head().ID
		}
		return spanName(fx.Number(s.Base().TraceID), fx.Number(s.Base().SpanID))
	})))
}

func spanName(trace, span int) string { return fmt.Sprintf("%d/%d", trace, span) }

// held is every signal of the project.
func (c client) held(t *testing.T) (signals []signal.Signal) {
	t.Helper()
	for _, span := range fx.Drain(t, 500, func(paging filter.Paging) (filter.Page[*signal.Span], error) {
		return c.store.ListSpans(t.Context(), c.project, filter.Spans{}, paging)
	}) {
		signals = append(signals, span)
	}
	for _, kind := range signal.RecordKinds {
		for _, record := range fx.Collect(t, c.store.EachRecord(t.Context(), c.project, filter.Records{Kind: kind})) {
			signals = append(signals, record)
		}
	}
	return signals
}

func (c client) expectHeld(t *testing.T, want ...string) {
	t.Helper()
	fx.Equal(t, "signals held in "+c.project.Name(), names(c.held(t)), slices.Sorted(slices.Values(want)))
}

// erase also checks that the count and the access request foretold exactly what went.
func (c client) erase(t *testing.T, until time.Time, identifiers ...string) erasure.Finding {
	t.Helper()
	before := names(c.held(t))
	foretold, err := c.store.FindSubject(t.Context(), c.project, identifiers)
	fx.NoError(t, err)
	shown := names(fx.Collect(t, c.store.SubjectSignals(t.Context(), c.project, identifiers)))
	finding, err := c.store.EraseSubject(t.Context(), c.project, identifiers, until, proceed)
	fx.NoError(t, err)
	fx.Equal(t, "the erasure against the count", finding, foretold)
	fx.Equal(t, "what was shown and what is left, against what was held", slices.Sorted(slices.Values(append(shown, names(c.held(t))...))), before)
	return finding
}

func (c client) deleteTrace(t *testing.T, number int) erasure.Counts {
	t.Helper()
	counts, err := c.store.DeleteTrace(t.Context(), c.project, fx.TraceID(number), proceed)
	fx.NoError(t, err)
	return counts
}

func (c client) sweep(t *testing.T, cutoff time.Time) erasure.Counts {
	t.Helper()
	counts, err := c.store.Sweep(t.Context(), c.project, cutoff)
	fx.NoError(t, err)
	return counts
}

// offer writes, and returns the numbers of the anchors that were refused.
func (c client) offer(t *testing.T, signals ...signal.Signal) []int {
	t.Helper()
	refused, err := fx.Offer(t.Context(), c.store, c.project, signals...)
	fx.NoError(t, err)
	return slices.Sorted(slices.Values(fx.Map(slices.Collect(maps.Keys(refused)), fx.Number)))
}

func (c client) census(t *testing.T, hashed bool) erasure.Census {
	t.Helper()
	census, err := c.store.Census(t.Context(), c.project, hashed)
	fx.NoError(t, err)
	return census
}

// everyRecord is one record of each kind, with the ids prefix+kind.
func everyRecord(prefix string, trace, span int, change func(*signal.Header)) (signals []signal.Signal) {
	for _, kind := range signal.RecordKinds {
		if kind == signal.KindNote && trace == 0 {
			continue // a note needs a trace
		}
		h := fx.Header(prefix+string(kind), trace, span, 0)
		change(&h)
		signals = append(signals, fx.Record(kind, h))
	}
	return signals
}

func asBuilt(*signal.Header) {}

func traceIDs(numbers ...int) []string { return fx.Map(numbers, fx.TraceID) }
