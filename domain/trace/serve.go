package trace

import (
	"cmp"
	"slices"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// Held is a span as a store holds it.
type Held struct {
	Node
	signal.Payload
	Origin *signal.Origin
}

// LacksContent reports whether Serve has any use for the span's logs and parent.
func (h *Held) LacksContent() bool {
	return h.Type.IsModelCall() && (h.Input == nil || h.Output == nil)
}

// Serve returns a span as readers see it: with its trace's correlation where it
// has none, and, for a model call that came bare, with the messages that its
// logs or the span above it recorded. parent may be nil.
func Serve(project string, t *Trace, held, parent *Held, logs []*signal.Log) *signal.Span {
	span := &signal.Span{
		Common: signal.Common{
			Project: project, TraceID: t.ID, SpanID: held.SpanID, Correlation: held.Correlation.Or(t.Correlation),
			Origin: held.Origin, ReceivedAt: held.ReceivedAt,
		},
		Outline: held.Outline,
		Payload: held.Payload,
	}
	span.Type, span.Cost = held.ServedType(), held.ServedCost()
	if !held.LacksContent() {
		return span
	}

	var input, output value.Array
	for _, log := range slices.SortedFunc(slices.Values(logs), func(a, b *signal.Log) int {
		return cmp.Or(a.Timestamp.Compare(b.Timestamp), cmp.Compare(a.ID, b.ID))
	}) {
		input, output = append(input, log.Input...), append(output, log.Output...)
	}
	if span.Input == nil && input != nil {
		span.Input = input
	}
	if span.Output == nil && output != nil {
		span.Output = output
	}
	if parent != nil && !held.Failed {
		if span.Input == nil && parent.Demoted {
			span.Input = parent.Input
		}
		if span.Output == nil && (parent.Demoted || parent.LendsOutput) {
			span.Output = parent.Output
		}
	}
	return span
}

// ServeAll serves a whole trace: by start time, but a parent before its children even where clocks disagree.
func ServeAll(project string, t *Trace, spans []*Held, logs []*signal.Log) []*signal.Span {
	byID := make(map[string]*Held, len(spans))
	for _, held := range spans {
		byID[held.SpanID] = held
	}
	logsBySpan := map[string][]*signal.Log{}
	for _, log := range logs {
		logsBySpan[log.SpanID] = append(logsBySpan[log.SpanID], log)
	}

	served := make([]*signal.Span, 0, len(spans))
	placed := make(map[*Held]bool, len(spans))
	for _, held := range slices.SortedFunc(slices.Values(spans), func(a, b *Held) int {
		return cmp.Or(a.StartedAt.Compare(b.StartedAt), cmp.Compare(a.SpanID, b.SpanID))
	}) {
		first := len(served)
		for ; held != nil && !placed[held]; held = byID[held.ParentSpanID] {
			placed[held] = true
			served = append(served, Serve(project, t, held, byID[held.ParentSpanID], logsBySpan[held.SpanID]))
		}
		slices.Reverse(served[first:])
	}
	return served
}
