package wire

import "github.com/mcpd/mcpd/domain/signal"

func fromHeader(h signal.Header) Record {
	return Record{
		ID: h.ID, Timestamp: h.Timestamp, TraceID: Optional(h.TraceID), SpanID: Optional(h.SpanID),
		Correlation: fromCorrelation(h.Project, h.Correlation, h.ReceivedAt), Origin: fromOrigin(h.Origin),
	}
}

// FromSignal converts any of the six signals to its own type.
func FromSignal(s signal.Signal) any {
	switch s := s.(type) {
	case *signal.Span:
		return FromSpan(s)
	case *signal.Log:
		return Log{
			Record: fromHeader(s.Header), Level: s.Level, Message: s.Message, Fields: FromValue(s.Fields),
			Input: unlessEmpty(s.Input), Output: unlessEmpty(s.Output),
		}
	case *signal.Metric:
		return fromMetric(s)
	case *signal.Score:
		return FromScore(s)
	case *signal.Feedback:
		return Feedback{
			Record: fromHeader(s.Header), Name: s.Name, Value: FromValue(s.Value), Comment: Optional(s.Comment),
			AuthorID: Optional(s.AuthorID), Metadata: FromValue(s.Metadata),
		}
	case *signal.Note:
		return AspectNote{Record: fromHeader(s.Header), Aspect: s.Aspect, Text: s.Text}
	}
	return nil
}

// FromScore converts a score.
func FromScore(s *signal.Score) Score {
	return Score{
		Record: fromHeader(s.Header), Name: s.Name, Value: s.Value, Reason: Optional(s.Reason), Scorer: Optional(s.Scorer),
		Metadata: FromValue(s.Metadata),
	}
}

func fromMetric(m *signal.Metric) Metric {
	metric := Metric{
		Record: fromHeader(m.Header), Name: m.Name, Kind: string(m.Type), Unit: m.Unit, Labels: FromValue(m.Labels), StartedAt: Optional(m.StartedAt),
	}
	if h := m.Histogram; h != nil {
		metric.Histogram = &Histogram{Count: h.Count, Sum: h.Sum, Min: h.Min, Max: h.Max, Bounds: list(h.Bounds), Counts: list(h.Counts)}
	} else {
		metric.Value = FromValue(m.Value)
	}
	if m.Cumulative {
		metric.Temporality = new("cumulative")
	} else if m.Type != signal.Gauge {
		metric.Temporality = new("delta")
	}
	return metric
}
