package payload

import (
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// PackRecord returns the frame that holds all of a record but its Header's columns.
func PackRecord(record signal.Record) []byte {
	var doc value.Object
	text := func(key, text string) { doc = doc.With(key, value.String(text)) }
	text("label", record.Label())
	switch r := record.(type) {
	case *signal.Log:
		text("message", r.Message)
		doc = doc.With("fields", r.Fields).With("input", r.Input).With("output", r.Output)
	case *signal.Metric:
		text("kind", string(r.Type))
		text("unit", r.Unit)
		doc = doc.With("value", r.Value).With("histogram", histogramValue(r.Histogram)).With("labels", r.Labels).
			With("cumulative", flag(r.Cumulative)).With("started_at", timeValue(r.StartedAt))
	case *signal.Score:
		text("reason", r.Reason)
		text("scorer", r.Scorer)
		doc = doc.With("value", value.Float(r.Value)).With("metadata", r.Metadata)
	case *signal.Feedback:
		text("comment", r.Comment)
		text("author_id", r.AuthorID)
		if doc = doc.With("metadata", r.Metadata); r.Value != nil {
			doc = append(doc, value.Member{Key: "value", Value: r.Value}) // With would drop an empty string
		}
	case *signal.Note:
		text("text", r.Text)
	}
	return compress(value.Append(nil, doc.With("origin", originValue(record.Base().Origin))))
}

// UnpackRecord joins a header with the frame that PackRecord made.
func UnpackRecord(kind signal.Kind, header signal.Header, frame []byte) (signal.Record, error) {
	text, err := decompress(frame)
	if err != nil {
		return nil, err
	}
	doc, err := value.Parse(text)
	if err != nil {
		return nil, errDamaged
	}
	header.Origin = originOf(value.At(doc, "origin"))
	label := textAt(doc, "label")
	switch kind {
	case signal.KindLog:
		return &signal.Log{
			Header: header, Level: label, Message: textAt(doc, "message"), Fields: objectAt(doc, "fields"),
			Input: arrayAt(doc, "input"), Output: arrayAt(doc, "output"),
		}, nil
	case signal.KindMetric:
		return &signal.Metric{
			Header: header, Name: label, Type: signal.MetricKind(textAt(doc, "kind")), Unit: textAt(doc, "unit"),
			Value: value.At(doc, "value"), Histogram: histogramOf(value.At(doc, "histogram")), Labels: objectAt(doc, "labels"),
			Cumulative: value.At(doc, "cumulative") != nil, StartedAt: timeAt(doc, "started_at"),
		}, nil
	case signal.KindScore:
		return &signal.Score{
			Header: header, Name: label, Value: floatOf(value.At(doc, "value")), Reason: textAt(doc, "reason"),
			Scorer: textAt(doc, "scorer"), Metadata: objectAt(doc, "metadata"),
		}, nil
	case signal.KindFeedback:
		return &signal.Feedback{
			Header: header, Name: label, Value: value.At(doc, "value"), Comment: textAt(doc, "comment"),
			AuthorID: textAt(doc, "author_id"), Metadata: objectAt(doc, "metadata"),
		}, nil
	case signal.KindNote:
		return &signal.Note{Header: header, Aspect: label, Text: textAt(doc, "text")}, nil
	default:
		return nil, errDamaged
	}
}

func histogramValue(h *signal.Histogram) value.Value {
	if h == nil {
		return nil
	}
	doc := value.Object{{Key: "count", Value: value.Int(h.Count)}, {Key: "sum", Value: value.Float(h.Sum)}}
	if h.Min != nil {
		doc = doc.With("min", value.Float(*h.Min))
	}
	if h.Max != nil {
		doc = doc.With("max", value.Float(*h.Max))
	}
	return doc.With("bounds", arrayOf(h.Bounds, value.Float)).
		With("counts", arrayOf(h.Counts, func(n int64) value.Value { return value.Int(n) }))
}

func histogramOf(doc value.Value) *signal.Histogram {
	if doc == nil {
		return nil
	}
	h := &signal.Histogram{
		Count: intOf(value.At(doc, "count")), Sum: floatOf(value.At(doc, "sum")),
		Bounds: listAt(doc, "bounds", floatOf), Counts: listAt(doc, "counts", intOf),
	}
	if least, ok := value.AsFloat(value.At(doc, "min")); ok {
		h.Min = &least
	}
	if most, ok := value.AsFloat(value.At(doc, "max")); ok {
		h.Max = &most
	}
	return h
}
