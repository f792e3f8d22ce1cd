// Package memory is the in-memory fake of the stores, for tests. It works every
// answer out afresh from the signals, and passes the same contract suite as the real ones.
package memory

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

// Store implements the signal ports. Its zero value is empty and ready.
type Store struct {
	mu       sync.Mutex
	projects map[string]*project
}

type project struct {
	name     string
	spans    map[string]map[string]*signal.Span // by trace and span
	records  map[recordKey]signal.Record
	subjects map[string]map[string]bool // by trace: everyone whom it has named
	erased   erasure.Refusals
	forms    map[string]bool

	documents map[string]document.Document // by kind and id
}

type recordKey struct {
	kind signal.Kind
	id   string
}

// enter locks the store and returns a project, which is empty if nothing was written to it.
func (s *Store) enter(in tenancy.Project) (p *project, leave func()) {
	s.mu.Lock()
	if p = s.projects[in.Name()]; p == nil {
		p = &project{
			name: in.Name(), spans: map[string]map[string]*signal.Span{},
			records: map[recordKey]signal.Record{}, subjects: map[string]map[string]bool{},
		}
	}
	return p, s.mu.Unlock
}

// Write implements ports.SignalWriter.
func (s *Store) Write(_ context.Context, in tenancy.Project, batch redaction.Batch) (map[string]bool, error) {
	p, leave := s.enter(in)
	defer leave()
	if batch.Len() > 0 {
		put(&s.projects, p.name, p)
	}
	refused := p.erased.Of(batch)
	for _, form := range batch.Forms() {
		put(&p.forms, form, true)
	}
	batch = batch.Without(refused)
	for _, span := range batch.Spans() {
		spans, subjects := p.spans[span.TraceID], p.subjects[span.TraceID]
		put(&spans, span.SpanID, new(*span))
		if user := span.Correlation[signal.UserID]; user != "" {
			put(&subjects, user, true)
		}
		p.spans[span.TraceID], p.subjects[span.TraceID] = spans, subjects
	}
	for _, record := range batch.Records() {
		record.Base().Project = p.name
		p.records[recordKey{record.Kind(), record.Head().ID}] = record
	}
	return refused, nil
}

func put[M ~map[string]V, V any](m *M, key string, v V) {
	if *m == nil {
		*m = M{}
	}
	(*m)[key] = v
}

// Projects implements ports.Catalog.
func (s *Store) Projects(_ context.Context, reach tenancy.Reach) ([]string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.projects)), func(name string) bool { return !reach.Covers(name) }), nil
}

// Capabilities implements ports.Catalog.
func (s *Store) Capabilities(context.Context) (ports.Capabilities, error) {
	return ports.Capabilities{Backend: "memory"}, nil
}

// Ping implements ports.Catalog.
func (s *Store) Ping(context.Context) error { return nil }
