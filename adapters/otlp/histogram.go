package otlp

import (
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/mcpd/mcpd/domain/signal"
)

var (
	countField = scalar(4, "count", fixedType)
	sumField   = scalar(5, "sum", doubleType)

	histogramPointSchema = pointSchema(histogramData, countField, sumField,
		scalars(6, "bucketCounts", fixedType), scalars(7, "explicitBounds", doubleType),
		scalar(11, "min", doubleType), scalar(12, "max", doubleType))

	bucketsSchema          = schemaOf(scalar(1, "offset", zigzagType), scalars(2, "bucketCounts", varintType))
	exponentialPointSchema = pointSchema(exponentialData, countField, sumField,
		scalar(6, "scale", zigzagType), scalar(7, "zeroCount", fixedType),
		one(8, "positive", bucketsSchema), one(9, "negative", bucketsSchema),
		scalar(12, "min", doubleType), scalar(13, "max", doubleType), scalar(14, "zeroThreshold", doubleType))

	summaryPointSchema = pointSchema(summaryData, countField, sumField,
		many(6, "quantileValues", schemaOf(scalar(1, "quantile", doubleType), scalar(2, "value", doubleType))))
)

func isFinite(number float64) bool { return !math.IsNaN(number) && !math.IsInf(number, 0) }

func finiteOrNil(number float64) *float64 {
	if !isFinite(number) {
		return nil
	}
	return &number
}

// readTotals reads what every kind of histogram has, given the field numbers of its extremes.
func readTotals(message []byte, minField, maxField protowire.Number) *signal.Histogram {
	h := new(signal.Histogram)
	for f := range fields(message) {
		switch f.number {
		case countField.number:
			h.Count = int64(f.bits)
		case sumField.number:
			if isFinite(f.float()) {
				h.Sum = f.float()
			}
		case minField:
			h.Min = finiteOrNil(f.float())
		case maxField:
			h.Max = finiteOrNil(f.float())
		}
	}
	return h
}

func readHistogram(message []byte) *signal.Histogram {
	var counts, bounds []uint64
	for f := range fields(message) {
		switch f.number {
		case 6:
			counts = f.appendNumbers(counts, protowire.Fixed64Type)
		case 7:
			bounds = f.appendNumbers(bounds, protowire.Fixed64Type)
		}
	}
	h := readTotals(message, 11, 12)
	var carried int64 // from buckets whose bound is not finite, into the next
	for i, count := range counts {
		carried += int64(count)
		if i >= len(bounds) || isFinite(math.Float64frombits(bounds[i])) || i == len(counts)-1 {
			h.Counts, carried = append(h.Counts, carried), 0
		}
	}
	for _, bits := range bounds {
		if bound := math.Float64frombits(bits); isFinite(bound) && len(counts) > 0 {
			h.Bounds = append(h.Bounds, bound)
		}
	}
	return h
}

// readExponential gives each bucket its explicit upper bound.
func readExponential(message []byte) *signal.Histogram {
	var scale, zeros int64
	var zeroThreshold float64
	var positive, negative []byte
	for f := range fields(message) {
		switch f.number {
		case 6:
			scale = f.zigzag()
		case 7:
			zeros = int64(f.bits)
		case 8:
			positive = f.bytes
		case 9:
			negative = f.bytes
		case 14:
			zeroThreshold = f.float()
		}
	}
	edge := func(index int64) float64 { return math.Exp2(math.Ldexp(float64(index), int(-scale))) }

	b := bucketList{Histogram: readTotals(message, 12, 13)}
	first, counts := readBuckets(negative)
	for i, count := range slices.Backward(counts) {
		b.add(-edge(first+int64(i)), int64(count))
	}
	b.add(zeroThreshold, zeros)
	if first, counts = readBuckets(positive); len(counts) > 0 {
		b.add(edge(first), 0)
	}
	for i, count := range counts {
		b.add(edge(first+int64(i)+1), int64(count))
	}
	b.Counts = append(b.Counts, b.carried)
	return b.Histogram
}

func (f field) zigzag() int64 { return protowire.DecodeZigZag(f.bits & math.MaxUint32) }

func readBuckets(message []byte) (first int64, counts []uint64) {
	for f := range fields(message) {
		switch f.number {
		case 1:
			first = f.zigzag()
		case 2:
			counts = f.appendNumbers(counts, protowire.VarintType)
		}
	}
	return first, counts
}

// bucketList keeps bounds finite and rising where floats overflow or cannot tell two edges apart.
type bucketList struct {
	*signal.Histogram
	carried int64
}

func (b *bucketList) add(bound float64, count int64) {
	switch last := len(b.Bounds) - 1; {
	case !isFinite(bound):
		b.carried += count
	case last >= 0 && bound <= b.Bounds[last]:
		b.Counts[last] += count
	default:
		b.Bounds, b.Counts, b.carried = append(b.Bounds, bound), append(b.Counts, count+b.carried), 0
	}
}

// readSummary keeps the quantiles that a histogram has a place for: the least and the greatest value.
func readSummary(message []byte) *signal.Histogram {
	h := readTotals(message, 0, 0)
	for f := range fields(message) {
		if f.number != 6 {
			continue
		}
		var quantile, observed float64
		for part := range fields(f.bytes) {
			switch part.number {
			case 1:
				quantile = part.float()
			case 2:
				observed = part.float()
			}
		}
		switch quantile {
		case 0:
			h.Min = finiteOrNil(observed)
		case 1:
			h.Max = finiteOrNil(observed)
		}
	}
	return h
}
