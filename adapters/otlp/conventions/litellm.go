package conventions

import (
	"strings"

	"github.com/mcpd/mcpd/domain/value"
)

// liteLLM is what LiteLLM's callbacks add to GenAI and OpenInference. Its raw_gen_ai_request
// span repeats a call under llm.PROVIDER names, which no table knows, so it stays generic.
var liteLLM = convention{
	keys: []key{
		{name: "llm.user", slot: requestUser},
		{name: "llm.openai.user", slot: requestUser},
		{name: "llm.azure.user", slot: requestUser},
		{name: "llm.response.model", slot: responseModel},
		{name: "llm.response.id", slot: responseID},
		{name: "gen_ai.cost.total_cost", slot: cost},
		{name: "metadata.usage_object", slot: marker},
	},
	metadata: []string{"metadata."},
	before: func(r *reading) {
		if literal := value.Text(r.span.Attributes.Get("metadata.usage_object")); literal != "" {
			r.facts.noteUsage(r.structure(value.String(pythonToJSON.Replace(literal))))
		}
	},
}

// pythonToJSON is enough for a literal that holds only names and numbers.
var pythonToJSON = strings.NewReplacer("'", `"`, "None", "null", "True", "true", "False", "false")
