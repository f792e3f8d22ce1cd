package forward

import (
	"strconv"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/pmetric/pmetricotlp"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// stream is what the points of one OTLP metric have in common.
type stream struct {
	source
	name, unit string
	kind       signal.MetricKind
	cumulative bool
}

func encodeMetrics(entries []entry) export {
	request := pmetricotlp.NewExportRequest()
	sources := groupBy(func(s source) pmetric.MetricSlice {
		resource := request.Metrics().ResourceMetrics().AppendEmpty()
		scope := resource.ScopeMetrics().AppendEmpty()
		s.describe(resource.Resource(), scope.Scope())
		return scope.Metrics()
	})
	streams := groupBy(func(s stream) pmetric.Metric { return s.describeIn(sources.of(s.source).AppendEmpty()) })
	for _, e := range entries {
		m := e.Signal.(*signal.Metric)
		into := streams.of(stream{recordSource(e, m.Labels), m.Name, m.Unit, m.Type, m.Cumulative})
		switch m.Type {
		case signal.Gauge:
			putNumberPoint(into.Gauge().DataPoints().AppendEmpty(), m)
		case signal.Counter:
			putNumberPoint(into.Sum().DataPoints().AppendEmpty(), m)
			if change, _ := value.AsFloat(m.Value); change < 0 && !m.Cumulative {
				into.Sum().SetIsMonotonic(false)
			}
		case signal.HistogramKind:
			putHistogramPoint(into.Histogram().DataPoints().AppendEmpty(), m)
		}
	}
	return request
}

func (s stream) describeIn(metric pmetric.Metric) pmetric.Metric {
	metric.SetName(s.name)
	metric.SetUnit(s.unit)
	temporality := pmetric.AggregationTemporalityDelta
	if s.cumulative {
		temporality = pmetric.AggregationTemporalityCumulative
	}
	switch s.kind {
	case signal.Gauge:
		metric.SetEmptyGauge()
	case signal.Counter:
		metric.SetEmptySum().SetAggregationTemporality(temporality)
		metric.Sum().SetIsMonotonic(true)
	case signal.HistogramKind:
		metric.SetEmptyHistogram().SetAggregationTemporality(temporality)
	}
	return metric
}

type dataPoint interface {
	SetTimestamp(pcommon.Timestamp)
	SetStartTimestamp(pcommon.Timestamp)
	Attributes() pcommon.Map
	Exemplars() pmetric.ExemplarSlice
}

// putPoint ties a point to its trace by an exemplar, which must have a value.
func putPoint(into dataPoint, m *signal.Metric, typical float64) {
	into.SetTimestamp(timestamp(m.Timestamp))
	into.SetStartTimestamp(timestamp(m.StartedAt))
	putObject(into.Attributes(), m.Labels)
	if m.TraceID != "" {
		exemplar := into.Exemplars().AppendEmpty()
		exemplar.SetTraceID(traceID(m.TraceID))
		exemplar.SetSpanID(spanID(m.SpanID))
		exemplar.SetTimestamp(timestamp(m.Timestamp))
		exemplar.SetDoubleValue(typical)
	}
}

func putNumberPoint(into pmetric.NumberDataPoint, m *signal.Metric) {
	number, _ := value.AsFloat(m.Value)
	putPoint(into, m, number)
	if whole, err := strconv.ParseInt(value.Text(m.Value), 10, 64); err == nil {
		into.SetIntValue(whole)
	} else {
		into.SetDoubleValue(number)
	}
}

func putHistogramPoint(into pmetric.HistogramDataPoint, m *signal.Metric) {
	h := m.Histogram
	putPoint(into, m, h.Sum/float64(max(h.Count, 1)))
	into.SetCount(uint64(h.Count))
	into.SetSum(h.Sum)
	if h.Min != nil {
		into.SetMin(*h.Min)
	}
	if h.Max != nil {
		into.SetMax(*h.Max)
	}
	into.ExplicitBounds().FromRaw(h.Bounds)
	for _, count := range h.Counts {
		into.BucketCounts().Append(uint64(count))
	}
}
