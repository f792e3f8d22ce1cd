package mcpd

import (
	"context"
	"fmt"
	"slices"
)

// Kind begins a span of one type. The context that it returns makes later spans its children.
type Kind func(ctx context.Context, name string, fields ...Fields) (context.Context, *Span)

// Agent begins an agent's run.
func Agent(ctx context.Context, name string, fields ...Fields) (context.Context, *Span) {
	return startSpan(ctx, "agent_run", name, fields)
}

// ModelCall begins a call that generates.
func ModelCall(ctx context.Context, name string, fields ...Fields) (context.Context, *Span) {
	return startSpan(ctx, "model_generation", name, fields)
}

// Embedding begins a call of an embedding model.
func Embedding(ctx context.Context, name string, fields ...Fields) (context.Context, *Span) {
	return startSpan(ctx, "embedding", name, fields)
}

// Tool begins a tool call.
func Tool(ctx context.Context, name string, fields ...Fields) (context.Context, *Span) {
	return startSpan(ctx, "tool_call", name, fields)
}

// Retrieval begins a search for documents.
func Retrieval(ctx context.Context, name string, fields ...Fields) (context.Context, *Span) {
	return startSpan(ctx, "retrieval", name, fields)
}

// Guardrail begins a check of an input or an output.
func Guardrail(ctx context.Context, name string, fields ...Fields) (context.Context, *Span) {
	return startSpan(ctx, "guardrail", name, fields)
}

// Generic begins a span of no other type.
func Generic(ctx context.Context, name string, fields ...Fields) (context.Context, *Span) {
	return startSpan(ctx, "generic", name, fields)
}

// Wrap records each call of a function: its argument is the input, and its result the output. A panic fails the span and goes on.
func Wrap[In, Out any](kind Kind, name string, fn func(context.Context, In) (Out, error), fields ...Fields) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, input In) (output Out, err error) {
		ctx, span := kind(ctx, name, slices.Concat([]Fields{{Input: input}}, fields)...)
		defer func() {
			if cause := recover(); cause != nil {
				span.End(nil, fmt.Errorf("panic: %v", cause))
				panic(cause)
			}
			span.End(output, err)
		}()
		return fn(ctx, input)
	}
}
