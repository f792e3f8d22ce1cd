package memory

import (
	"context"
	"iter"
	"maps"
	"time"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// Sweep implements ports.Sweeper.
func (s *Store) Sweep(_ context.Context, in tenancy.Project, cutoff time.Time) (counts erasure.Counts, _ error) {
	p, leave := s.enter(in)
	defer leave()
	touched := map[string]bool{}
	for key, record := range p.records {
		if erasure.AgesFrom(record).Before(cutoff) {
			touched[record.Base().TraceID] = true
			counts.Count(key.kind)
			delete(p.records, key)
		}
	}
	for _, w := range p.traces(filter.Traces{}) {
		if !w.ReceivedAt.Before(cutoff) {
			continue
		}
		touched[w.ID] = true
		counts.Traces++
		counts.Spans += w.SpanCount
		for _, record := range p.records {
			if c := record.Base(); c.TraceID == "" && p.spans[w.ID][c.SpanID] != nil {
				c.TraceID = w.ID
			}
		}
		delete(p.spans, w.ID)
	}
	p.dropUnusedLinks(touched)
	return counts, nil
}

// ForgetErased implements ports.Sweeper.
func (s *Store) ForgetErased(_ context.Context, now time.Time) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.projects {
		maps.DeleteFunc(p.erased, func(_ string, until time.Time) bool { return !until.After(now) })
	}
	return nil
}

// Marks implements ports.Ledger.
func (s *Store) Marks(_ context.Context, in tenancy.Project) iter.Seq2[erasure.Mark, error] {
	p, leave := s.enter(in)
	defer leave()
	var marks []erasure.Mark
	for form := range p.forms {
		marks = append(marks, erasure.Mark{Kind: erasure.KeyMark, Form: form})
	}
	for traceID, named := range p.subjects {
		for user := range named {
			marks = append(marks, erasure.Mark{Kind: erasure.LinkMark, UserID: user, TraceID: traceID})
		}
	}
	for anchor, until := range p.erased {
		marks = append(marks, erasure.Mark{Kind: erasure.ErasedMark, Anchor: anchor, Until: until})
	}
	return sequence(marks)
}

// RestoreMarks implements ports.Ledger.
func (s *Store) RestoreMarks(_ context.Context, in tenancy.Project, marks []erasure.Mark) error {
	p, leave := s.enter(in)
	defer leave()
	for _, m := range marks {
		put(&s.projects, p.name, p)
		switch m.Kind {
		case erasure.KeyMark:
			put(&p.forms, m.Form, true)
		case erasure.LinkMark:
			named := p.subjects[m.TraceID]
			put(&named, m.UserID, true)
			p.subjects[m.TraceID] = named
		case erasure.ErasedMark:
			p.refuse(m.Anchor, m.Until)
		}
	}
	return nil
}
