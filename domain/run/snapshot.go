package run

import (
	"slices"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// Snapshot is the stored runs at one moment, for reading.
type Snapshot interface {
	Runs
	Lists
	// BlobJSON fails for a blob that is not stored.
	BlobJSON(root, ref string) ([]byte, error)
}

// Lists pages through runs and their parts.
type Lists interface {
	// List pages through the runs that pass a filter, newest first.
	List(project tenancy.Project, f Filter, paging filter.Paging) (filter.Page[*Run], error)
	// StepsAfter returns up to limit of a run's steps whose Seq is greater than after, in that order.
	StepsAfter(r *Run, after, limit int) ([]*Step, error)
	// EventsAfter does the same for its events.
	EventsAfter(r *Run, after, limit int) ([]Event, error)
}

// Position puts the newest run first.
func (r *Run) Position() filter.Position {
	return filter.Position{Key: r.StartedAt.UnixNano(), ID: r.ID}
}

// Filter picks runs. What is left empty picks all.
type Filter struct {
	Status      Status
	Definition  string
	WaitingFor  string
	ParentID    string
	Correlation signal.Correlation // but for the user
	Person      Person
}

// Admits reports whether a run passes.
func (f Filter) Admits(r *Run) bool {
	for field, wanted := range f.Correlation {
		if !filter.Is(wanted, r.Correlation[signal.Field(field).String()]) {
			return false
		}
	}
	return filter.Is(f.Status, r.Status) && filter.Is(f.Definition, r.Definition) && filter.Is(f.ParentID, r.Parent.RunID) &&
		(f.WaitingFor == "" || r.WaitingFor[f.WaitingFor] > 0) && (f.Person.UserID == "" || f.Person.Owns(r))
}

// Person is whose runs to find: those with the id as it was sent, or with one of the subjects.
type Person struct {
	UserID   string
	Subjects []string
}

// Owns is never true of a run that names nobody.
func (p Person) Owns(r *Run) bool {
	return r.Subject != "" && (r.UserID() == p.UserID || slices.Contains(p.Subjects, r.Subject))
}

// UserID is the correlation field, as it was sent.
func (r *Run) UserID() string { return r.Correlation[signal.UserID.String()] }
