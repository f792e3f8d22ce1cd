package query

import (
	"context"
	"time"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/series"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

// ReadSeries reads one metric by step.
type ReadSeries struct {
	Records ports.RecordReader
}

// Run reads the points that pass the filter, whose Label is the metric's name.
func (uc ReadSeries) Run(ctx context.Context, project tenancy.Project, f filter.Records, step time.Duration, groupBy string) ([]series.Series, error) {
	builder := series.Builder{From: f.From, Step: step, GroupBy: groupBy, Preceding: func(m *signal.Metric) (*signal.Metric, error) {
		return uc.Records.PrecedingPoint(ctx, project, m, f.From)
	}}
	for record, err := range uc.Records.EachRecord(ctx, project, f) {
		if point, ok := record.(*signal.Metric); ok {
			err = builder.Add(point)
		}
		if err != nil {
			return nil, err
		}
	}
	return builder.Series(), nil
}
