// Package query holds the reads that have a rule of their own. The others call their port directly.
package query

import (
	"context"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
	"github.com/mcpd/mcpd/ports"
)

// OpenTrace reads a trace with its spans and scores.
type OpenTrace struct {
	Traces  ports.TraceReader
	Records ports.RecordReader
}

// Opened is a whole trace.
type Opened struct {
	Trace  *trace.Trace
	Spans  []*signal.Span
	Scores []*signal.Score // oldest first
}

// Run gives trace.ErrNotFound for a trace with no span in the project.
func (uc OpenTrace) Run(ctx context.Context, project tenancy.Project, traceID string) (opened Opened, err error) {
	if opened.Trace, opened.Spans, err = uc.Traces.GetTrace(ctx, project, traceID); err != nil {
		return Opened{}, err
	}
	for record, err := range uc.Records.EachRecord(ctx, project, filter.Records{Kind: signal.KindScore, TraceID: traceID}) {
		if err != nil {
			return Opened{}, err
		}
		if score, ok := record.(*signal.Score); ok {
			opened.Scores = append(opened.Scores, score)
		}
	}
	return opened, nil
}
