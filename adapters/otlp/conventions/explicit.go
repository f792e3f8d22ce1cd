package conventions

import (
	"slices"

	"github.com/mcpd/mcpd/domain/signal"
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
		key{name: "mcpd.cost_usd", slot: cost},
		key{name: "mcpd.time_to_first_token_ms", slot: firstTokenMillis},
	),
	metadata: []string{"mcpd.metadata."},
}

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
