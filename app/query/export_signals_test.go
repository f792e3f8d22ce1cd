package query_test

import (
	"context"
	"errors"
	"iter"
	"slices"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/app/query"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// exportedName is a record's id, or a span's name.
func exportedName(s signal.Signal) string {
	if span, ok := s.(*signal.Span); ok {
		return span.Name
	}
	return s.(signal.Record).Head().ID
}

func TestExportByWindowAndByTrace(t *testing.T) {
	store := &memory.Store{}
	fx.Write(t, store, shop, fx.Span(1, 1, fx.Named("early"), fx.Tagged("vip")), fx.Span(2, 2, fx.Named("late"), fx.Timed(2*time.Hour, 0)),
		fx.Log("late log of early", 1, 1, 2*time.Hour, ""), fx.Score("early score of late", 2, "fit", 1), fx.Delta("loose", 0, 1))
	fx.Write(t, store, fx.Project("other"), fx.Span(3, 1), fx.Score("foreign", 1, "fit", 1))
	firstHour := filter.Window{To: fx.At(time.Hour)}
	for name, tc := range map[string]struct {
		filter filter.Traces
		want   []string
	}{
		"everything":   {filter.Traces{}, []string{"late", "early", "late log of early", "loose", "early score of late"}},
		"a window":     {filter.Traces{Window: firstHour}, []string{"early", "loose", "early score of late"}},
		"other filter": {filter.Traces{Window: firstHour, Tag: "vip"}, []string{"early", "late log of early"}},
		"no match":     {filter.Traces{Tag: "none"}, nil},
	} {
		export := query.ExportSignals{Traces: store, Records: store}.Run(t.Context(), shop, tc.filter)
		fx.Equal(t, name, fx.Map(fx.Collect(t, export), exportedName), tc.want)
	}
}

func TestAFilteredExportHoldsTheRecordsThatNameOnlyASpan(t *testing.T) {
	bare := func(id string, span int) *signal.Log {
		log := fx.Log(id, 1, span, 0, "")
		log.TraceID = ""
		return log
	}
	for name, spans := range map[string]int{"few spans": 2, "too many to look up": 1001} {
		store := &memory.Store{}
		signals := []signal.Signal{
			fx.Span(2, 5000), bare("bare", 2), bare("of another trace", 5000),
			fx.Log("named in full", 1, 1, 0, ""), fx.Log("same span id in another trace", 2, 1, 0, ""),
		}
		for n := 1; n <= spans; n++ {
			signals = append(signals, fx.Span(1, n, fx.Tagged("vip")))
		}
		fx.Write(t, store, shop, signals...)
		export := fx.Collect(t, query.ExportSignals{Traces: store, Records: store}.Run(t.Context(), shop, filter.Traces{Tag: "vip"}))
		fx.Equal(t, name, fx.Map(export[spans:], exportedName), []string{"named in full", "bare"})
	}
}

// unopenable lists trace 2 and then fails to open it or, with no failure, finds it gone.
type unopenable struct {
	*memory.Store
	failure error
}

func (u unopenable) OpenTraces(ctx context.Context, project tenancy.Project, listed []*trace.Trace) iter.Seq2[trace.Served, error] {
	return func(yield func(trace.Served, error) bool) {
		for served, err := range u.Store.OpenTraces(ctx, project, listed) {
			if served.ID == fx.TraceID(2) {
				if served, err = (trace.Served{}), u.failure; err == nil {
					continue
				}
			}
			if !yield(served, err) {
				return
			}
		}
	}
}

func TestExportPassesOverARemovedTraceAndEndsAtAFailure(t *testing.T) {
	store, broken := &memory.Store{}, errors.New("broken")
	for n := 1; n <= 450; n++ {
		fx.Write(t, store, shop, fx.Span(n, 1, fx.Timed(time.Duration(n), 0)))
	}
	spans := fx.Collect(t, query.ExportSignals{Traces: unopenable{store, nil}, Records: store}.Run(t.Context(), shop, filter.Traces{}))
	fx.Equal(t, "distinct traces", len(slices.Compact(fx.Map(spans, func(s signal.Signal) string { return s.Base().TraceID }))), 449)

	var errs []error
	for _, err := range (query.ExportSignals{Traces: unopenable{store, broken}, Records: store}).Run(t.Context(), shop, filter.Traces{}) {
		errs = append(errs, err)
	}
	if len(errs) != 449 || !errors.Is(errs[448], broken) {
		t.Errorf("%d items, the last with the error %v", len(errs), errs[len(errs)-1])
	}
}
