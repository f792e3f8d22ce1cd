package conventions

import (
	"cmp"
	"strings"

	"github.com/mcpd/mcpd/domain/value"
)

// noteRequest reads the model and the user from a provider's request or its parameters.
func (f *facts) noteRequest(v value.Value) {
	request, ok := v.(value.Object)
	if !ok {
		return
	}
	metadata, _ := request.Get("metadata").(value.Object) // Anthropic
	config, _ := request.Get("config").(value.Object)     // Genkit
	f.user = cmp.Or(f.user, firstLabel(request, "user"), firstLabel(metadata, "user_id"), firstLabel(config, "user"))
	f.requestModel = cmp.Or(f.requestModel, firstLabel(request, "model", "model_name", "modelId"))
}

// noteResponse reads the model, the id and the token counts from a response, and from the provider's own within it.
func (f *facts) noteResponse(v value.Value) {
	response, ok := v.(value.Object)
	if !ok {
		return
	}
	f.noteResponseFields(response)
	for _, name := range []string{"raw", "custom", "llm_output", "llmOutput"} {
		inner, _ := response.Get(name).(value.Object)
		f.noteResponseFields(inner)
	}
	if generations := response.Get("generations"); generations != nil {
		response, _ = value.At(head(generations), "message").(value.Object)
	}
	f.noteLangChainMessage(response)
}

func (f *facts) noteResponseFields(response value.Object) {
	if model := firstLabel(response, "model", "model_name", "modelVersion", "model_version"); model != "" {
		f.responseModel = cmp.Or(f.responseModel, model)
		f.responseID = cmp.Or(f.responseID, firstLabel(response, "id", "responseId", "response_id")) // with no model, an id may be anything's
	}
	f.noteUsage(first(response, "usage", "usage_metadata", "usageMetadata", "token_usage", "tokenUsage"))
}

func (f *facts) noteUsage(report value.Value) {
	if report != nil {
		f.reports = append(f.reports, readCounts(report))
	}
}

func (f *facts) noteLangChainMessage(message value.Object) {
	if arguments, ok := message.Get("kwargs").(value.Object); ok {
		message = arguments
	}
	f.noteUsage(message.Get("usage_metadata"))
	metadata, ok := message.Get("response_metadata").(value.Object)
	if !ok {
		return
	}
	f.noteResponseFields(metadata)
	f.provider = cmp.Or(f.provider, firstLabel(metadata, "model_provider"))
	if id := firstLabel(message, "id"); !strings.HasPrefix(id, "run-") && !strings.HasPrefix(id, "lc_") { // those are LangChain's own
		f.responseID = cmp.Or(f.responseID, id)
	}
}

// head returns the first element of a list, or of lists within it.
func head(v value.Value) value.Value {
	for {
		list, ok := v.(value.Array)
		if !ok || len(list) == 0 {
			return v
		}
		v = list[0]
	}
}
