package otlp_test

import (
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/otlp"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

func TestMetricKinds(t *testing.T) {
	type shape struct {
		Kind       signal.MetricKind
		Cumulative bool
		Value      value.Value
		Histogram  *signal.Histogram
	}
	for name, tc := range map[string]struct {
		data, point, options string
		want                 shape
	}{
		"gauge":            {"gauge", `"asDouble":"NaN"`, ``, shape{signal.Gauge, false, value.String("NaN"), nil}},
		"cumulative count": {"sum", `"asInt":"-9007199254740993"`, `"isMonotonic":true,"aggregationTemporality":2,`, shape{signal.Counter, true, value.Number("-9007199254740993"), nil}},
		"level":            {"sum", `"asInt":3`, `"aggregationTemporality":"AGGREGATION_TEMPORALITY_CUMULATIVE",`, shape{signal.Gauge, false, value.Int(3), nil}},
		"change of level":  {"sum", `"asInt":-3`, `"aggregationTemporality":1,`, shape{signal.Counter, false, value.Int(-3), nil}},
		"histogram": {"histogram", `"count":"3","sum":7.5,"min":1,"max":"Infinity","explicitBounds":[2],"bucketCounts":["1",2]`, `"aggregationTemporality":2,`,
			shape{signal.HistogramKind, true, nil, &signal.Histogram{Count: 3, Sum: 7.5, Min: new(1.0), Bounds: []float64{2}, Counts: []int64{1, 2}}}},
		"infinite bounds": {"histogram", `"count":10,"sum":"NaN","explicitBounds":["-Infinity",2,null],"bucketCounts":[1,2,3,4]`, ``,
			shape{signal.HistogramKind, false, nil, &signal.Histogram{Count: 10, Bounds: []float64{2}, Counts: []int64{3, 7}}}},
		"exponential": {"exponentialHistogram", `"count":15,"scale":-1,"zeroCount":3,"negative":{"bucketCounts":[2,1]},"positive":{"offset":-1,"bucketCounts":[4,5]}`, ``,
			shape{signal.HistogramKind, false, nil, &signal.Histogram{Count: 15, Bounds: []float64{-4, -1, 0, 0.25, 1, 4}, Counts: []int64{1, 2, 3, 0, 4, 5, 0}}}},
		"beyond floats": {"exponentialHistogram", `"count":3,"negative":{"offset":5000,"bucketCounts":[1]},"positive":{"offset":5000,"bucketCounts":[2]}`, ``,
			shape{signal.HistogramKind, false, nil, &signal.Histogram{Count: 3, Bounds: []float64{0}, Counts: []int64{1, 2}}}},
		"summary": {"summary", `"count":2,"sum":9,"quantileValues":[{"value":1},{"quantile":0.5,"value":4},{"quantile":1,"value":8}]`, ``,
			shape{signal.HistogramKind, true, nil, &signal.Histogram{Count: 2, Sum: 9, Min: new(1.0), Max: new(8.0)}}},
	} {
		t.Run(name, func(t *testing.T) {
			body := jsonRequest(otlp.Metrics, `{"name":"m","`+tc.data+`":{`+tc.options+`"dataPoints":[{"timeUnixNano":9,`+tc.point+`}]}}`)
			point := only[*signal.Metric](t, decode(t, otlp.Metrics, otlp.JSON, body))
			same(t, "point", shape{point.Type, point.Cumulative, point.Value, point.Histogram}, tc.want)
			if err := point.Normalize(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestMetricPoint(t *testing.T) {
	point := only[*signal.Metric](t, decode(t, otlp.Metrics, otlp.JSON, jsonRequest(otlp.Metrics, `{"name":"calls","unit":"1","sum":{"dataPoints":[
		{"flags":1},
		{"startTimeUnixNano":1,"timeUnixNano":2,"asInt":0,"attributes":[{"key":"session.id","value":"s"}],
		 "exemplars":[{"traceId":"`+traceID+`","spanId":"`+spanID+`"},{}]}]}}`)))
	same(t, "point", point, &signal.Metric{
		Header: signal.Header{ID: point.ID, Timestamp: time.Unix(0, 2), Common: signal.Common{
			TraceID: traceID, SpanID: spanID, Correlation: signal.Correlation{signal.SessionID: "s"}, Origin: &signal.Origin{},
		}},
		Name: "calls", Unit: "1", Type: signal.Counter, Value: value.Int(0), StartedAt: time.Unix(0, 1),
		Labels: value.Object{{Key: "session.id", Value: value.String("s")}},
	})
}
