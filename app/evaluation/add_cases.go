package evaluation

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mcpd/mcpd/domain/dataset"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/tenancy"
)

var errEmptied = errors.New("an erasure has emptied the case with this id, so it cannot be filled again; leave it out, or delete it first")

// AddCases redacts cases and stores all of them, or none. Each replaces the one with its id.
type AddCases struct{ Library }

// Run returns the cases as they were stored, and how many of them took the place of another.
func (uc AddCases) Run(ctx context.Context, project tenancy.Project, datasetID string, drafts []dataset.Draft) (_ []dataset.Item, replaced int, err error) {
	items, now := make([]dataset.Item, len(drafts)), uc.Now().UTC()
	named, given := map[string]int{}, []string{}
	for i, draft := range drafts {
		if earlier, taken := named[draft.ID]; taken {
			return nil, 0, at(draft.Place, fmt.Errorf("it has the same id as %s", drafts[earlier].Place))
		} else if draft.ID == "" {
			draft.ID = uc.NewID()
		} else {
			named[draft.ID], given = i, append(given, dataset.ItemID(datasetID, draft.ID))
		}
		// A nanosecond apart, they keep the order of their file.
		if items[i], err = draft.Item(uc.Redactor, datasetID, now.Add(time.Duration(i))); err != nil {
			return nil, 0, at(draft.Place, err)
		}
	}
	existing, err := uc.Items.All(ctx, project, document.Query{IDs: given})
	if err != nil {
		return nil, 0, err
	}
	for _, old := range existing {
		i := named[old.ID]
		// An editor left open, or an older file, would bring the text back with no link by which to erase it.
		if old.IsErased() && !items[i].IsErased() {
			return nil, 0, at(drafts[i].Place, errEmptied)
		}
		items[i] = items[i].Replacing(old)
	}
	return items, len(existing), putOrEmpty(ctx, uc.Items, project, items)
}

// One is Run for a single case.
func (uc AddCases) One(ctx context.Context, project tenancy.Project, datasetID string, draft dataset.Draft) (dataset.Item, error) {
	draft.Place = "the case"
	items, _, err := uc.Run(ctx, project, datasetID, []dataset.Draft{draft})
	if err != nil {
		return dataset.Item{}, err
	}
	return items[0], nil
}

// Replace is One for a case that must be there already.
func (uc AddCases) Replace(ctx context.Context, project tenancy.Project, datasetID string, draft dataset.Draft) (dataset.Item, error) {
	if old, err := uc.Items.Get(ctx, project, dataset.ItemID(datasetID, draft.ID)); err != nil {
		return old, err
	}
	draft.SourceTraceID = ""
	return uc.One(ctx, project, datasetID, draft)
}
