package memory

import (
	"context"
	"slices"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// EraseSubject implements ports.SubjectEraser.
func (s *Store) EraseSubject(_ context.Context, in tenancy.Project, identifiers []string) (erasure.Counts, error) {
	p, leave := s.enter(in)
	defer leave()
	counts := erasure.NewCounts()
	for traceID, named := range p.subjects {
		if slices.ContainsFunc(identifiers, func(id string) bool { return named[id] }) {
			p.removeTrace(traceID, &counts)
		}
	}
	p.removeRecords(&counts, func(r signal.Record) bool {
		feedback, isFeedback := r.(*signal.Feedback)
		return slices.Contains(identifiers, r.Base().Correlation[signal.UserID]) || isFeedback && slices.Contains(identifiers, feedback.AuthorID)
	})
	return counts, nil
}

func (p *project) removeTrace(traceID string, counts *erasure.Counts) {
	spans := p.spans[traceID]
	counts.Traces++
	counts.Signals[signal.KindSpan] += int64(len(spans))
	p.removeRecords(counts, func(r signal.Record) bool {
		return r.Base().TraceID == traceID || r.Base().TraceID == "" && spans[r.Base().SpanID] != nil
	})
	delete(p.spans, traceID)
	delete(p.subjects, traceID)
}

func (p *project) removeRecords(counts *erasure.Counts, doomed func(signal.Record) bool) {
	for key, record := range p.records {
		if doomed(record) {
			counts.Signals[key.kind]++
			delete(p.records, key)
		}
	}
}
