package trace

import (
	"reflect"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/signal"
)

// Node is a span without its payload, and what the rest of its trace has shown it to be.
type Node struct {
	SpanID      string
	Correlation signal.Correlation
	ReceivedAt  time.Time
	signal.Outline

	Nested  bool // it claims to be a model call, and so does a span above or below it
	Demoted bool // that other span is the call, and this one only restates it
}

// NodeOf returns a span's node, as if it stood alone.
func NodeOf(span *signal.Span) Node {
	return Node{SpanID: span.SpanID, Correlation: span.Correlation, ReceivedAt: span.ReceivedAt, Outline: span.Outline}
}

// ServedType is the type that readers see: a wrapper that claimed to be a model call is generic.
func (n *Node) ServedType() signal.SpanType {
	if n.Demoted {
		return signal.Generic
	}
	return n.Type
}

// ServedCost is nil for a span that encloses others, whose cost could only restate theirs.
func (n *Node) ServedCost() *signal.Money {
	switch n.ServedType() {
	case signal.ModelGeneration, signal.Embedding, signal.ToolCall, signal.Retrieval, signal.Guardrail:
		return n.Cost
	default:
		return nil
	}
}

// Totals is what this span adds to its trace.
func (n *Node) Totals() (totals Totals) {
	if cost := n.ServedCost(); cost != nil {
		totals.Cost, totals.PricedSpans = *cost, 1
	}
	if n.ServedType().IsModelCall() {
		totals.ModelCalls, totals.UnpricedCalls, totals.Usage = 1, 1-totals.PricedSpans, n.Usage
	}
	if n.Type == signal.ToolCall {
		totals.ToolCalls = 1
	}
	return totals
}

// repeats reports whether n is old sent again, unchanged. A copy that was received
// earlier is not, since it may take back the trace's ReceivedAt.
func (n *Node) repeats(old *Node) bool {
	return n.Correlation == old.Correlation && !n.ReceivedAt.Before(old.ReceivedAt) && reflect.DeepEqual(n.Outline, old.Outline)
}

// extends reports whether n only adds to old, as when a span is sent at its start
// and again at its end. Then nothing that old told the trace has to be unsaid.
func (n *Node) extends(old *Node) bool {
	return !old.Nested && n.ParentSpanID == old.ParentSpanID && n.Type == old.Type &&
		n.StartedAt.Equal(old.StartedAt) && !n.EndedAt.Before(old.EndedAt) && !n.ReceivedAt.Before(old.ReceivedAt) &&
		(n.Failed || !old.Failed) && n.Correlation.Has(old.Correlation) && slices.Equal(signal.MergeTags(n.Tags, old.Tags), n.Tags)
}
