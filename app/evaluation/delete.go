package evaluation

import (
	"context"

	"github.com/mcpd/mcpd/domain/dataset"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

// Delete removes things with all that belongs to them, and counts both. The thing itself goes last, so that a repeat can finish.
type Delete struct{ Library }

// Dataset removes a dataset, its cases and its experiments.
func (uc Delete) Dataset(ctx context.Context, project tenancy.Project, id string) (deleted int64, _ error) {
	for e, err := range uc.Experiments.Each(ctx, project, document.Query{Parent: id}) {
		var n int64
		if err == nil {
			n, err = uc.Experiment(ctx, project, e.ID)
		}
		if deleted += n; err != nil {
			return deleted, err
		}
	}
	n, err := deleteWith(ctx, project, uc.Datasets, id, uc.Items)
	return deleted + n, err
}

// Experiment removes an experiment and its results.
func (uc Delete) Experiment(ctx context.Context, project tenancy.Project, id string) (int64, error) {
	return deleteWith(ctx, project, uc.Experiments, id, uc.Results)
}

// Item removes a case.
func (uc Delete) Item(ctx context.Context, project tenancy.Project, datasetID, id string) (int64, error) {
	n, err := uc.Items.Delete(ctx, project, only(dataset.ItemID(datasetID, id)))
	if n == 0 && err == nil {
		err = document.Missing(dataset.ItemKind)
	}
	return n, err
}

// Rule removes a scoring rule.
func (uc Delete) Rule(ctx context.Context, project tenancy.Project, id string) (int64, error) {
	if _, err := uc.Progress.Delete(ctx, project, only(id)); err != nil {
		return 0, err
	}
	return uc.Rules.Delete(ctx, project, only(id))
}

func deleteWith[P, C document.Storable](ctx context.Context, project tenancy.Project, parents ports.Shelf[P], id string, children ports.Shelf[C]) (int64, error) {
	owned, err := children.Delete(ctx, project, document.Query{Parent: id})
	if err != nil {
		return 0, err
	}
	n, err := parents.Delete(ctx, project, only(id))
	return owned + n, err
}
