package conventions

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// explicit is mcpd's own attributes, with which a sender overrides every convention.
var explicit = convention{
	keys: append(explicitCorrelation(),
		key{name: "mcpd.span.type", slot: kind, types: explicitType},
		key{name: "mcpd.input", slot: explicitInput, form: encoded},
		key{name: "mcpd.output", slot: explicitOutput, form: encoded},
		key{name: "mcpd.tags", slot: tagList, form: structured},
		key{name: "mcpd.metadata", slot: metadataObject, form: structured},
		key{name: "mcpd.model", slot: responseModel},
		key{name: "mcpd.provider", slot: provider},
		key{name: "mcpd.usage", slot: usageReport, form: structured},
		key{name: "mcpd.cost_usd", slot: cost},
		key{name: "mcpd.time_to_first_token_ms", slot: firstTokenMillis},
		key{name: forwardedNames, slot: marker},
	),
	metadata: []string{"mcpd.metadata."},
	after:    keepAsForwarded,
}

// forwardedNames lists the attributes in which another mcpd wrote a span's fields.
const forwardedNames = "mcpd.forwarded"

func explicitCorrelation() (keys []key) {
	for field := range signal.FieldCount {
		keys = append(keys, key{name: "mcpd." + field.String(), slot: slot(field)})
	}
	return keys
}

func explicitType(label string) signal.SpanType {
	if named := signal.SpanType(label); slices.Contains(signal.SpanTypes, named) {
		return named
	}
	return ""
}

// keepAsForwarded gives a span that another mcpd has mapped the fields and attributes that it has there.
// Mapping is not repeatable: it would, for one, add the cache to an input count that already holds it.
func keepAsForwarded(r *reading) {
	fields, ok := r.takeForwarded()
	if !ok {
		return
	}
	text := func(name string) string { return value.Text(fields.Get(name)) }
	count := func(name string) int64 {
		n, _ := asCount(fields.Get("gen_ai.usage." + name))
		return n
	}
	span := r.span
	span.Input = r.decode(first(fields, "input", "gen_ai.input.messages", "gen_ai.tool.call.arguments"))
	span.Output = r.decode(first(fields, "output", "gen_ai.output.messages", "gen_ai.tool.call.result"))
	span.LendsOutput = fields.Get("lends_output") == value.Bool(true)
	span.Tool, span.ResponseID = text("gen_ai.tool.name"), text("gen_ai.response.id")
	span.Model, span.Provider = text("gen_ai.response.model"), text("gen_ai.provider.name")
	span.Usage = signal.Usage{
		Input: count("input_tokens"), Output: count("output_tokens"), Reasoning: count("reasoning.output_tokens"),
		CachedInput: count("cache_read.input_tokens"), CacheWrite: count("cache_creation.input_tokens"),
	}
	if amount, ok := asMoney(fields.Get("cost_usd")); ok {
		span.Cost = &amount
	}
	if millis, _ := value.AsFloat(fields.Get("time_to_first_token_ms")); millis > 0 && millis < float64(longestWait.Milliseconds()) {
		span.TimeToFirstToken = time.Duration(math.Round(millis * float64(time.Millisecond)))
	}
	if span.Error != nil {
		span.Error.Type, span.Error.Stack = text("error.type"), text("exception.stacktrace")
	}
}

// takeForwarded consumes the listed attributes and no others, and returns them without the prefix "mcpd.".
func (r *reading) takeForwarded() (fields value.Object, ok bool) {
	names, ok := r.span.Attributes.Get(forwardedNames).(value.Array)
	if !ok {
		return nil, false
	}
	listed := map[string]bool{forwardedNames: true}
	for _, name := range names {
		listed[value.Text(name)] = true
	}
	for i, attribute := range r.span.Attributes {
		if r.consumed[i] = listed[attribute.Key]; r.consumed[i] {
			fields = append(fields, value.Member{Key: strings.TrimPrefix(attribute.Key, "mcpd."), Value: attribute.Value})
		}
	}
	for s := range r.slots { // correlation and metadata are still to be read
		r.slots[s] = slices.DeleteFunc(r.slots[s], func(c candidate) bool { return !r.consumed[c.index] })
	}
	r.facts.user = ""
	return fields, true
}
