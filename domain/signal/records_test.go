package signal_test

import (
	"math"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestNormalizeFillsInRecords(t *testing.T) {
	header := fx.Header("id", 0, 0, 0)
	timeless, received := header, header
	timeless.Timestamp, received.Timestamp = time.Time{}, fx.Received
	one, histogram := value.Int(1), &signal.Histogram{}
	for name, tc := range map[string]struct{ sent, want signal.Record }{
		"time and level":  {&signal.Log{Header: timeless}, &signal.Log{Header: received, Level: "info"}},
		"a level's alias": {&signal.Log{Header: header, Level: "WARNING"}, &signal.Log{Header: header, Level: "warn"}},
		"feedback's name": {&signal.Feedback{Header: header, Value: one}, &signal.Feedback{Header: header, Name: "feedback", Value: one}},
		"a gauge, which is never cumulative": {
			&signal.Metric{Header: header, Name: "m", Value: one, Cumulative: true, StartedAt: time.Unix(-1, 0)},
			&signal.Metric{Header: header, Name: "m", Value: one, Type: signal.Gauge},
		},
		"a histogram's kind": {
			&signal.Metric{Header: header, Name: "m", Histogram: histogram},
			&signal.Metric{Header: header, Name: "m", Histogram: histogram, Type: signal.HistogramKind},
		},
	} {
		fx.NoError(t, tc.sent.Normalize())
		fx.Equal(t, name, tc.sent, tc.want)
	}
}

func TestARecordIsRejectedWithItsReason(t *testing.T) {
	header := fx.Header("id", 1, 0, 0)
	histogram := func(h signal.Histogram) *signal.Metric {
		return &signal.Metric{Header: header, Name: "m", Histogram: &h}
	}
	for want, s := range map[string]signal.Signal{
		"id is missing":         fx.Log("", 0, 0, 0, ""),
		"level must be one of":  &signal.Log{Header: header, Level: "loud"},
		"kind must be one of":   &signal.Metric{Header: header, Name: "m", Type: "summary", Value: value.Int(1)},
		"gauge needs a value":   &signal.Metric{Header: header, Name: "m"},
		"none has both":         &signal.Metric{Header: header, Name: "m", Value: value.Int(1), Histogram: &signal.Histogram{}},
		"one more count":        histogram(signal.Histogram{Bounds: []float64{1}, Counts: []int64{1}}),
		"bounds must rise":      histogram(signal.Histogram{Bounds: []float64{2, 1}, Counts: []int64{0, 0, 0}}),
		"cannot be negative":    histogram(signal.Histogram{Counts: []int64{-1}}),
		"a finite number":       fx.Score("id", 1, "tone", math.NaN()),
		"name is missing":       fx.Score("id", 1, "", 1),
		"a value or a comment":  &signal.Feedback{Header: header},
		"trace_id is missing":   &signal.Note{Header: fx.Header("id", 0, 0, 0), Aspect: "goal", Text: "x"},
		"aspect must be one of": &signal.Note{Header: header, Aspect: "mood", Text: "x"},
		"text is missing":       &signal.Note{Header: header, Aspect: "goal"},
		"not an object":         &signal.Unreadable{Reason: "not an object"},
	} {
		expectRejection(t, s, want)
	}
}
