package memory

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// removing is the key under which a BeforeRemoval's context holds the project that is locked already.
type removing struct{}

func (s *Store) join(ctx context.Context, in tenancy.Project) (p *project, leave func()) {
	if p, ok := ctx.Value(removing{}).(*project); ok {
		return p, func() {}
	}
	return s.enter(in)
}

func documentID(k document.Key) string { return string(k.Kind) + " " + k.ID }

// PutDocuments implements ports.DocumentWriter.
func (s *Store) PutDocuments(ctx context.Context, in tenancy.Project, documents []document.Document) (refused map[string]bool, _ error) {
	p, leave := s.join(ctx, in)
	defer leave()
	for _, traceID := range document.LinksOf(documents) {
		if _, erased := p.erased[traceID]; erased {
			put(&refused, traceID, true)
		}
	}
	var replaced []document.Document
	for _, d := range documents {
		if put(&s.projects, p.name, p); !d.LinksToAny(refused) {
			replaced = append(replaced, p.documents[documentID(d.Key)])
			put(&p.documents, documentID(d.Key), d)
		}
	}
	p.unlink(replaced)
	return refused, nil
}

func (p *project) unlink(gone []document.Document) {
	p.dropUnusedLinks(filter.SetOf(document.LinksOf(gone)))
}

// AddDocument implements ports.DocumentWriter.
func (s *Store) AddDocument(ctx context.Context, in tenancy.Project, d document.Document) (bool, error) {
	p, leave := s.join(ctx, in)
	defer leave()
	_, taken := p.documents[documentID(d.Key)]
	if put(&s.projects, p.name, p); !taken {
		put(&p.documents, documentID(d.Key), d)
	}
	return !taken, nil
}

func (p *project) admitted(q document.Query) []document.Document {
	return slices.DeleteFunc(slices.Collect(maps.Values(p.documents)), func(d document.Document) bool { return !q.Admits(d.Key) })
}

// DeleteDocuments implements ports.DocumentWriter.
func (s *Store) DeleteDocuments(ctx context.Context, in tenancy.Project, q document.Query) (int64, error) {
	p, leave := s.join(ctx, in)
	defer leave()
	gone := p.admitted(q)
	for _, d := range gone {
		delete(p.documents, documentID(d.Key))
	}
	p.unlink(gone)
	return int64(len(gone)), nil
}

// ListDocuments implements ports.DocumentReader.
func (s *Store) ListDocuments(ctx context.Context, in tenancy.Project, q document.Query, paging filter.Paging) (filter.Page[document.Document], error) {
	p, leave := s.join(ctx, in)
	defer leave()
	return pageOf(p.admitted(q), paging, func(d document.Document) filter.Position { return q.Position(d.Key) }), nil
}

// CountDocuments implements ports.DocumentReader.
func (s *Store) CountDocuments(ctx context.Context, in tenancy.Project, q document.Query) (map[string]int64, error) {
	p, leave := s.join(ctx, in)
	defer leave()
	counts := map[string]int64{}
	for _, d := range p.admitted(q) {
		counts[d.Parent]++
	}
	return counts, nil
}

// DocumentOwners implements ports.DocumentReader.
func (s *Store) DocumentOwners(_ context.Context, reach tenancy.Reach, kind document.Kind, id string) ([]string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	q := document.Query{Kind: kind}
	if id != "" {
		q.IDs = []string{id}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.projects)), func(name string) bool {
		return !reach.Covers(name) || len(s.projects[name].admitted(q)) == 0
	}), nil
}

// CountNotes implements ports.NoteCounter.
func (s *Store) CountNotes(_ context.Context, in tenancy.Project, aspect string, receivedBy time.Time) (n int64, latest time.Time, _ error) {
	for _, note := range s.records(in, filter.Records{Kind: signal.KindNote, Label: aspect}, everything).Items {
		if at := note.Base().ReceivedAt; !at.After(receivedBy) {
			if n++; at.After(latest) {
				latest = at
			}
		}
	}
	return n, latest, nil
}
