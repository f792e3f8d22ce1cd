// Package conventions fills a signal's fields from the attributes that instrumentation libraries write.
//
// Each library's names are one table, in a file of its own, that assigns them to slots. The
// other files read the slots and know no library. Redaction runs later and goes by key names,
// so nothing here separates a value from the name that its sender gave it in a payload.
package conventions

import (
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// Mapper maps the signals of one request, which share its budget for JSON held in strings.
// It is not safe for concurrent use.
type Mapper struct {
	budget    value.Budget
	parser    parser
	documents map[string]document
	histories map[string]history // by trace id
	reading   reading            // reused from span to span
}

// NewMapper returns a Mapper for one request.
func NewMapper() *Mapper {
	return &Mapper{budget: signal.MaxValues, documents: make(map[string]document), histories: make(map[string]history)}
}

// Span fills span from its Attributes and Events, and removes those that were mapped without loss.
// Correlation fields that are already set serve as defaults.
func (m *Mapper) Span(span *signal.Span, status Status) {
	r := m.read(span)
	for _, c := range r.present {
		if c.before != nil {
			c.before(r)
		}
	}
	span.Type = r.spanType()
	switch span.Type {
	case signal.ModelGeneration:
		span.Input, span.Output = r.conversation(&inputSide), r.conversation(&outputSide)
	case signal.ToolCall:
		span.Tool = r.text(toolName)
		span.Input, span.Output = r.payload(&inputSide), r.payload(&outputSide)
	default:
		span.Input, span.Output = r.payload(&inputSide), r.payload(&outputSide)
	}
	switch span.Type {
	case signal.ModelGeneration, signal.Embedding:
		r.describeCall()
	case signal.ToolCall, signal.Retrieval, signal.Guardrail:
		r.takeOwnCost()
	default: // a wrapper's model, counts and cost restate those of its calls, and stay attributes
	}
	r.failure(status)
	span.Tags = r.tags()
	for _, c := range r.present {
		if c.after != nil {
			c.after(r)
		}
	}
	r.correlate()
}
