package evaluation

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/domain/dataset"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/experiment"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

// EraseCases implements ports.CaseEraser.
type EraseCases struct{ Library }

func linkedTo(traceIDs []string) document.Query {
	return document.Query{Traces: append([]string{}, traceIDs...), Rising: true}
}

func (uc EraseCases) find(ctx context.Context, project tenancy.Project, traceIDs []string) (c erasure.Cases, items []dataset.Item, results []experiment.Result, err error) {
	if items, err = uc.Items.All(ctx, project, linkedTo(traceIDs)); err == nil {
		results, err = uc.Results.All(ctx, project, linkedTo(traceIDs))
	}
	c = erasure.Cases{Items: map[string]string{}, Results: map[string]bool{}}
	for _, result := range results {
		c.Results[result.Key().ID] = true
	}
	if err != nil || len(items) == 0 {
		return c, items, results, err
	}
	datasets, err := uc.Datasets.All(ctx, project, document.Query{})
	names := map[string]string{}
	for _, d := range datasets {
		names[d.ID] = d.Name
	}
	for _, item := range items {
		c.Items[item.Key().ID] = cmp.Or(names[item.DatasetID], item.DatasetID)
	}
	return c, items, results, err
}

// FindCases implements ports.CaseEraser.
func (uc EraseCases) FindCases(ctx context.Context, project tenancy.Project, traceIDs []string) (erasure.Cases, error) {
	found, _, results, err := uc.find(ctx, project, traceIDs)
	if err != nil {
		return found, err
	}
	theirs, replays := filter.SetOf(traceIDs), map[string]bool{}
	for _, result := range results {
		if result.TraceID != "" && !theirs[result.TraceID] {
			replays[result.TraceID] = true
		}
	}
	stored, err := uc.listed(ctx, project, slices.Collect(maps.Keys(replays)))
	for _, t := range stored {
		if t.Correlation[signal.UserID] != "" {
			delete(replays, t.ID)
		}
	}
	// One that is not stored counts too: it may yet arrive, or have left a case behind.
	found.Replays = slices.Sorted(maps.Keys(replays))
	return found, err
}

// EmptyCases implements ports.CaseEraser.
func (uc EraseCases) EmptyCases(ctx context.Context, project tenancy.Project, traceIDs []string) (erasure.Cases, error) {
	found, items, results, err := uc.find(ctx, project, traceIDs)
	if err == nil {
		err = putEmptied(ctx, uc.Results, project, results)
	}
	if err == nil {
		err = putEmptied(ctx, uc.Items, project, items)
	}
	return found, err
}

func putEmptied[T erasable[T]](ctx context.Context, shelf ports.Shelf[T], project tenancy.Project, things []T) error {
	for i, thing := range things {
		things[i] = thing.Emptied()
	}
	_, err := shelf.Put(ctx, project, things...)
	return err
}
