package payload

import (
	"time"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// spanMembers appends a payload's fields to doc. Their names are part of the stored format.
func spanMembers(doc value.Object, p *signal.Payload) value.Object {
	if p.Input != nil {
		doc = append(doc, value.Member{Key: "input", Value: p.Input})
	}
	if p.Output != nil {
		doc = append(doc, value.Member{Key: "output", Value: p.Output})
	}
	doc = doc.With("attributes", p.Attributes).With("metadata", p.Metadata)
	if p.Error != nil {
		doc = doc.With("error", value.Object{{Key: "type", Value: value.String(p.Error.Type)}}.
			With("message", value.String(p.Error.Message)).With("stack", value.String(p.Error.Stack)))
	}
	doc = doc.With("events", arrayOf(p.Events, func(e signal.Event) value.Value {
		return value.Object{}.With("name", value.String(e.Name)).With("timestamp", timeValue(e.Timestamp)).With("attributes", e.Attributes)
	}))
	doc = doc.With("links", arrayOf(p.Links, func(l signal.Link) value.Value {
		return value.Object{}.With("trace_id", value.String(l.TraceID)).With("span_id", value.String(l.SpanID)).With("attributes", l.Attributes)
	}))
	if p.TimeToFirstToken != 0 {
		doc = doc.With("first_token_ns", value.Int(int64(p.TimeToFirstToken)))
	}
	return doc.With("lends_output", flag(p.LendsOutput))
}

func spanPayload(doc value.Value) signal.Payload {
	p := signal.Payload{
		Input: value.At(doc, "input"), Output: value.At(doc, "output"),
		Attributes: objectAt(doc, "attributes"), Metadata: objectAt(doc, "metadata"),
		Events: listAt(doc, "events", func(e value.Value) signal.Event {
			return signal.Event{Name: textAt(e, "name"), Timestamp: timeAt(e, "timestamp"), Attributes: objectAt(e, "attributes")}
		}),
		Links: listAt(doc, "links", func(l value.Value) signal.Link {
			return signal.Link{TraceID: textAt(l, "trace_id"), SpanID: textAt(l, "span_id"), Attributes: objectAt(l, "attributes")}
		}),
		TimeToFirstToken: time.Duration(intOf(value.At(doc, "first_token_ns"))),
		LendsOutput:      value.At(doc, "lends_output") != nil,
	}
	if e := value.At(doc, "error"); e != nil {
		p.Error = &signal.Error{Type: textAt(e, "type"), Message: textAt(e, "message"), Stack: textAt(e, "stack")}
	}
	return p
}

func originValue(o *signal.Origin) value.Value {
	if o == nil {
		return nil
	}
	return value.Object{}.With("resource", o.Resource).With("scope", o.Scope)
}

func originOf(doc value.Value) *signal.Origin {
	if members, _ := doc.(value.Object); len(members) == 0 {
		return nil
	}
	return &signal.Origin{Resource: objectAt(doc, "resource"), Scope: objectAt(doc, "scope")}
}

func flag(set bool) value.Value {
	if set {
		return value.Bool(true)
	}
	return nil
}

func timeValue(t time.Time) value.Value {
	if t.IsZero() {
		return nil
	}
	return value.String(t.UTC().Format(time.RFC3339Nano))
}

func timeAt(doc value.Value, key string) time.Time {
	t, _ := time.Parse(time.RFC3339Nano, textAt(doc, key))
	return t
}

func textAt(doc value.Value, key string) string { return value.Text(value.At(doc, key)) }

func objectAt(doc value.Value, key string) value.Object {
	object, _ := value.At(doc, key).(value.Object)
	return object
}

func arrayAt(doc value.Value, key string) value.Array {
	array, _ := value.At(doc, key).(value.Array)
	return array
}

func intOf(v value.Value) int64 {
	n, _ := value.AsInt(v)
	return n
}

func floatOf(v value.Value) float64 {
	f, _ := value.AsFloat(v)
	return f
}

func arrayOf[T any](items []T, convert func(T) value.Value) (array value.Array) {
	for _, item := range items {
		array = append(array, convert(item))
	}
	return array
}

func listAt[T any](doc value.Value, key string, convert func(value.Value) T) (items []T) {
	for _, item := range arrayAt(doc, key) {
		items = append(items, convert(item))
	}
	return items
}
