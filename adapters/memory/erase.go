package memory

import (
	"context"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

func (p *project) target(identifiers []string, traceIDs ...string) erasure.Target {
	for traceID, named := range p.subjects {
		if slices.ContainsFunc(identifiers, func(id string) bool { return named[id] }) {
			traceIDs = append(traceIDs, traceID)
		}
	}
	target := erasure.Target{Identifiers: identifiers, TraceIDs: map[string]bool{}, SpanIDs: map[string]bool{}}
	for _, traceID := range traceIDs {
		target.TraceIDs[traceID] = true
		for spanID := range p.spans[traceID] {
			target.SpanIDs[spanID] = true
		}
	}
	return target
}

func (p *project) find(target erasure.Target) (finding erasure.Finding, signals []signal.Signal) {
	finding = erasure.Finding{TraceIDs: slices.Sorted(maps.Keys(target.TraceIDs)), Unattributed: map[string]int64{}}
	traces, sessions := p.traces(filter.Traces{}), map[string]bool{}
	for _, w := range traces {
		if target.TraceIDs[w.ID] {
			finding.Traces++
			sessions[w.Conversation()] = w.Conversation() != ""
			for _, span := range w.spans {
				signals = append(signals, span)
			}
		}
	}
	for _, w := range traces {
		if sessions[w.Conversation()] && len(p.subjects[w.ID]) == 0 {
			finding.Unattributed[w.Conversation()]++
		}
	}
	for _, record := range p.records {
		if target.Covers(record) {
			signals = append(signals, record)
		}
	}
	for _, s := range signals {
		finding.Count(s.Kind())
	}
	return finding, signals
}

func (p *project) remove(ctx context.Context, target erasure.Target, before ports.BeforeRemoval) (erasure.Finding, error) {
	finding, _ := p.find(target)
	if err := before(context.WithValue(ctx, removing{}, p), target); err != nil {
		return erasure.Finding{}, err
	}
	maps.DeleteFunc(p.spans, func(traceID string, _ map[string]*signal.Span) bool { return target.TraceIDs[traceID] })
	touched := maps.Clone(target.TraceIDs)
	for key, record := range p.records {
		if target.Covers(record) {
			touched[record.Base().TraceID] = true
			delete(p.records, key)
		}
	}
	p.dropUnusedLinks(touched)
	return finding, nil
}

// dropUnusedLinks spares traces that the removal did not touch: an import restores links before their records.
func (p *project) dropUnusedLinks(touched map[string]bool) {
	for _, record := range p.records {
		delete(touched, record.Base().TraceID)
	}
	for _, d := range p.documents {
		delete(touched, d.Traces[0])
		delete(touched, d.Traces[1])
	}
	maps.DeleteFunc(p.subjects, func(traceID string, _ map[string]bool) bool { return p.spans[traceID] == nil && touched[traceID] })
}

// FindSubject implements ports.SubjectFinder.
func (s *Store) FindSubject(_ context.Context, in tenancy.Project, identifiers []string) (erasure.Finding, error) {
	p, leave := s.enter(in)
	defer leave()
	finding, _ := p.find(p.target(identifiers))
	return finding, nil
}

// SubjectSignals implements ports.SubjectFinder.
func (s *Store) SubjectSignals(_ context.Context, in tenancy.Project, identifiers []string) iter.Seq2[signal.Signal, error] {
	p, leave := s.enter(in)
	defer leave()
	_, signals := p.find(p.target(identifiers))
	return sequence(signals)
}

func sequence[T any](items []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		_ = slices.ContainsFunc(items, func(item T) bool { return !yield(item, nil) })
	}
}

// Census implements ports.SubjectFinder.
func (s *Store) Census(_ context.Context, in tenancy.Project, hashed bool) (erasure.Census, error) {
	p, leave := s.enter(in)
	defer leave()
	census := erasure.Census{Forms: slices.Sorted(maps.Keys(p.forms))}
	row := func(ids ...string) {
		ids = slices.DeleteFunc(ids, func(id string) bool { return id == "" })
		census.Attributed = census.Attributed || len(ids) > 0
		if slices.ContainsFunc(ids, func(id string) bool { return redaction.IsDigest(id) != hashed }) {
			census.OtherForm++
		}
	}
	for _, w := range p.traces(filter.Traces{}) {
		row(w.Correlation[signal.UserID])
		for _, held := range w.held {
			row(held.Correlation[signal.UserID])
		}
	}
	for _, record := range p.records {
		var author string
		if feedback, ok := record.(*signal.Feedback); ok {
			author = feedback.AuthorID
		}
		row(record.Base().Correlation[signal.UserID], author)
	}
	for traceID, named := range p.subjects {
		onlyLinked := maps.Clone(named)
		for _, span := range p.spans[traceID] {
			delete(onlyLinked, span.Correlation[signal.UserID])
		}
		for user := range onlyLinked {
			row(user)
		}
	}
	return census, nil
}

// EraseSubject implements ports.Remover.
func (s *Store) EraseSubject(
	ctx context.Context, in tenancy.Project, identifiers []string, refuseUntil time.Time, before ports.BeforeRemoval,
) (erasure.Finding, error) {
	p, leave := s.enter(in)
	defer leave()
	target := p.target(identifiers)
	finding, err := p.remove(ctx, target, before)
	if err != nil {
		return finding, err
	}
	for _, anchor := range target.Anchors() {
		p.refuse(anchor, refuseUntil)
	}
	return finding, nil
}

func (p *project) refuse(anchor string, until time.Time) {
	if until.After(p.erased[anchor]) {
		put(&p.erased, anchor, until.UTC())
	}
}

// DeleteTrace implements ports.Remover.
func (s *Store) DeleteTrace(ctx context.Context, in tenancy.Project, traceID string, before ports.BeforeRemoval) (erasure.Counts, error) {
	p, leave := s.enter(in)
	defer leave()
	finding, err := p.remove(ctx, p.target(nil, traceID), before)
	return finding.Counts, err
}

// Scrub implements ports.Remover.
func (s *Store) Scrub(context.Context) (erasure.Scrubbed, error) {
	return erasure.Scrubbed{Complete: true, Note: "This store has no files."}, nil
}
