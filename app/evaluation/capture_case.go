package evaluation

import (
	"context"

	"github.com/mcpd/mcpd/domain/dataset"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// CaptureCase makes a case of a stored trace.
type CaptureCase struct{ Library }

// Run takes a source in which the caller may read.
func (uc CaptureCase) Run(ctx context.Context, project tenancy.Project, datasetID string, source tenancy.Project, c dataset.Capture) (dataset.Item, error) {
	_, spans, err := uc.Traces.GetTrace(ctx, source, c.TraceID)
	if err != nil {
		return dataset.Item{}, err
	}
	draft, err := c.Draft(source.Name(), spans)
	if err != nil {
		return dataset.Item{}, err
	}
	if source == project {
		draft.SourceProject = ""
	}
	return AddCases(uc).One(ctx, project, datasetID, draft)
}
