package query_test

import (
	"errors"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/app/query"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/series"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

var shop = fx.Project("shop")

func TestOpenTrace(t *testing.T) {
	store := &memory.Store{}
	late := fx.Score("a", 1, "late", 1)
	late.Timestamp = fx.At(time.Hour)
	fx.Write(t, store, shop, fx.Span(1, 1), fx.Span(1, 2), late, fx.Score("b", 1, "early", 1), fx.Score("c", 2, "of no span", 1), fx.Log("l", 1, 1, 0, ""))
	open := query.OpenTrace{Traces: store, Records: store}

	opened, err := open.Run(t.Context(), shop, fx.TraceID(1))
	fx.NoError(t, err)
	fx.Equal(t, "trace", opened.Trace.ID, fx.TraceID(1))
	fx.Equal(t, "spans", len(opened.Spans), 2)
	fx.Equal(t, "scores", fx.Map(opened.Scores, (*signal.Score).Label), []string{"early", "late"})
	if _, err := open.Run(t.Context(), shop, fx.TraceID(2)); !errors.Is(err, trace.ErrNotFound) {
		t.Errorf("a trace of scores alone: error %v, want not found", err)
	}
}

func TestPreviewTraces(t *testing.T) {
	store := &memory.Store{}
	fx.Write(t, store, shop, fx.Span(1, 1, fx.Saying("plain")), fx.Span(2, 1, fx.Call("m", 1, 1), fx.Input(fx.Said("user", "ping"))),
		&signal.Log{Header: fx.Header("l", 2, 1, 0), Output: fx.Said("assistant", "pong")})
	previews, err := query.PreviewTraces{Traces: store}.Run(t.Context(), shop, []*trace.Trace{{ID: fx.TraceID(2)}, {ID: fx.TraceID(9)}, {ID: fx.TraceID(1)}})
	fx.NoError(t, err)
	fx.Equal(t, "previews", previews, []trace.Preview{{Question: "ping", Answer: "pong"}, {}, {Question: "plain"}})
}

func TestReadSeriesFromTheMiddleOfARun(t *testing.T) {
	const minute = time.Minute
	store, other := &memory.Store{}, fx.Delta("other", 2*minute, 1000)
	other.Name = "errors"
	fx.Write(t, store, shop, other, fx.Total("d", 150*time.Second, 3*minute, 200), fx.Total("c", 0, 2*minute, 107),
		fx.Total("b", 0, minute, 100), fx.Total("a", 0, 0, 50), fx.Delta("after", 4*minute, 1))
	f := filter.Records{Kind: signal.KindMetric, Label: "requests", Window: filter.Window{From: fx.At(2 * minute), To: fx.At(4 * minute)}}
	got, err := query.ReadSeries{Records: store}.Run(t.Context(), shop, f, minute, "")
	fx.NoError(t, err)
	fx.Equal(t, "series", got, []series.Series{{Kind: signal.Counter, Points: []series.Point{
		{At: fx.At(2 * minute), Value: 7, Count: 1, Sum: 7}, {At: fx.At(3 * minute), Value: 200, Count: 1, Sum: 200},
	}}})
}
