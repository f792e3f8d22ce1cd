package contract

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

const oddJSON = `{"z":9223372036854775807,"a":[18446744073709551616,1.50,-0,1e400,"NaN",null,true,false],"a":"again",
	"":"","empty":[{},[],""],"@key":"@","text":"line\n\"quoted\" \\ \u2028 東京 😀 ]\n[\"@x\",1]"}`

func origin() *signal.Origin {
	return &signal.Origin{Resource: fx.Object(`{"host.name":"@box","pid":7}`), Scope: fx.Object(`{"name":"sdk","version":"1.2"}`)}
}

func fullCommon() signal.Common {
	return signal.Common{
		Project: "shop", TraceID: fx.TraceID(1), SpanID: fx.SpanID(2), Correlation: everyField(), Origin: origin(),
		ReceivedAt: fx.Received.Add(time.Microsecond),
	}
}

func fullSpan() *signal.Span {
	return &signal.Span{
		Common: fullCommon(),
		Outline: signal.Outline{
			ParentSpanID: fx.SpanID(9), Name: "@chat '東京' ? $1", Type: signal.ModelGeneration,
			StartedAt: fx.At(123456 * time.Microsecond), EndedAt: fx.At(time.Minute + time.Microsecond), Failed: true,
			Tags: []string{`"a"`, "<b>"}, Model: "large", Provider: "acme", ResponseID: "r1", Cost: new(signal.Money(123456789012)),
			Usage: signal.Usage{Input: 1e11, Output: 50, CachedInput: 30, CacheWrite: 20, Reasoning: 10},
		},
		Payload: signal.Payload{
			Input: fx.JSON(oddJSON), Output: fx.Said("assistant", "@you"), Attributes: fx.Object(oddJSON), Metadata: fx.Object(`{"origin":1}`),
			Error:            &signal.Error{Type: "Timeout", Message: "@late", Stack: strings.Repeat("at main()\n", 30)},
			Events:           []signal.Event{{Name: "@retry", Timestamp: fx.At(time.Microsecond), Attributes: fx.Object(`{"n":2}`)}, {}},
			Links:            []signal.Link{{TraceID: fx.TraceID(5), SpanID: fx.SpanID(6), Attributes: fx.Object(`{"why":"cause"}`)}},
			TimeToFirstToken: 1500 * time.Microsecond, LendsOutput: true,
		},
	}
}

func fullRecords() map[string]signal.Record {
	full := func(id string) signal.Header {
		return signal.Header{Common: fullCommon(), ID: id, Timestamp: fx.At(time.Microsecond)}
	}
	bare := func(id string) signal.Header {
		return signal.Header{Common: signal.Common{Project: "shop", ReceivedAt: fx.Received}, ID: id, Timestamp: time.Unix(0, 0)}
	}
	records := map[string]signal.Record{}
	for _, r := range []signal.Record{
		&signal.Log{
			Header: full("log"), Level: "warn", Message: "@all", Fields: fx.Object(oddJSON),
			Input: fx.Said("user", "hi"), Output: fx.Said("assistant", "ho"),
		},
		&signal.Log{Header: bare("empty log"), Level: "info"},
		&signal.Metric{
			Header: full("counter"), Name: "bytes", Type: signal.Counter, Value: value.Int(math.MaxInt64), Unit: "By",
			Labels: fx.Object(oddJSON), Cumulative: true, StartedAt: fx.At(-time.Hour),
		},
		&signal.Metric{Header: bare("NaN gauge"), Name: "ratio", Type: signal.Gauge, Value: value.Float(math.NaN())},
		&signal.Metric{Header: bare("infinite gauge"), Name: "ratio", Type: signal.Gauge, Value: value.Float(math.Inf(-1))},
		&signal.Metric{Header: full("histogram"), Name: "wait", Type: signal.HistogramKind, Histogram: &signal.Histogram{
			Count: 1<<53 + 1, Sum: 0.1, Min: new(0.0), Max: new(1e300), Bounds: []float64{-1, 1e-9}, Counts: []int64{0, 1 << 53, 1},
		}},
		&signal.Metric{Header: bare("empty histogram"), Name: "wait", Type: signal.HistogramKind, Histogram: &signal.Histogram{}},
		&signal.Score{Header: full("score"), Name: "tone", Value: 1.0 / 3, Reason: "@kind", Scorer: "judge", Metadata: fx.Object(oddJSON)},
		&signal.Score{Header: bare("score of zero"), Name: "tone"},
		&signal.Feedback{Header: full("feedback"), Name: "stars", Value: value.Number("4.0"), Comment: "@ok", AuthorID: "ann", Metadata: fx.Object(oddJSON)},
		&signal.Feedback{Header: bare("feedback of false"), Name: "thumb", Value: value.Bool(false)},
		&signal.Feedback{Header: bare("feedback of empty text"), Name: "choice", Value: value.String("")},
		&signal.Feedback{Header: bare("feedback with no value"), Name: "remark", Comment: "fine"},
		&signal.Note{Header: full("note"), Aspect: "goal", Text: "@wants a refund"},
	} {
		records[r.Head().ID] = r
	}
	return records
}

var roundTripCases = cases{
	"every field of a span": func(t *testing.T, c client) {
		c.write(t, fullSpan())
		fx.Equal(t, "span", c.span(t, 1, 2), fullSpan())
	},

	"a span with nothing but what it needs": func(t *testing.T, c client) {
		c.write(t, fx.Span(1, 1, fx.Tool("fetch")))
		want := fx.Span(1, 1, fx.Tool("fetch"))
		want.Project = "shop"
		fx.Equal(t, "span", c.span(t, 1, 1), want)
	},

	"every field of every record": func(t *testing.T, c client) {
		for id, want := range fullRecords() {
			t.Run(id, func(t *testing.T) {
				c.write(t, fullRecords()[id])
				got := slices.DeleteFunc(c.records(t, filter.Records{Kind: want.Kind()}), func(r signal.Record) bool { return r.Head().ID != id })
				fx.Equal(t, "record", got, []signal.Record{want})
			})
		}
	},

	"empty values are not absent ones": func(t *testing.T, c client) {
		for i, text := range []string{`null`, `""`, `[]`, `{}`, `0`, `false`} {
			c.write(t, fx.Span(i+1, 1, fx.Call("m", 0, 0), fx.Costing(0), fx.Input(fx.JSON(text)), fx.Output(fx.JSON(text)),
				func(s *signal.Span) { s.Error = &signal.Error{} }))
			got := c.span(t, i+1, 1)
			fx.Equal(t, text, got.Payload, signal.Payload{Input: fx.JSON(text), Output: fx.JSON(text), Error: &signal.Error{}})
			fx.Equal(t, "cost", got.Cost, new(signal.Money(0)))
		}
	},

	"NUL and invalid UTF-8 are replaced": func(t *testing.T, c client) {
		const sent, kept = "a\x00b\xffc", "a\uFFFDb\uFFFDc"
		c.write(t, fx.Span(1, 1, fx.Named(sent), fx.Saying(sent), fx.Tagged(sent), fx.With(signal.RunID, sent)), fx.Log(sent, 0, 0, 0, sent))
		span, log := c.span(t, 1, 1), c.records(t, filter.Records{Kind: signal.KindLog})[0].(*signal.Log)
		fx.Equal(t, "texts", []string{span.Name, value.Text(span.Input), span.Tags[0], span.Correlation[signal.RunID], log.ID, log.Message},
			slices.Repeat([]string{kept}, 6))
	},

	"long strings that spans, requests and traces repeat": func(t *testing.T, c client) {
		const turns = 40
		history := func(turn int) (messages value.Array) {
			for i := range turn {
				messages = append(messages, fx.Said("user", fmt.Sprint(i, strings.Repeat(" and so on", 20)))...)
			}
			return messages
		}
		for turn := 1; turn <= turns; turn++ {
			input := fx.Input(history(turn))
			c.write(t, fx.Span(1, turn, input), fx.Span(1, 100+turn, input), fx.Span(2, turn, input))
		}
		c.write(t, fx.Span(1, 1, fx.Saying("replaced")), fx.Span(1, 101, fx.Saying("replaced")))
		for _, at := range [][2]int{{1, 2}, {1, turns}, {2, turns}} {
			fx.Equal(t, fmt.Sprint("input of ", at), c.span(t, at[0], at[1]).Input, value.Value(history(at[1])))
		}
	},

	"the later copy of a span replaces the earlier": func(t *testing.T, c client) {
		want := fx.Span(1, 2, fx.Saying("second"))
		want.Project = "shop"
		c.write(t, fullSpan())
		c.write(t, fx.Span(1, 2, fx.Saying("second")))
		fx.Equal(t, "across requests", c.spans(t, filter.Spans{}), []*signal.Span{want})
		c.write(t, fullSpan(), fx.Span(1, 2, fx.Saying("second")))
		fx.Equal(t, "within a request", c.spans(t, filter.Spans{}), []*signal.Span{want})
	},

	"a record replaces the one of its kind with its id": func(t *testing.T, c client) {
		c.write(t, fx.Log("x", 1, 1, 0, "first"), fx.Score("x", 1, "tone", 1))
		c.write(t, fx.Log("x", 3, 0, time.Hour, "second"), fx.Log("x", 2, 0, time.Minute, "third"))
		want := fx.Log("x", 2, 0, time.Minute, "third")
		want.Project = "shop"
		fx.Equal(t, "logs", c.records(t, filter.Records{Kind: signal.KindLog}), []signal.Record{want})
		fx.Equal(t, "scores", recordIDs(c.records(t, filter.Records{Kind: signal.KindScore})), []string{"x"})
	},
}
