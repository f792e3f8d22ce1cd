package contract

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

const drawnTraces, drawnSpans = 5, 5

// AgreesWithTheFake gives an empty store and the fake one seeded workload and the same questions. The
// seeds are the same for every store, so all that pass also agree with each other.
func AgreesWithTheFake(t *testing.T, seeds int, store Store) {
	fake := &memory.Store{}
	fx.Seeds(t, seeds, func(t *testing.T, d fx.Dice) {
		project, sent := fx.Project(t.Name()), map[[2]int]*signal.Span{}
		for range 12 {
			var batch []signal.Signal
			for range 1 + d.IntN(8) {
				batch = append(batch, drawSignal(d, sent))
			}
			fx.Write(t, store, project, batch...)
			fx.Write(t, fake, project, batch...)
			if gone := 1 + d.IntN(drawnTraces); d.OneIn(6) {
				fx.Equal(t, "rows deleted", client{store, project}.deleteTrace(t, gone), client{fake, project}.deleteTrace(t, gone))
			}
		}
		for range 12 {
			q := drawQuestion(d)
			got, want := q.ask(t, store, project), q.ask(t, fake, project)
			fx.Equal(t, fmt.Sprintf("answers to %+v", q), got, want)
		}
	})
}

func drawText(d fx.Dice) string {
	return fx.Pick(d, "red apple", "apple red", "@pie", "東京都", "京都") + strings.Repeat(" so", fx.Pick(d, 0, 50))
}

func drawSignal(d fx.Dice, sent map[[2]int]*signal.Span) signal.Signal {
	at, id := [2]int{1 + d.IntN(drawnTraces), 1 + d.IntN(drawnSpans)}, strconv.Itoa(d.IntN(8))
	switch d.IntN(8) {
	case 0:
		log := fx.Log(id, at[0], at[1], time.Duration(d.IntN(2))*time.Hour, drawText(d))
		log.Correlation, log.Output = d.Correlation(), fx.Pick(d, nil, fx.Said("assistant", drawText(d)))
		return log
	case 1:
		return fx.Score(id, at[0], fx.Pick(d, "tone", "fit"), float64(d.IntN(3)))
	}
	span := d.Span(at[0], at[1], drawnSpans)
	if sent[at] != nil {
		span = d.Resend(sent[at], drawnSpans)
	}
	span.Input = fx.Pick[value.Value](d, nil, span.Input, fx.Said("user", drawText(d)))
	span.Output, span.LendsOutput = fx.Pick[value.Value](d, nil, nil, value.String(drawText(d))), d.OneIn(4)
	sent[at] = span
	return span
}

type question struct {
	spans   filter.Spans
	sort    filter.Sort
	step    time.Duration
	groupBy string
	limit   int
	trace   int
}

func drawQuestion(d fx.Dice) question {
	q := question{
		sort: fx.Pick(d, filter.Newest, filter.Oldest, filter.ByDuration, filter.ByCost, filter.ByTokens),
		step: fx.Pick(d, time.Minute, time.Hour, 24*time.Hour), groupBy: fx.Pick(d, "", "model", "tool", "name", "environment", "user_id"),
		limit: fx.Pick(d, 1, 3, 100), trace: 1 + d.IntN(drawnTraces),
	}
	f := &q.spans
	instant := func() time.Time {
		return fx.Pick(d, time.Time{}, fx.At(time.Second), fx.At(time.Hour), fx.At(150*time.Minute))
	}
	text := func() {
		f.Text = fx.Query(fx.Pick(d, "apple", "pie red", `"red apple"`, "東京都", "京 plan", "done"))
	}
	for range d.IntN(3) {
		fx.Pick(d, text, text,
			func() { f.Window = filter.Window{From: instant(), To: instant()} },
			func() { f.Correlation = d.Correlation() },
			func() { f.Name = "plan" },
			func() { f.Model = "small" },
			func() { f.Tag = "vip" },
			func() { f.Failed = new(d.OneIn(2)) },
			func() { f.Duration.Max = new(2 * time.Hour) },
			func() { f.Cost.Max = new(signal.Money(7)) },
			func() {
				f.Score = filter.Score{Name: fx.Pick(d, "", "tone"), Value: filter.Range[float64]{Min: new(1.0)}}
			},
			func() { f.Type = fx.Pick(d, signal.Generic, signal.ModelGeneration) },
			func() { f.TraceID = fx.TraceID(q.trace) },
		)()
	}
	return q
}

type answers struct {
	Trace         *trace.Trace
	Served, Spans []*signal.Span
	Traces        []*trace.Trace
	Records       []signal.Record
	Groups        []*analytics.Group
	Points        []analytics.Point
}

func (q question) ask(t *testing.T, store Store, project tenancy.Project) (a answers) {
	ctx, f := t.Context(), q.spans.Traces
	var err error
	if a.Trace, a.Served, err = store.GetTrace(ctx, project, fx.TraceID(q.trace)); !errors.Is(err, trace.ErrNotFound) {
		fx.NoError(t, err)
	}
	a.Traces = fx.Drain(t, q.limit, func(p filter.Paging) (filter.Page[*trace.Trace], error) {
		return store.ListTraces(ctx, project, f, q.sort, p)
	})
	a.Spans = fx.Drain(t, q.limit, func(p filter.Paging) (filter.Page[*signal.Span], error) {
		return store.ListSpans(ctx, project, q.spans, p)
	})
	for _, kind := range []signal.Kind{signal.KindLog, signal.KindScore} {
		records := filter.Records{Kind: kind, Window: f.Window, Correlation: f.Correlation, TraceID: q.spans.TraceID, Text: f.Text}
		a.Records = slices.Concat(a.Records, fx.Collect(t, store.EachRecord(ctx, project, records)),
			fx.Drain(t, q.limit, func(p filter.Paging) (filter.Page[signal.Record], error) {
				return store.ListRecords(ctx, project, records, p)
			}))
	}
	for _, by := range []analytics.Grouping{analytics.BySession, analytics.ByUser} {
		a.Groups = append(a.Groups, fx.Drain(t, q.limit, func(p filter.Paging) (filter.Page[*analytics.Group], error) {
			return store.ListGroups(ctx, project, by, f, p)
		})...)
	}
	chart, err := store.Chart(ctx, project, analytics.Query{Filter: f, Step: q.step, GroupBy: q.groupBy})
	fx.NoError(t, err)
	_, a.Points, _ = chart.Top(math.MaxInt)
	return a
}
