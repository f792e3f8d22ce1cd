package signal

import (
	"time"

	"github.com/mcpd/mcpd/domain/value"
)

// SpanType says what a span did.
type SpanType string

// The span types.
const (
	AgentRun        SpanType = "agent_run"
	ModelGeneration SpanType = "model_generation"
	Embedding       SpanType = "embedding"
	ToolCall        SpanType = "tool_call"
	Retrieval       SpanType = "retrieval"
	Guardrail       SpanType = "guardrail"
	WorkflowRun     SpanType = "workflow_run"
	WorkflowStep    SpanType = "workflow_step"
	Generic         SpanType = "generic"
)

// SpanTypes lists them all.
var SpanTypes = []SpanType{AgentRun, ModelGeneration, Embedding, ToolCall, Retrieval, Guardrail, WorkflowRun, WorkflowStep, Generic}

// IsModelCall reports whether spans of this type use tokens.
func (t SpanType) IsModelCall() bool { return t == ModelGeneration || t == Embedding }

// Span is one timed step of a trace.
type Span struct {
	Common
	Outline
	Payload
	// OtherUserIDs are users that the sender named besides the span's own. Redaction hashes their copies, and clears the list.
	OtherUserIDs []string
}

// Outline is the part of a span that holds no payload. Lists, totals and charts need nothing else.
type Outline struct {
	ParentSpanID string
	Name         string
	Type         SpanType
	StartedAt    time.Time
	EndedAt      time.Time
	Failed       bool
	Tags         []string
	Model        string
	Provider     string
	ResponseID   string // the provider's id for its answer: two spans with the same one record one call
	Tool         string // the tool that a ToolCall ran
	Usage        Usage
	Cost         *Money // nil when unknown
}

// Payload is what a span says. Redaction rules apply to it, and to the tags.
// The Input and Output of a ModelGeneration are message lists (see message.go).
type Payload struct {
	Input            value.Value
	Output           value.Value
	Attributes       value.Object
	Metadata         value.Object
	Error            *Error
	Events           []Event
	Links            []Link
	TimeToFirstToken time.Duration // zero when unknown
	LendsOutput      bool          // Output is the answer of the model call beneath, whose own span has none
}

// Error describes why a span failed.
type Error struct{ Type, Message, Stack string }

// Event is something that happened during a span.
type Event struct {
	Name       string
	Timestamp  time.Time
	Attributes value.Object
}

// Link points at a related span.
type Link struct {
	TraceID    string
	SpanID     string
	Attributes value.Object
}

// Kind is KindSpan.
func (*Span) Kind() Kind { return KindSpan }

// Duration is never negative once the span is normalized.
func (o *Outline) Duration() time.Duration { return o.EndedAt.Sub(o.StartedAt) }
