package query

import (
	"context"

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
	byID := make(map[string]trace.Preview, len(traces))
	for served, err := range uc.Traces.OpenTraces(ctx, project, traces) {
		if err != nil {
			return nil, err
		}
		byID[served.ID] = trace.PreviewOf(served.Spans)
	}
	previews := make([]trace.Preview, len(traces))
	for i, t := range traces {
		previews[i] = byID[t.ID]
	}
	return previews, nil
}
