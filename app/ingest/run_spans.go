package ingest

import (
	"context"

	"github.com/mcpd/mcpd/domain/admission"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// IngestRunSpans implements ports.RunSpanSink. A span of an erased trace is rejected like any other, which is no error.
func (uc *IngestSignals) IngestRunSpans(ctx context.Context, spans []*signal.Span) error {
	now, outcomes, shares := uc.Now().UTC(), &outcomes{counts: map[countKey]int{}}, map[tenancy.Project]*share{}
	for i, span := range spans {
		project, err := tenancy.Everything().Enter(span.Project)
		if err == nil {
			err = uc.complete(span, project, now, false)
		}
		if err != nil {
			outcomes.reject(placed{span, i}, err)
			continue
		}
		if shares[project] == nil {
			shares[project] = &share{project: project, policy: admission.Policy{SampleRate: 1}}
		}
		shares[project].signals = append(shares[project].signals, placed{span, i})
	}
	for _, share := range shares {
		if err := uc.store(ctx, share, false, outcomes); err != nil {
			return err
		}
	}
	for key, n := range outcomes.counts {
		uc.Meter.CountSignals(key.kind, key.outcome, n)
	}
	return nil
}
