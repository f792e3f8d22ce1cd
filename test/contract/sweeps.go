package contract

import (
	"context"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// newerScore was made a day after built signals arrived.
func newerScore(id string, trace, span int) signal.Record {
	h := fx.Header(id, trace, span, 0)
	h.Timestamp = fx.Received.Add(24 * hour)
	return fx.Record(signal.KindScore, h)
}

var sweepCases = cases{
	"judgements age by their own time, and the rest by arrival": func(t *testing.T, c client) {
		cutoff := fx.Received
		old := cutoff.Add(-time.Nanosecond)
		c.write(t, slices.Concat(
			everyRecord("came early ", 1, 0, func(h *signal.Header) { h.ReceivedAt, h.Timestamp = old, cutoff }),
			everyRecord("made early ", 1, 0, func(h *signal.Header) { h.ReceivedAt, h.Timestamp = cutoff, old }),
			[]signal.Signal{fx.Arrived(old, fx.Span(1, 1, fx.Timed(1000*hour, 0))), fx.Arrived(cutoff, fx.Span(2, 1))})...)
		c.in("other").write(t, fx.Arrived(old, fx.Span(1, 1)), fx.Score("s", 1, "fit", 1))
		fx.Equal(t, "counts", c.sweep(t, cutoff), erasure.Counts{Traces: 1, Spans: 1, Logs: 1, Metrics: 1, Scores: 1, Feedback: 1, Notes: 1})
		c.expectHeld(t, "2/1", "came early score", "came early feedback", "came early aspect_note", "made early log", "made early metric")
		c.in("other").expectHeld(t, "1/1", "s")
		fx.Equal(t, "a repeat", c.sweep(t, cutoff), erasure.Counts{})
	},

	"a trace is kept whole until its latest span has aged": func(t *testing.T, c client) {
		c.write(t, fx.Span(1, 1))
		c.write(t, fx.Arrived(fx.Received.Add(2*hour), fx.Span(1, 2)))
		fx.Equal(t, "between its spans", c.sweep(t, fx.Received.Add(hour)), erasure.Counts{})
		fx.Equal(t, "after both", c.sweep(t, fx.Received.Add(3*hour)), erasure.Counts{Traces: 1, Spans: 2})
		fx.Equal(t, "refused", c.offer(t, fx.Span(1, 3)), nil)
	},

	"what outlives its trace is erased with anyone whom that named": func(t *testing.T, c client) {
		for _, person := range []string{"ann", "bob"} {
			c := c.in(person)
			c.write(t, fx.Of("ann", fx.Span(1, 1)), fx.Of("bob", fx.Span(1, 2, fx.Under(1))), newerScore("s", 1, 0),
				fx.Of(person, fx.Span(2, 3)), newerScore("bare", 0, 3), fx.Of(person, fx.Span(3, 4)))
			c.sweep(t, fx.Received.Add(hour))
			fx.Equal(t, "scores given trace 2", recordIDs(c.records(t, filter.Records{Kind: signal.KindScore, TraceID: fx.TraceID(2)})), []string{"bare"})
			fx.Equal(t, "finding", c.erase(t, refusedUntil, person), erasure.Finding{Counts: erasure.Counts{Scores: 2}, TraceIDs: traceIDs(1, 2)})
			fx.Equal(t, "attributed", c.census(t, false).Attributed, false)
		}
	},

	"the link goes with the last thing that needs it": func(t *testing.T, c client) {
		for name, removeScore := range map[string]func(client){
			"sweep":    func(c client) { c.sweep(t, fx.Received.Add(48*hour)) },
			"deletion": func(c client) { c.deleteTrace(t, 1) },
			"erasure":  func(c client) { c.erase(t, refusedUntil, "bob") },
		} {
			c := c.in(name)
			c.write(t, fx.Of("ann", fx.Span(1, 1)), fx.Of("bob", newerScore("s", 1, 0)))
			c.sweep(t, fx.Received.Add(hour))
			removeScore(c)
			fx.Equal(t, "links after the "+name, c.marks(t, erasure.LinkMark), nil)
		}
	},

	"a large sweep that is stopped counts what it did, and a repeat finishes": func(t *testing.T, c client) {
		var signals []signal.Signal
		for i := 1; i <= 1100; i++ {
			if signals = append(signals, fx.Log(strconv.Itoa(i), 0, 0, 0, "")); i <= 300 {
				signals = append(signals, fx.Span(i, 1))
			}
		}
		c.write(t, append(signals, fx.Arrived(refusedUntil, fx.Span(301, 1)))...)
		stopped, cancel := context.WithCancel(t.Context())
		cancel()
		part, _ := c.store.Sweep(stopped, c.project, refusedUntil)
		fx.Equal(t, "counts", part.Plus(c.sweep(t, refusedUntil)), erasure.Counts{Traces: 300, Spans: 300, Logs: 1100})
		c.expectHeld(t, "301/1")
	},

	"erased traces are forgotten in every project once they are not refused": func(t *testing.T, c client) {
		for _, c := range []client{c, c.in("other")} {
			c.write(t, fx.Of("ann", fx.Span(1, 1)), fx.Of("bob", fx.Span(2, 3)))
			c.erase(t, refusedUntil, "ann")
			c.erase(t, refusedUntil.Add(1), "bob")
		}
		fx.NoError(t, c.store.ForgetErased(t.Context(), refusedUntil))
		for _, c := range []client{c, c.in("other")} {
			fx.Equal(t, "marks", c.marks(t, erasure.ErasedMark), []erasure.Mark{
				erasedMark(2, refusedUntil.Add(1)), {Kind: erasure.ErasedMark, Anchor: fx.SpanID(3), Until: refusedUntil.Add(1)},
			})
		}
	},
}
