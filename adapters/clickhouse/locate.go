package clickhouse

import (
	"context"
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
)

// located is the rows of a target. Counting, exporting and removing all start from it, so they cannot disagree.
type located struct {
	erasure.Target
	project string
	traces  []*traceExtent
	records []*recordKey
}

// traceExtent is what a trace's live pieces cover.
type traceExtent struct {
	id               string
	pieces           []uuid.UUID
	spanIDs, userIDs []string
}

const extentColumns = "trace_id, groupArray(row_id), groupUniqArrayArray(span_ids), groupUniqArrayArray(user_ids)"

func (e *traceExtent) fields() []any { return []any{&e.id, &e.pieces, &e.spanIDs, &e.userIDs} }

type recordKey struct {
	rowID         uuid.UUID
	kind, traceID string
	current       bool // else a copy that was replaced, which goes without being counted
}

func (r *recordKey) fields() []any { return []any{&r.rowID, &r.kind, &r.traceID, &r.current} }

// people leaves out the empty id, which every anonymous row has.
func people(identifiers []string) []string {
	return slices.DeleteFunc(slices.Clone(identifiers), func(id string) bool { return id == "" })
}

func (s *Store) locateSubject(ctx context.Context, project string, identifiers []string) (*located, error) {
	q := s.query(ctx)
	ids, scope := q.list(people(identifiers)), append(in(project), alive).String()
	traceIDs, err := column[string](q, "SELECT trace_id FROM mcpd_pieces WHERE "+scope+" AND hasAny(user_ids, "+ids+
		") UNION DISTINCT SELECT trace_id FROM mcpd_subjects WHERE "+scope+" AND has("+ids+", user_id)")
	if err != nil {
		return nil, err
	}
	return s.locate(ctx, project, identifiers, traceIDs)
}

// locate finds the rows of the given traces, and the records that name the given people.
func (s *Store) locate(ctx context.Context, project string, identifiers, traceIDs []string) (_ *located, err error) {
	l := &located{project: project, Target: erasure.Target{Identifiers: identifiers, TraceIDs: filter.SetOf(traceIDs), SpanIDs: map[string]bool{}}}
	q := s.query(ctx)
	l.traces, err = all[traceExtent](q, "SELECT "+extentColumns+" FROM mcpd_pieces WHERE "+
		append(in(project), "trace_id IN "+q.texts(traceIDs), alive).String()+" GROUP BY trace_id ORDER BY trace_id")
	if err != nil {
		return nil, err
	}
	for _, t := range l.traces {
		for _, spanID := range t.spanIDs {
			l.SpanIDs[spanID] = true
		}
	}
	q = s.query(ctx)
	covered := l.coveredRecords(q).String()
	l.records, err = all[recordKey](q, "SELECT row_id, kind, trace_id, toBool(row_id IN (SELECT row_id FROM "+liveRecords+" AND "+covered+
		")) FROM mcpd_records WHERE "+alive+" AND "+covered)
	return l, err
}

// coveredRecords restates erasure.Target.Covers.
func (l *located) coveredRecords(q *query) conditions {
	c := in(l.project)
	c.add("trace_id IN %s OR trace_id = '' AND span_id IN %s OR user_id IN %[3]s OR author_id IN %[3]s",
		q.texts(l.traceIDs()), q.texts(slices.Collect(maps.Keys(l.SpanIDs))), q.texts(people(l.Identifiers)))
	return c
}

func (l *located) traceIDs() []string { return slices.Sorted(maps.Keys(l.TraceIDs)) }

func (l *located) counts() (counts erasure.Counts) {
	for _, t := range l.traces {
		counts.Traces++
		counts.Spans += int64(len(t.spanIDs))
	}
	for _, r := range l.records {
		if r.current {
			counts.Count(signal.Kind(r.kind))
		}
	}
	return counts
}

type tallyRow struct {
	key   string
	count int64
}

func (r *tallyRow) fields() []any { return []any{&r.key, &r.count} }

func (s *Store) finding(ctx context.Context, l *located) (erasure.Finding, error) {
	finding := erasure.Finding{Counts: l.counts(), TraceIDs: l.traceIDs(), Unattributed: map[string]int64{}}
	if len(l.traces) == 0 {
		return finding, nil
	}
	q := s.query(ctx)
	sessions, err := column[string](q, "SELECT DISTINCT "+conversation+" AS session FROM "+liveTraces+" WHERE "+
		append(in(l.project), "live", "session != ''", "trace_id IN "+q.texts(finding.TraceIDs)).String())
	if len(sessions) == 0 || err != nil {
		return finding, err
	}
	var labels []string
	for _, session := range sessions {
		labels = append(labels, label(signal.SessionID, session), label(signal.ThreadID, session))
	}
	q = s.query(ctx)
	nameless := append(in(l.project), "live", "hasAny(labels, "+q.list(labels)+")", "session IN "+q.texts(sessions), "user_id = ''", "empty(former_user_ids)",
		"trace_id NOT IN (SELECT trace_id FROM mcpd_subjects WHERE "+append(in(l.project), alive).String()+")")
	rows, err := all[tallyRow](q, "SELECT "+conversation+" AS session, toInt64(count()) FROM "+liveTraces+" WHERE "+nameless.String()+" GROUP BY session")
	for _, row := range rows {
		finding.Unattributed[row.key] = row.count
	}
	return finding, err
}
