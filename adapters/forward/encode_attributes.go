package forward

import (
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

var operations = map[signal.SpanType]string{
	signal.AgentRun: "invoke_agent", signal.ModelGeneration: "chat", signal.Embedding: "embeddings",
	signal.ToolCall: "execute_tool", signal.Retrieval: "retrieval", signal.WorkflowRun: "invoke_workflow",
}

// spanAttributes returns the stored attributes and then the span's fields, whose names
// mcpd.forwarded lists, so that a second mcpd can tell the two apart.
func spanAttributes(span *signal.Span) value.Object {
	a := additions{stored: span.Attributes}
	a.fact("mcpd.span.type", value.String(span.Type))
	a.hint("gen_ai.operation.name", operations[span.Type])
	a.content(span)
	a.call(span)
	a.labels(span)
	if span.Error != nil {
		a.fact("error.type", value.String(span.Error.Type))
		a.fact("exception.stacktrace", value.String(span.Error.Stack))
	}
	names := make(value.Array, len(a.added))
	for i, attribute := range a.added {
		names[i] = value.String(attribute.Key)
	}
	return slices.Concat(span.Attributes, a.added).With("mcpd.forwarded", names)
}

// additions gathers the attributes that state a span's fields.
type additions struct{ stored, added value.Object }

// fact adds what a second mcpd needs. Where a stored attribute has a convention's name, the fact goes under "mcpd." and that name.
func (a *additions) fact(name string, v value.Value) {
	if !strings.HasPrefix(name, "mcpd.") && a.stored.Get(name) != nil {
		name = "mcpd." + name
	}
	a.added = a.added.With(name, v)
}

// hint adds what only other backends need, unless the sender said it.
func (a *additions) hint(name, text string) {
	if a.stored.Get(name) == nil {
		a.added = a.added.With(name, value.String(text))
	}
}

func (a *additions) content(span *signal.Span) {
	input, output := "mcpd.input", "mcpd.output"
	switch span.Type {
	case signal.ModelGeneration:
		input, output = "gen_ai.input.messages", "gen_ai.output.messages"
	case signal.ToolCall:
		input, output = "gen_ai.tool.call.arguments", "gen_ai.tool.call.result"
	default:
	}
	a.fact(input, asDocument(span.Input))
	a.fact(output, asDocument(span.Output))
	a.fact("gen_ai.tool.name", value.String(span.Tool))
	if span.LendsOutput {
		a.fact("mcpd.lends_output", value.Bool(true))
	}
}

func (a *additions) call(span *signal.Span) {
	a.hint("gen_ai.request.model", span.Model)
	a.fact("gen_ai.response.model", value.String(span.Model))
	a.fact("gen_ai.provider.name", value.String(span.Provider))
	a.fact("gen_ai.response.id", value.String(span.ResponseID))
	a.count("gen_ai.usage.input_tokens", span.Usage.Input)
	a.count("gen_ai.usage.output_tokens", span.Usage.Output)
	a.count("gen_ai.usage.cache_read.input_tokens", span.Usage.CachedInput)
	a.count("gen_ai.usage.cache_creation.input_tokens", span.Usage.CacheWrite)
	a.count("gen_ai.usage.reasoning.output_tokens", span.Usage.Reasoning)
	if span.Cost != nil {
		a.fact("mcpd.cost_usd", value.Float(span.Cost.USD()))
	}
	if span.TimeToFirstToken > 0 {
		a.fact("mcpd.time_to_first_token_ms", value.Float(float64(span.TimeToFirstToken)/float64(time.Millisecond)))
	}
}

func (a *additions) count(name string, tokens int64) {
	if tokens > 0 {
		a.fact(name, value.Int(tokens))
	}
}

func (a *additions) labels(span *signal.Span) {
	for field := range signal.FieldCount {
		a.fact("mcpd."+field.String(), value.String(span.Correlation[field]))
	}
	a.hint("user.id", span.Correlation[signal.UserID])
	a.hint("session.id", span.Correlation[signal.SessionID])
	a.hint("gen_ai.conversation.id", span.Correlation[signal.SessionID])
	tags := make(value.Array, len(span.Tags))
	for i, tag := range span.Tags {
		tags[i] = value.String(tag)
	}
	a.fact("mcpd.tags", tags)
	if len(span.Metadata) > 0 {
		a.fact("mcpd.metadata", asDocument(span.Metadata))
	}
}
