package conventions

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// Log fills log from a record's event name and body, and from its attributes, which log.Fields holds.
// A log's Message is not redacted, so structure and prompts go to Fields.
func (m *Mapper) Log(log *signal.Log, eventName string, body value.Value) {
	attributes := log.Fields
	body = m.structure(body)
	object, isObject := body.(value.Object)
	name := cmp.Or(eventName, firstLabel(attributes, "event.name", "event_name"))
	if inBody := firstLabel(object, "event.name", "event_name"); isContentEvent(inBody) {
		name = cmp.Or(name, inBody)
	}

	switch {
	case isObject:
		log.Fields = joinFields(object, attributes)
	case isEmpty(body):
	case isProse(body) && !isContentEvent(name):
		log.Message = value.Text(body)
		if attributes.Get("event.name") == nil {
			log.Fields = attributes.With("event.name", value.String(eventName))
		}
	default:
		log.Fields = joinFields(value.Object{{Key: "body", Value: body}}, attributes)
	}
	if log.Message = cmp.Or(log.Message, name); log.Message == "" {
		log.Message, log.Fields = takeMessage(log.Fields)
	}
	log.Message = signal.CleanText(log.Message)
	log.Correlation = Correlation(log.Fields).Or(log.Correlation)

	if isContentEvent(name) {
		log.Input = m.eventMessages(&inputSide, name, body, attributes)
		log.Output = m.eventMessages(&outputSide, name, body, attributes)
	}
}

// isProse reports whether v is text for people. JSON that is cut off or encoded twice, and
// a Python or JavaScript literal, are not; "[main] ready" and "{Count:N0} rows" are.
func isProse(v value.Value) bool {
	const spaces = " \t\r\n"
	text := strings.TrimLeft(value.Text(v), "\uFEFF\"\\"+spaces)
	if !opensStructure(text) {
		return value.Text(v) != ""
	}
	inner := strings.TrimLeft(text, `{[\`+spaces)
	if inner == "" || inner[0] == '"' || inner[0] == '\'' {
		return false
	}
	opening, last := text[:len(text)-len(inner)], strings.TrimRight(inner, `]"\`+spaces)
	return !strings.Contains(opening, "{") || !strings.HasSuffix(last, "}") || fieldsStart(inner) < 0
}

// fieldsStart returns an offset before which text has no value that a redaction rule could match, or -1 if it has none at all.
func fieldsStart(text string) int {
	if !strings.ContainsAny(text, `"'{[(`) {
		return -1
	}
	return strings.IndexAny(text, `:=\`)
}

// joinFields returns a body's members and then the attributes. An attribute whose name is taken gets a prefix.
func joinFields(body, attributes value.Object) value.Object {
	fields := slices.Concat(body, attributes)
	if len(attributes) == 0 {
		return fields
	}
	taken := make(map[string]bool, len(body))
	for _, member := range body {
		taken[member.Key] = true
	}
	for i, attribute := range attributes {
		if taken[attribute.Key] {
			fields[len(body)+i].Key = "attributes." + attribute.Key
		}
	}
	return fields
}

// takeMessage moves a structured record's message out of its fields. One that may
// quote named values stays there, where rules reach it, and lends only its start.
func takeMessage(fields value.Object) (string, value.Object) {
	for _, name := range []string{"message", "msg"} {
		if !isProse(fields.Get(name)) {
			continue
		}
		text := value.Text(fields.Get(name))
		if start := fieldsStart(text); start >= 0 {
			return text[:start] + "…", fields
		}
		rest := remainder(fields)
		return rest.takeText(name), value.Object(rest)
	}
	return "", fields
}
