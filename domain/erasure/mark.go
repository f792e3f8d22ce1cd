package erasure

import "time"

// MarkKind says what a Mark remembers.
type MarkKind string

// The kinds, as an export names them.
const (
	KeyMark    MarkKind = "redaction_key" // identifiers have been written in this Form
	LinkMark   MarkKind = "subject_link"  // TraceID has named UserID
	ErasedMark MarkKind = "erased_trace"  // Anchor, the id of an erased trace or of one of its spans, is refused Until a time
)

// Mark is something that a store remembers so that erasure can be complete and truthful.
type Mark struct {
	Kind    MarkKind
	Form    string // as redaction.Batch.Forms gives it
	UserID  string
	TraceID string
	Anchor  string
	Until   time.Time
}
