package wire

import (
	"cmp"
	"strings"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// ReadSignal reads one native signal, in the shape that the API gives it out in.
func ReadSignal(kind signal.Kind, item value.Value) signal.Signal {
	if _, ok := item.(value.Object); !ok {
		return &signal.Unreadable{Of: kind, Reason: "it must be a JSON object"}
	}
	var problem string
	f := newFields(item, "", &problem)
	var s signal.Signal
	switch kind {
	case signal.KindSpan:
		s = readSpan(f)
	case signal.KindLog:
		s = &signal.Log{
			Header: readHeader(f), Level: f.text("level"), Message: f.text("message"), Fields: f.object("fields"),
			Input: f.array("input"), Output: f.array("output"),
		}
	case signal.KindMetric:
		s = readMetric(f)
	case signal.KindScore:
		s = &signal.Score{
			Header: readHeader(f), Name: f.text("name"), Value: readScoreValue(f), Reason: f.text("reason"),
			Scorer: f.text("scorer"), Metadata: f.object("metadata"),
		}
	case signal.KindFeedback:
		s = &signal.Feedback{
			Header: readHeader(f), Name: f.text("name"), Value: f.scalar("value"), Comment: f.text("comment"),
			AuthorID: f.text("author_id"), Metadata: f.object("metadata"),
		}
	case signal.KindNote:
		s = &signal.Note{Header: readHeader(f), Aspect: f.text("aspect"), Text: f.text("text")}
	}
	if f.done(); problem != "" {
		return &signal.Unreadable{Of: kind, Reason: problem, Common: signal.Common{Project: s.Base().Project}}
	}
	return s
}

func readCommon(f *fields) signal.Common {
	c := signal.Common{Project: f.text("project"), TraceID: f.text("trace_id"), SpanID: f.text("span_id"), ReceivedAt: f.time("received_at")}
	for field := range signal.FieldCount {
		c.Correlation[field] = f.text(field.String())
	}
	if resource, scope := f.object("resource"), f.object("scope"); resource != nil || scope != nil {
		c.Origin = &signal.Origin{Resource: resource, Scope: scope}
	}
	return c
}

func readHeader(f *fields) signal.Header {
	return signal.Header{Common: readCommon(f), ID: f.text("id"), Timestamp: f.time("timestamp")}
}

func readSpan(f *fields) *signal.Span {
	s := &signal.Span{
		Common: readCommon(f),
		Outline: signal.Outline{
			ParentSpanID: f.text("parent_span_id"), Name: f.text("name"), Type: signal.SpanType(f.text("type")),
			StartedAt: f.time("started_at"), EndedAt: f.time("ended_at"), Model: f.text("model"), Provider: f.text("provider"),
			ResponseID: f.text("response_id"), Tool: f.text("tool_name"), Usage: readUsage(f.nested("usage")),
		},
		Payload: signal.Payload{
			Input: f.any("input"), Output: f.any("output"), Attributes: f.object("attributes"), Metadata: f.object("metadata"),
			Error: readError(f), TimeToFirstToken: f.millis("time_to_first_token_ms"),
		},
	}
	if f.any("duration_ms") != nil && s.EndedAt.IsZero() && !s.StartedAt.IsZero() {
		s.EndedAt = s.StartedAt.Add(f.millis("duration_ms"))
	}
	status := strings.ToLower(cmp.Or(f.text("status"), "ok"))
	if s.Failed = status == "error"; !s.Failed && status != "ok" {
		f.mustBe("status", "ok or error")
	}
	if usd := f.number("cost_usd"); usd != nil {
		if s.Cost = signal.Dollars(*usd); s.Cost == nil {
			f.mustBe("cost_usd", "from 0 to 100,000")
		}
	}
	for _, tag := range f.array("tags") {
		if s.Tags = append(s.Tags, value.Text(tag)); value.Text(tag) == "" && tag != value.String("") {
			f.mustBe("tags", "a list of strings")
		}
	}
	for _, item := range f.array("events") {
		e := newFields(item, "events", f.problem)
		s.Events = append(s.Events, signal.Event{Name: e.text("name"), Timestamp: e.time("timestamp"), Attributes: e.object("attributes")})
		e.done()
	}
	for _, item := range f.array("links") {
		l := newFields(item, "links", f.problem)
		s.Links = append(s.Links, signal.Link{TraceID: l.text("trace_id"), SpanID: l.text("span_id"), Attributes: l.object("attributes")})
		l.done()
	}
	return s
}

func readUsage(f *fields) signal.Usage {
	defer f.done()
	f.any("total_tokens") // the sum of two others, which senders copy from their provider
	return signal.Usage{
		Input: f.count("input_tokens"), Output: f.count("output_tokens"), CachedInput: f.count("cached_input_tokens"),
		CacheWrite: f.count("cache_write_tokens"), Reasoning: f.count("reasoning_tokens"),
	}
}

func readError(f *fields) *signal.Error {
	switch v := f.any("error").(type) {
	case nil:
		return nil
	case value.String:
		return Optional(signal.Error{Message: string(v)})
	}
	e := f.nested("error")
	defer e.done()
	return Optional(signal.Error{Type: e.text("type"), Message: e.text("message"), Stack: e.text("stack")})
}

func readScoreValue(f *fields) float64 {
	switch f.scalar("value") {
	case value.Bool(true):
		return 1
	case value.Bool(false):
		return 0
	}
	n := f.number("value")
	if n == nil {
		f.mustBe("value", "a finite number")
		return 0
	}
	return *n
}

func readMetric(f *fields) *signal.Metric {
	m := &signal.Metric{
		Header: readHeader(f), Name: f.text("name"), Type: signal.MetricKind(f.text("kind")), Unit: f.text("unit"),
		Labels: f.object("labels"), StartedAt: f.time("started_at"), Value: f.scalar("value"),
	}
	if _, isNumber := m.Value.(value.Number); !isNumber && m.Value != nil {
		if whole, ok := value.AsInt(m.Value); ok {
			m.Value = value.Int(whole)
		} else if n, ok := value.AsFloat(m.Value); ok {
			m.Value = value.Float(n)
		} else {
			f.mustBe("value", "a number")
		}
	}
	temporality := cmp.Or(f.text("temporality"), "delta")
	if m.Cumulative = temporality == "cumulative"; !m.Cumulative && temporality != "delta" {
		f.mustBe("temporality", "delta or cumulative")
	}
	if f.any("histogram") != nil {
		m.Histogram = readHistogram(f.nested("histogram"))
	} else if observed := f.number("value"); observed != nil && m.Type == signal.HistogramKind {
		m.Value, m.Histogram = nil, &signal.Histogram{Count: 1, Sum: *observed, Min: observed, Max: observed}
	}
	return m
}

func readHistogram(f *fields) *signal.Histogram {
	defer f.done()
	h := &signal.Histogram{Count: f.count("count"), Sum: *cmp.Or(f.number("sum"), new(0.0)), Min: f.number("min"), Max: f.number("max")}
	for _, item := range f.array("bounds") {
		if bound := f.numberOf("bounds", item); bound != nil {
			h.Bounds = append(h.Bounds, *bound)
		}
	}
	for _, item := range f.array("counts") {
		h.Counts = append(h.Counts, f.countOf("counts", item))
	}
	return h
}
