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

// isProse reports whether v is text for people. JSON that is cut off, and a Python literal, are not; "[main] ready" is.
func isProse(v value.Value) bool {
	text := value.Text(v)
	if !opensStructure(text) {
		return text != ""
	}
	inner := strings.TrimLeft(text, "{[ \t\r\n")
	return inner != "" && inner[0] != '"' && inner[0] != '\''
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

func takeMessage(fields value.Object) (string, value.Object) {
	for _, name := range []string{"message", "msg"} {
		if isProse(fields.Get(name)) {
			rest := remainder(fields)
			return rest.takeText(name), value.Object(rest)
		}
	}
	return "", fields
}
