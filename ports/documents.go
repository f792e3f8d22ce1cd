package ports

import (
	"context"
	"iter"
	"time"

	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// DocumentWriter changes documents, durably. Within a BeforeRemoval it joins the removal's transaction.
type DocumentWriter interface {
	// PutDocuments replaces those that have the same kind and id; no two of its own may. It leaves out the
	// ones that are linked to an erased trace that is still refused, and returns those traces.
	PutDocuments(ctx context.Context, project tenancy.Project, documents []document.Document) (refused map[string]bool, err error)
	// AddDocument stores one with no links unless its id is taken, and reports whether it was the only one to try.
	// Of callers that race, one's document is kept, and at most one hears true.
	AddDocument(ctx context.Context, project tenancy.Project, d document.Document) (first bool, err error)
	// DeleteDocuments removes those that the query admits, and counts them.
	DeleteDocuments(ctx context.Context, project tenancy.Project, q document.Query) (int64, error)
}

// DocumentReader finds documents.
type DocumentReader interface {
	// ListDocuments pages through those that the query admits, in its order.
	ListDocuments(ctx context.Context, project tenancy.Project, q document.Query, paging filter.Paging) (filter.Page[document.Document], error)
	// CountDocuments counts them by parent.
	CountDocuments(ctx context.Context, project tenancy.Project, q document.Query) (map[string]int64, error)
	// DocumentOwners lists, in order, the projects within reach that have a document of the kind, with the id if that is not "".
	DocumentOwners(ctx context.Context, reach tenancy.Reach, kind document.Kind, id string) ([]string, error)
}

// Shelf is the documents of one type. Its queries need no Kind.
type Shelf[T document.Storable] interface {
	ShelfReader[T]
	Put(ctx context.Context, project tenancy.Project, items ...T) (refused map[string]bool, err error)
	Add(ctx context.Context, project tenancy.Project, item T) (first bool, err error)
	Delete(ctx context.Context, project tenancy.Project, q document.Query) (int64, error)
}

// ShelfReader is the half of a Shelf that reads.
type ShelfReader[T document.Storable] interface {
	// Get gives document.Missing for an id that names nothing.
	Get(ctx context.Context, project tenancy.Project, id string) (T, error)
	List(ctx context.Context, project tenancy.Project, q document.Query, paging filter.Paging) (filter.Page[T], error)
	// Each holds few at a time, and the caller may write meanwhile. An error ends the sequence.
	Each(ctx context.Context, project tenancy.Project, q document.Query) iter.Seq2[T, error]
	// All is Each for a few, or for a list of distinct ids, which then come in no order.
	All(ctx context.Context, project tenancy.Project, q document.Query) ([]T, error)
	Count(ctx context.Context, project tenancy.Project, q document.Query) (map[string]int64, error)
	Owners
}

// Owners finds out whose a thing is.
type Owners interface {
	// Owners lists, in order, the projects within reach that have one with the id, or any at all for "".
	Owners(ctx context.Context, reach tenancy.Reach, id string) ([]tenancy.Project, error)
}

// DocumentArchive moves documents between stores.
type DocumentArchive interface {
	// ExportDocuments yields those that a person made, or that were made for them, and no credential. Unless traceIDs
	// is nil, it yields only those that are linked to one. An error ends the sequence.
	ExportDocuments(ctx context.Context, project tenancy.Project, traceIDs []string) iter.Seq2[document.Document, error]
	// RestoreDocuments checks, redacts and stores some that have only a kind and a body. It says, by index, why it left any out.
	RestoreDocuments(ctx context.Context, project tenancy.Project, documents []document.Document) (rejected map[int]error, err error)
}

// CaseEraser reaches the dataset cases and experiment results that came from some traces, in their own project.
type CaseEraser interface {
	FindCases(ctx context.Context, project tenancy.Project, traceIDs []string) (erasure.Cases, error)
	// EmptyCases leaves them no text and no link, and says what it emptied. It may run within a BeforeRemoval.
	EmptyCases(ctx context.Context, project tenancy.Project, traceIDs []string) (erasure.Cases, error)
}

// NoteCounter tells cheaply whether notes have come or gone.
type NoteCounter interface {
	// CountNotes counts an aspect's notes that were received up to and including a time, and gives the latest such time, or the zero one.
	CountNotes(ctx context.Context, project tenancy.Project, aspect string, receivedBy time.Time) (n int64, latest time.Time, err error)
}
