package evaluation

import (
	"context"

	"github.com/mcpd/mcpd/domain/dataset"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// CreateDataset makes a dataset, unless the project has one of that name.
type CreateDataset struct{ Library }

// Run takes a name and a description.
func (uc CreateDataset) Run(ctx context.Context, project tenancy.Project, wanted dataset.Dataset) (_ dataset.Dataset, created bool, _ error) {
	wanted, err := wanted.Restored(uc.Redactor)
	if err != nil {
		return wanted, false, err
	}
	for existing, err := range uc.Datasets.Each(ctx, project, document.Query{}) {
		if err != nil || existing.Name == wanted.Name {
			return existing, false, err
		}
	}
	// Callers that race work out the same id, and so get the same dataset.
	wanted.ID, wanted.CreatedAt = document.DerivedID(string(dataset.Kind), project.Name(), wanted.Name), uc.Now().UTC()
	if created, err = uc.Datasets.Add(ctx, project, wanted); created || err != nil {
		return wanted, created, err
	}
	wanted, err = uc.Datasets.Get(ctx, project, wanted.ID)
	return wanted, false, err
}
