package contract

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

var erasureCases = cases{
	"a trace goes whole, with all that hangs on it": func(t *testing.T, c client) {
		kept := append(everyRecord("kept ", 2, 1, asBuilt), fx.Of("bob", fx.Span(2, 3)), fx.Log("loose", 0, 0, 0, ""), fx.Log("on bob's span", 0, 3, 0, ""))
		c.write(t, slices.Concat(kept, everyRecord("", 1, 0, asBuilt), everyRecord("bare ", 0, 2, asBuilt),
			[]signal.Signal{fx.Of("ann", fx.Span(1, 1)), fx.Span(1, 2, fx.Under(1))})...)
		fx.Equal(t, "finding", c.erase(t, refusedUntil, "ann"), erasure.Finding{
			Counts: erasure.Counts{Traces: 1, Spans: 2, Logs: 2, Metrics: 2, Scores: 2, Feedback: 2, Notes: 1}, TraceIDs: traceIDs(1),
		})
		c.expectHeld(t, names(kept)...)
		fx.Equal(t, "a repeat", c.erase(t, refusedUntil, "ann"), erasure.Finding{})
	},

	"any one span makes a trace the person's": func(t *testing.T, c client) {
		c.inEveryOrder(t, func() []signal.Signal {
			return []signal.Signal{fx.Of("bob", fx.Span(1, 1)), fx.Of("ann", fx.Span(1, 2, fx.Under(1))), fx.Span(1, 3, fx.Under(1))}
		}, func(t *testing.T, c client) {
			fx.Equal(t, "counts", c.erase(t, refusedUntil, "ann").Counts, erasure.Counts{Traces: 1, Spans: 3})
			fx.Equal(t, "the other person's", c.erase(t, refusedUntil, "bob"), erasure.Finding{})
		})
	},

	"a span that was replaced still counts": func(t *testing.T, c client) {
		c.write(t, fx.Of("ann", fx.Span(1, 1)), fx.Of("ann", fx.Span(2, 1)), fx.Span(2, 1))
		c.write(t, fx.Of("bob", fx.Span(1, 1)))
		fx.Equal(t, "traces", c.erase(t, refusedUntil, "ann").TraceIDs, traceIDs(1, 2))
	},

	"a record that names the person goes, and leaves its trace": func(t *testing.T, c client) {
		hers := func(h *signal.Header) { h.Correlation[signal.UserID] = "ann" }
		c.write(t, slices.Concat(everyRecord("", 1, 1, hers), everyRecord("loose ", 0, 0, hers), []signal.Signal{
			fx.Of("bob", fx.Span(1, 1)), fx.Feedback("by ann", 1, "ann"), fx.Of("ann", fx.Feedback("of and by ann", 9, "ann")), fx.Feedback("by bob", 1, "bob"),
		})...)
		fx.Equal(t, "finding", c.erase(t, refusedUntil, "ann"), erasure.Finding{Counts: erasure.Counts{Logs: 2, Metrics: 2, Scores: 2, Feedback: 4, Notes: 1}})
		c.expectHeld(t, "1/1", "by bob")
		fx.Equal(t, "refused", c.offer(t, fx.Span(1, 2)), nil)
	},

	"each identifier is searched, exactly, and a row is counted once": func(t *testing.T, c client) {
		c.write(t, fx.Of("old", fx.Span(1, 1)), fx.Of("new", fx.Span(1, 2)), fx.Of("new", fx.Span(2, 1)), fx.Of("old", fx.Feedback("f", 1, "new")),
			fx.Of("New", fx.Span(3, 1)), fx.Of("newer", fx.Span(4, 1)), fx.Log("nobody's", 0, 0, 0, ""))
		fx.Equal(t, "patterns and the empty id", c.erase(t, refusedUntil, "%", "*", "ne_", ""), erasure.Finding{})
		fx.Equal(t, "counts", c.erase(t, refusedUntil, "new", "old").Counts, erasure.Counts{Traces: 2, Spans: 3, Feedback: 1})
		c.expectHeld(t, "3/1", "4/1", "nobody's")
	},

	"searches and totals forget it": func(t *testing.T, c client) {
		c.write(t, fx.Of("ann", fx.Span(1, 1, fx.Named("hers"), fx.Call("m", 5, 0), fx.Saying("common rare"))), fx.Log("l", 1, 1, 0, "whisper"),
			fx.Of("bob", fx.Span(2, 1, fx.Call("m", 7, 0), fx.Saying("common"))))
		c.erase(t, refusedUntil, "ann")
		c.write(t, fx.Span(3, 1, fx.Timed(-hour, 0)), fx.Log("next", 3, 1, 0, "other"))
		c.expectFound(t, "rare", nil, nil)
		c.expectFound(t, "whisper", nil, nil)
		c.expectFound(t, "common", []int{2}, []int{1})
		c.expectLogs(t, "whisper")
		c.expectChart(t, analytics.Query{Step: hour, GroupBy: "model"}, cell{0, "m", 1, 0, 7, 0})
		fx.Equal(t, "users", groupKeys(c.groups(t, analytics.ByUser, filter.Traces{})), []string{"bob"})
	},

	"nameless traces in the person's sessions are counted and left": func(t *testing.T, c client) {
		in := func(session string) fx.Option { return fx.With(signal.SessionID, session) }
		c.write(t, fx.Of("ann", fx.Span(1, 1, in("a"))), fx.Of("ann", fx.Span(2, 1, in("a"))), fx.Of("ann", fx.Span(3, 1, fx.With(signal.ThreadID, "b"))),
			fx.Of("ann", fx.Span(4, 1)), fx.Span(5, 1, in("a")), fx.Span(6, 1, in("a")), fx.Span(7, 1, fx.With(signal.ThreadID, "b")),
			fx.Of("bob", fx.Span(8, 1, in("a"))), fx.Span(9, 1, in("c")), fx.Span(10, 1))
		c.in("other").write(t, fx.Span(11, 1, in("a")))
		fx.Equal(t, "unattributed", c.erase(t, refusedUntil, "ann").Unattributed, map[string]int64{"a": 2, "b": 1})
		c.expectHeld(t, "5/1", "6/1", "7/1", "8/1", "9/1", "10/1")
	},

	"late signals are refused until the time, in that project alone": func(t *testing.T, c client) {
		c.write(t, fx.Of("ann", fx.Span(1, 1)), fx.Span(1, 7))
		c.erase(t, refusedUntil, "ann")
		fx.Equal(t, "refused by a span's id", c.offer(t, everyRecord("", 0, 7, asBuilt)...), []int{7})
		last := refusedUntil.Add(-time.Nanosecond)
		fx.Equal(t, "refused", c.offer(t, fx.Arrived(last, fx.Span(1, 2)), fx.Of("ann", fx.Span(2, 1)), fx.Log("loose", 0, 0, 0, "")), []int{1})
		fx.Equal(t, "refused records", c.offer(t, everyRecord("", 1, 0, asBuilt)...), []int{1})
		c.expectHeld(t, "2/1", "loose")
		fx.Equal(t, "refused elsewhere", c.in("other").offer(t, fx.Span(1, 1)), nil)
		fx.Equal(t, "refused afterwards", c.offer(t, fx.Arrived(refusedUntil, fx.Span(1, 3))), nil)
		c.expectHeld(t, "1/3", "2/1", "loose")
	},

	"a removal tells its target first, and does nothing if that fails": func(t *testing.T, c client) {
		c.write(t, fx.Of("ann", fx.Span(1, 1)), fx.Span(1, 2), fx.Score("s", 1, "fit", 1), fx.Span(2, 3))
		var told []erasure.Target
		failure := errors.New("the queue is stuck")
		fail := func(_ context.Context, target erasure.Target) error {
			told = append(told, target)
			return failure
		}
		_, erased := c.store.EraseSubject(t.Context(), c.project, []string{"ann"}, refusedUntil, fail)
		_, deleted := c.store.DeleteTrace(t.Context(), c.project, fx.TraceID(1), fail)
		if !errors.Is(erased, failure) || !errors.Is(deleted, failure) {
			t.Errorf("errors %v and %v, want the hook's", erased, deleted)
		}
		traces, spans := map[string]bool{fx.TraceID(1): true}, map[string]bool{fx.SpanID(1): true, fx.SpanID(2): true}
		fx.Equal(t, "targets", told, []erasure.Target{{Identifiers: []string{"ann"}, TraceIDs: traces, SpanIDs: spans}, {TraceIDs: traces, SpanIDs: spans}})
		fx.Equal(t, "refused", c.offer(t, fx.Span(1, 4)), nil)
		c.expectHeld(t, "1/1", "1/2", "1/4", "2/3", "s")
	},

	"a deleted trace can be sent again, and starts afresh": func(t *testing.T, c client) {
		prompt := strings.Repeat("Be brief. ", 40)
		c.write(t, append(everyRecord("", 1, 0, asBuilt), fx.Of("ann", fx.Span(1, 1, fx.Saying(prompt))), fx.Of("bob", fx.Span(1, 2)),
			fx.Log("bare", 0, 2, 0, ""), fx.Of("ann", fx.Span(2, 3)), fx.Score("of no span", 3, "fit", 1))...)
		fx.Equal(t, "counts", c.deleteTrace(t, 1), erasure.Counts{Traces: 1, Spans: 2, Logs: 2, Metrics: 1, Scores: 1, Feedback: 1, Notes: 1})
		fx.Equal(t, "a repeat", c.deleteTrace(t, 1), erasure.Counts{})
		fx.Equal(t, "a trace of records alone", c.deleteTrace(t, 3), erasure.Counts{Scores: 1})
		c.write(t, fx.Span(1, 4, fx.Saying(prompt)))
		fx.Equal(t, "input", c.span(t, 1, 4).Input, value.Value(value.String(prompt)))
		fx.Equal(t, "traces of those whom it once named", c.erase(t, refusedUntil, "ann", "bob").TraceIDs, traceIDs(2))
	},

	"an access request serves whole signals, however many, and can be cut short": func(t *testing.T, c client) {
		signals := []signal.Signal{fx.Of("ann", fx.Span(1, 1, fx.Saying("hello")))}
		for i := range 450 {
			signals = append(signals, fx.Log(strconv.Itoa(i), 1, 1, 0, "line"))
		}
		c.write(t, signals...)
		shown := fx.Collect(t, c.store.SubjectSignals(t.Context(), c.project, []string{"ann"}))
		fx.Equal(t, "signals", names(shown), names(signals))
		fx.Equal(t, "the span", shown[slices.IndexFunc(shown, func(s signal.Signal) bool { return s.Kind() == signal.KindSpan })], signal.Signal(c.span(t, 1, 1)))
		for _, wanted := range []int{1, 2} {
			for range c.store.SubjectSignals(t.Context(), c.project, []string{"ann"}) { // the runtime panics if it yields after the break
				if wanted--; wanted == 0 {
					break
				}
			}
		}
	},

	"a scrub changes nothing that is held": func(t *testing.T, c client) {
		c.write(t, fx.Of("ann", fx.Span(1, 1, fx.Saying("common"))), fx.Span(2, 1, fx.Saying("common")), fx.Log("l", 2, 1, 0, "line"))
		c.erase(t, refusedUntil, "ann")
		before := c.held(t)
		scrubbed, err := c.store.Scrub(t.Context())
		fx.NoError(t, err)
		fx.Equal(t, "it has a note", scrubbed.Note != "", true)
		fx.Equal(t, "signals", c.held(t), before)
		c.expectFound(t, "common line", []int{2}, nil)
		fx.Equal(t, "refused", c.offer(t, fx.Span(1, 2), fx.Span(2, 2)), []int{1})
	},
}
