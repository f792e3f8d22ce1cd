// Package themes groups a project's aspect notes when someone asks.
package themes

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/theme"
	"github.com/mcpd/mcpd/ports"
)

const (
	pageSize = 2000
	// A grouping of this many notes is kept for a while, unless a note comes or goes.
	worthKeeping = 2000
	// One of this many is kept even while notes come, but never once one has gone.
	worthWaiting = 20_000
	keptFor      = 30 * time.Second
)

// FindThemes groups notes, and gives the themes the ids that they had before.
type FindThemes struct {
	Records    ports.RecordReader
	Traces     ports.TraceReader
	Counter    ports.NoteCounter
	Identities ports.Shelf[theme.Identity]
	Now        func() time.Time

	// One grouping at a time bounds the memory, and spares those who wait the same work. Small ones do not wait for large ones.
	small, large sync.Mutex
	kept         sync.Map // *kept by subject
}

type subject struct{ project, aspect string }

type kept struct {
	theme.Grouping
	notes      int64
	latest, at time.Time
}

// Run returns what the caller must not change.
func (uc *FindThemes) Run(ctx context.Context, project tenancy.Project, aspect string) (none theme.Grouping, _ error) {
	notes, latest, err := uc.Counter.CountNotes(ctx, project, aspect, uc.Now().Add(time.Hour)) // another replica's clock may be ahead
	if err != nil {
		return none, err
	}
	if old, err := uc.recall(ctx, project, aspect, notes, latest); old != nil || err != nil {
		return *cmp.Or(old, &none), err
	}
	turn := &uc.small
	if notes >= worthKeeping {
		turn = &uc.large
	}
	turn.Lock()
	defer turn.Unlock()
	if old, err := uc.recall(ctx, project, aspect, notes, latest); old != nil || err != nil {
		return *cmp.Or(old, &none), err
	}
	uc.kept.Delete(subject{project.Name(), aspect})
	g, err := uc.group(ctx, project, aspect, latest)
	// Only of notes that were counted can a later count tell that one has gone.
	if err == nil && notes >= worthKeeping && (int64(len(g.Notes)) == notes || notes > theme.MostNotes) {
		uc.kept.Store(subject{project.Name(), aspect}, &kept{g, notes, latest, uc.Now()})
	}
	return g, err
}

// recall returns a kept grouping that may still be served, or nil.
func (uc *FindThemes) recall(ctx context.Context, project tenancy.Project, aspect string, notes int64, latest time.Time) (*theme.Grouping, error) {
	entry, _ := uc.kept.Load(subject{project.Name(), aspect})
	old, ok := entry.(*kept)
	if !ok || uc.Now().Sub(old.at) >= keptFor || latest.After(old.latest) && notes < worthWaiting {
		return nil, nil
	}
	if left, _, err := uc.Counter.CountNotes(ctx, project, aspect, old.latest); err != nil || left != old.notes {
		return nil, err
	}
	return &old.Grouping, nil
}

// One returns a theme within its grouping, or fault.NotFound.
func (uc *FindThemes) One(ctx context.Context, project tenancy.Project, id string) (*theme.Theme, theme.Grouping, error) {
	identity, err := uc.Identities.Get(ctx, project, id)
	var g theme.Grouping
	if err == nil {
		g, err = uc.Run(ctx, project, identity.Aspect)
	}
	if at := slices.IndexFunc(g.Themes, func(t *theme.Theme) bool { return t.ID == id }); at >= 0 && err == nil {
		return g.Themes[at], g, nil
	}
	return nil, g, cmp.Or(err, document.Missing(theme.Kind))
}

func (uc *FindThemes) group(ctx context.Context, project tenancy.Project, aspect string, receivedBy time.Time) (none theme.Grouping, _ error) {
	var notes []*theme.Note
	for records, err := range filter.Pages(pageSize, func(paging filter.Paging) (filter.Page[signal.Record], error) {
		return uc.Records.ListRecords(ctx, project, filter.Records{Kind: signal.KindNote, Label: aspect}, paging)
	}) {
		if err == nil {
			notes, err = uc.withTraces(ctx, project, notes, slices.DeleteFunc(records, func(r signal.Record) bool { return r.Base().ReceivedAt.After(receivedBy) }))
		}
		if err != nil {
			return none, err
		}
		if len(notes) >= theme.MostNotes {
			break
		}
	}
	known, err := uc.Identities.All(ctx, project, document.Query{Parent: aspect})
	if err != nil {
		return none, err
	}
	g := theme.Group(aspect, notes)
	changed, gone := g.Identify(project.Name(), known)
	if _, err = uc.Identities.Put(ctx, project, changed...); err == nil && len(gone) > 0 {
		_, err = uc.Identities.Delete(ctx, project, document.Query{IDs: gone})
	}
	return g, err
}

func (uc *FindThemes) withTraces(ctx context.Context, project tenancy.Project, notes []*theme.Note, records []signal.Record) ([]*theme.Note, error) {
	among, byTrace := filter.IDSet{}, map[string][]*theme.Note{}
	for _, record := range records {
		if stored, ok := record.(*signal.Note); ok {
			// Copies let go of the rest of the record.
			note := &theme.Note{ID: strings.Clone(stored.ID), TraceID: strings.Clone(stored.TraceID), Text: strings.Clone(stored.Text), At: stored.Timestamp}
			notes, among[note.TraceID], byTrace[note.TraceID] = append(notes, note), true, append(byTrace[note.TraceID], note)
		}
	}
	page, err := uc.Traces.ListTraces(ctx, project, filter.Traces{Among: &among}, filter.Newest, filter.Paging{Limit: pageSize})
	for _, t := range page.Items {
		for _, note := range byTrace[t.ID] {
			note.Stored, note.Failed, note.Cost = true, t.Failed, t.KnownCost()
		}
	}
	return notes, err
}

// Forget lets go of the groupings that are too old to be used, so that no replica's memory keeps a note that has gone.
func (uc *FindThemes) Forget(context.Context) {
	for key, entry := range uc.kept.Range {
		if old, ok := entry.(*kept); ok && uc.Now().Sub(old.at) >= keptFor {
			uc.kept.CompareAndDelete(key, entry)
		}
	}
}
