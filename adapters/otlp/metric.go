package otlp

import (
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/mcpd/mcpd/adapters/otlp/conventions"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// The fields of a Metric that hold its points.
const (
	gaugeData       = 5
	sumData         = 7
	histogramData   = 9
	exponentialData = 10
	summaryData     = 11
)

const (
	deltaTemporality      = 1
	cumulativeTemporality = 2
	noRecordedValue       = 1 // a point's flag
)

// pointLayout gives the field numbers that differ between the kinds of point.
type pointLayout struct{ attributes, exemplars, flags protowire.Number }

var pointLayouts = map[protowire.Number]pointLayout{
	gaugeData: {7, 5, 8}, sumData: {7, 5, 8}, histogramData: {9, 8, 10}, exponentialData: {1, 11, 10}, summaryData: {7, 0, 8},
}

func pointSchema(data protowire.Number, own ...fieldSchema) *messageSchema {
	layout := pointLayouts[data]
	if layout.exemplars != 0 {
		own = append(own, many(layout.exemplars, "exemplars", schemaOf(scalar(4, "spanId", spanIDType), scalar(5, "traceId", traceIDType))))
	}
	return signalSchema(append(own, attributesAt(layout.attributes), scalar(layout.flags, "flags", varintType),
		scalar(2, "startTimeUnixNano", timeType), scalar(3, "timeUnixNano", timeType))...)
}

func dataSchema(point *messageSchema) *messageSchema {
	return schemaOf(many(1, "dataPoints", point), scalar(2, "aggregationTemporality", enumType), scalar(3, "isMonotonic", boolType))
}

var numberPointSchema = pointSchema(gaugeData, scalar(4, "asDouble", doubleType), scalar(6, "asInt", fixedType))

var metricSchema = (&messageSchema{isolated: true}).define(
	scalar(1, "name", stringType), scalar(3, "unit", stringType),
	one(gaugeData, "gauge", dataSchema(numberPointSchema)), one(sumData, "sum", dataSchema(numberPointSchema)),
	one(histogramData, "histogram", dataSchema(histogramPointSchema)),
	one(exponentialData, "exponentialHistogram", dataSchema(exponentialPointSchema)),
	one(summaryData, "summary", dataSchema(summaryPointSchema)),
)

// metric is what the points of one Metric share.
type metric struct {
	name, unit string
	data       protowire.Number
	cumulative bool
	monotonic  bool
}

func (e *export) appendPoints(points []item, message []byte) []item {
	m := new(metric)
	var data []byte
	for f := range fields(message) {
		switch f.number {
		case 1:
			m.name = strings.ToValidUTF8(string(f.bytes), "\uFFFD")
		case 3:
			m.unit = strings.ToValidUTF8(string(f.bytes), "\uFFFD")
		case gaugeData, sumData, histogramData, exponentialData, summaryData:
			m.data, data = f.number, f.bytes
		}
	}
	for f := range fields(data) {
		switch f.number {
		case 1:
			point := e.item(f.bytes)
			point.metric = m
			points = append(points, point)
		case 2:
			m.cumulative = f.bits == cumulativeTemporality
		case 3:
			m.monotonic = f.bits != 0
		}
	}
	return points
}

// kind also says whether each point restates the total since its start.
func (m *metric) kind() (kind signal.MetricKind, cumulative bool) {
	switch {
	case m.data == gaugeData, m.data == sumData && m.cumulative && !m.monotonic:
		return signal.Gauge, false
	case m.data == sumData:
		return signal.Counter, m.cumulative
	}
	return signal.HistogramKind, m.cumulative || m.data == summaryData
}

// readPoint returns nil for a point that only marks the absence of a value.
func readPoint(message []byte, m *metric, header signal.Header) signal.Signal {
	point, layout := &signal.Metric{Header: header, Name: m.name, Unit: m.unit}, pointLayouts[m.data]
	for f := range fields(message) {
		switch f.number {
		case 2:
			point.StartedAt = f.time()
		case 3:
			point.Timestamp = f.time()
		case layout.exemplars:
			readExemplar(f.bytes, &point.Common)
		case layout.flags:
			if f.bits&noRecordedValue != 0 {
				return nil
			}
		}
	}
	point.Type, point.Cumulative = m.kind()
	point.Labels = newSource(message).attributes(message, layout.attributes)
	point.Correlation = conventions.Correlation(point.Labels).Or(point.Correlation)
	switch m.data {
	case histogramData:
		point.Histogram = readHistogram(message)
	case exponentialData:
		point.Histogram = readExponential(message)
	case summaryData:
		point.Histogram = readSummary(message)
	default:
		point.Value = readNumber(message)
	}
	return point
}

// readExemplar ties a point to the last of its exemplars that names a trace.
func readExemplar(message []byte, common *signal.Common) {
	var traceID, spanID string
	for f := range fields(message) {
		switch {
		case f.number == 4 && len(f.bytes) == 8:
			spanID = f.id()
		case f.number == 5 && len(f.bytes) == 16:
			traceID = f.id()
		}
	}
	if strings.Trim(traceID, "0") != "" {
		common.TraceID, common.SpanID = traceID, spanID
	}
}

func readNumber(message []byte) (number value.Value) {
	for f := range fields(message) {
		switch f.number {
		case 4:
			number = value.Float(f.float())
		case 6:
			number = value.Int(int64(f.bits))
		}
	}
	return number
}
