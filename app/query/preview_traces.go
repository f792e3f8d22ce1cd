package query

import (
	"context"
	"errors"

	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
	"github.com/mcpd/mcpd/ports"
)

// PreviewTraces reads the start of traces' questions and answers. They are
// never stored apart, so that a list of traces holds no payload unless it is asked to.
type PreviewTraces struct {
	Traces ports.TraceReader
}

// Run returns a preview for each trace; an empty one for a trace that has just been removed.
func (uc PreviewTraces) Run(ctx context.Context, project tenancy.Project, traces []*trace.Trace) ([]trace.Preview, error) {
	previews := make([]trace.Preview, len(traces))
	for i, t := range traces {
		_, spans, err := uc.Traces.GetTrace(ctx, project, t.ID)
		if err != nil && !errors.Is(err, trace.ErrNotFound) {
			return nil, err
		}
		previews[i] = trace.PreviewOf(spans)
	}
	return previews, nil
}
