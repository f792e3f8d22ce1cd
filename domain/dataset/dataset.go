// Package dataset holds the cases that a team tests its agent on.
package dataset

import (
	"cmp"
	"time"

	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// The documents.
const (
	Kind     document.Kind = "dataset"
	ItemKind document.Kind = "dataset_item"
)

// MostItemsAtOnce bounds one request.
const MostItemsAtOnce = 50_000

// Dataset is a named list of cases.
type Dataset struct {
	ID          string    `json:"id"`
	Name        string    `json:"name"`
	Description string    `json:"description,omitempty"`
	CreatedAt   time.Time `json:"created_at"`
}

// Key implements document.Storable.
func (d Dataset) Key() document.Key {
	return document.Key{Kind: Kind, ID: d.ID, Rank: d.CreatedAt.UnixNano()}
}

// Restored checks a dataset, and redacts its description.
func (d Dataset) Restored(r *redaction.Redactor) (Dataset, error) {
	const longestDescription = 4096
	if len(d.Description) > longestDescription {
		return d, fault.New(fault.Invalid, "description is over %d bytes", longestDescription)
	}
	d.Description = r.Text(d.Description)
	return d, document.CheckName("name", d.Name)
}

// Draft is a case as it was sent.
type Draft struct {
	Place         string // in the request, such as "row 3"
	ID            string // "" for a new one
	Input         value.Value
	Expected      value.Value
	Metadata      value.Object
	SourceTraceID string
	SourceProject string
}

// Item is a case.
type Item struct {
	ID            string            `json:"id"`
	DatasetID     string            `json:"dataset_id"`
	Input         redaction.Payload `json:"input"`
	Expected      redaction.Payload `json:"expected"`
	Metadata      redaction.Payload `json:"metadata"`
	SourceTraceID string            `json:"source_trace_id,omitempty"`
	SourceProject string            `json:"source_project,omitempty"` // unless it is the dataset's
	CreatedAt     time.Time         `json:"created_at"`
}

// ItemID is the id of a case's document: a case's own is unique only within its dataset.
func ItemID(datasetID, id string) string { return datasetID + "/" + id }

// Key implements document.Storable.
func (i Item) Key() document.Key {
	return document.Key{Kind: ItemKind, ID: ItemID(i.DatasetID, i.ID), Parent: i.DatasetID, Rank: i.CreatedAt.UnixNano(), Traces: [2]string{i.Link()}}
}

// Link is the trace of the dataset's own project with whose erasure the case is emptied, or "".
func (i Item) Link() string {
	if i.SourceProject != "" {
		return ""
	}
	return i.SourceTraceID
}

// Item checks and redacts a draft that has an id.
func (d Draft) Item(r *redaction.Redactor, datasetID string, at time.Time) (Item, error) {
	item := Item{ID: d.ID, DatasetID: datasetID, Input: r.Payload(d.Input), Expected: r.Payload(d.Expected), CreatedAt: at}
	if len(d.Metadata) > 0 {
		item.Metadata = r.Payload(d.Metadata)
	}
	var err error
	if item.SourceTraceID, err = signal.TraceID(d.SourceTraceID); err != nil {
		return item, fault.New(fault.Invalid, "source_%v", err)
	} else if item.SourceTraceID != "" {
		item.SourceProject = signal.CleanLabel(d.SourceProject)
	}
	switch {
	case item.Input.Value() == nil:
		return item, fault.New(fault.Invalid, "it has no input")
	case d.ID == "." || d.ID == "..":
		return item, fault.New(fault.Invalid, "id cannot be only dots, which a URL loses")
	}
	return item, document.CheckName("id", d.ID)
}

// Restored checks and redacts a case from an export.
func (i Item) Restored(r *redaction.Redactor) (Item, error) {
	metadata, _ := i.Metadata.Value().(value.Object)
	item, err := Draft{
		ID: i.ID, Input: i.Input.Value(), Expected: i.Expected.Value(), Metadata: metadata, SourceTraceID: i.SourceTraceID, SourceProject: i.SourceProject,
	}.Item(r, i.DatasetID, i.CreatedAt)
	return item, cmp.Or(err, document.CheckName("dataset_id", i.DatasetID))
}

// Replacing keeps a case's place, and its link unless it has one of its own: an edit must not put it out of erasure's reach.
func (i Item) Replacing(old Item) Item {
	if i.CreatedAt = old.CreatedAt; i.SourceTraceID == "" || i.Link() == "" && old.Link() != "" {
		i.SourceTraceID, i.SourceProject = old.SourceTraceID, old.SourceProject
	}
	return i
}

// Emptied is what an erasure leaves of a case.
func (i Item) Emptied() Item {
	return Item{ID: i.ID, DatasetID: i.DatasetID, Input: redaction.Erased, Expected: redaction.Erased, Metadata: redaction.Erased, CreatedAt: i.CreatedAt}
}

// IsErased reports whether a case has been emptied, here or in the store that it was exported from.
func (i Item) IsErased() bool { return i.Input.IsErased() }
