package conventions

import (
	"slices"
	"strings"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// chain is a link of a chain or graph: the run itself at the root of a trace, a step anywhere else.
const chain signal.SpanType = "chain"

// spanType goes by what the span says it did. Wrappers have models and token counts too,
// so those decide only when no convention labels the span at all.
func (r *reading) spanType() signal.SpanType {
	labelled, requested := r.labelledType(kind), r.labelledType(requestType)
	switch {
	case labelled == chain && strings.Trim(r.span.ParentSpanID, "0") == "":
		return signal.WorkflowRun
	case labelled == chain:
		return signal.WorkflowStep
	case labelled == signal.ToolCall && requested.IsModelCall(): // LiteLLM's label for a call that offers tools
		return requested
	case labelled != "":
		return labelled
	case requested != "":
		return requested
	case r.has(kind):
		return signal.Generic
	}
	return r.unlabelledType()
}

func (r *reading) labelledType(s slot) signal.SpanType {
	for _, c := range r.slots[s] {
		if spanType := c.types(value.Text(r.value(c))); spanType != "" {
			if c.convention == &explicit { // any other label says more than the type does
				r.consume(c)
			}
			return spanType
		}
	}
	return ""
}

func (r *reading) unlabelledType() signal.SpanType {
	hasModel := r.has(requestModel) || r.has(responseModel)
	switch {
	case r.has(embeddingModel):
		return signal.Embedding
	case hasModel && r.hasCallContent():
		return signal.ModelGeneration
	case !hasModel && r.has(toolName):
		return signal.ToolCall
	}
	return signal.Generic
}

var callContent = []slot{
	inputTokens, outputTokens, totalTokens, usageReport,
	inputMessages, outputMessages, indexedInput, indexedOutput, anyInput, anyOutput,
}

func (r *reading) hasCallContent() bool {
	if slices.ContainsFunc(callContent, r.has) {
		return true
	}
	for _, event := range r.span.Events {
		if isContentEvent(event.Name) {
			return true
		}
	}
	return false
}
