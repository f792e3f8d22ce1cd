package clickhouse

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

const tracesAtOnce = 5000

// Sweep implements ports.Sweeper.
func (s *Store) Sweep(ctx context.Context, project tenancy.Project, cutoff time.Time) (erasure.Counts, error) {
	removed, err := s.sweepRecords(ctx, project.Name(), filter.Nanos(cutoff))
	for after := ""; err == nil; {
		q, old := s.query(ctx), append(in(project.Name()), alive)
		old.add("trace_id > %s AND received_at < %d", q.text(after), filter.Nanos(cutoff))
		var traceIDs []string
		traceIDs, err = column[string](q, fmt.Sprintf("SELECT DISTINCT trace_id FROM mcpd_pieces WHERE %v ORDER BY trace_id LIMIT %d", old, tracesAtOnce))
		if len(traceIDs) == 0 || err != nil {
			break
		}
		var counts erasure.Counts
		counts, err = s.expireTraces(ctx, project.Name(), traceIDs, filter.Nanos(cutoff))
		removed, after = removed.Plus(counts), traceIDs[len(traceIDs)-1]
	}
	return removed, err
}

// sweepRecords needs no tombstones, which would slow every read: a record's own row says whether it is old.
func (s *Store) sweepRecords(ctx context.Context, project string, cutoff int64) (removed erasure.Counts, _ error) {
	var ages []string
	for _, kind := range signal.RecordKinds {
		from := "timestamp"
		if erasure.AgesByReceipt(kind) {
			from = "received_at"
		}
		ages = append(ages, fmt.Sprintf("kind = %s AND %s < %d", literal(string(kind)), from, cutoff))
	}
	old := append(in(project), strings.Join(ages, " OR ")).String()
	kinds, err := all[tallyRow](s.query(ctx), "SELECT kind, toInt64(count()) FROM "+liveRecords+" AND "+old+" GROUP BY kind")
	if err != nil {
		return removed, err
	}
	linked, err := column[string](s.query(ctx), fmt.Sprintf("SELECT DISTINCT trace_id FROM mcpd_records WHERE %s AND trace_id IN (SELECT trace_id FROM mcpd_subjects WHERE %v)", old, in(project)))
	if err == nil {
		err = s.deleteNow(ctx, "mcpd_records", old)
	}
	if err != nil {
		return removed, err
	}
	for _, kind := range kinds {
		removed.Add(signal.Kind(kind.key), kind.count)
	}
	if err := s.dropUnusedLinks(ctx, project, linked); err != nil {
		return removed, err
	}
	return removed, s.deleteNow(ctx, "mcpd_record_copies", old)
}

// expireTraces removes those of the traces that have no piece from the cut-off on.
func (s *Store) expireTraces(ctx context.Context, project string, traceIDs []string, cutoff int64) (_ erasure.Counts, err error) {
	q, l := s.query(ctx), &located{project: project, Target: erasure.Target{TraceIDs: map[string]bool{}}}
	l.traces, err = all[traceExtent](q, fmt.Sprintf("SELECT %s FROM mcpd_pieces WHERE %v GROUP BY trace_id HAVING max(received_at) < %d",
		extentColumns, append(in(project), "trace_id IN "+q.texts(traceIDs), alive), cutoff))
	if len(l.traces) == 0 || err != nil {
		return erasure.Counts{}, err
	}
	for _, t := range l.traces {
		l.TraceIDs[t.id] = true
	}
	// What outlives a trace must still lead to its people.
	if err = s.adoptBareRecords(ctx, l); err == nil {
		err = s.linkOutlived(ctx, l)
	}
	if err == nil {
		err = s.remove(ctx, l)
	}
	if err != nil {
		return erasure.Counts{}, err
	}
	return l.counts(), nil
}

// adoptBareRecords gives its trace's id to each record that names only one of the spans.
func (s *Store) adoptBareRecords(ctx context.Context, l *located) error {
	var spanIDs []string
	owners := map[string]string{}
	for _, t := range l.traces {
		for _, spanID := range t.spanIDs {
			owners[spanID], spanIDs = t.id, append(spanIDs, spanID)
		}
	}
	q := s.query(ctx)
	bare, err := q.records(append(in(l.project), "trace_id = ''", "span_id IN "+q.texts(spanIDs)), "")
	if len(bare) == 0 || err != nil {
		return err
	}
	for _, record := range bare {
		record.Base().TraceID = owners[record.Base().SpanID]
	}
	version, err := s.now(ctx)
	if err != nil {
		return err
	}
	return s.putRecords(ctx, packRecords(l.project, bare), version)
}

var linkColumns = columns{"project", "user_id", "trace_id", "row_id"}

func (s *Store) linkOutlived(ctx context.Context, l *located) error {
	q := s.query(ctx)
	found, err := column[string](q, fmt.Sprintf("SELECT DISTINCT trace_id FROM (SELECT trace_id FROM %s AND %v UNION ALL %s) WHERE trace_id IN %s",
		liveRecords, in(l.project), linkedTraces(l.project), q.texts(l.traceIDs())))
	if err != nil {
		return err
	}
	var links [][]any
	outlived := filter.SetOf(found)
	for _, t := range l.traces {
		for i := 0; i < len(t.userIDs) && outlived[t.id]; i++ {
			links = append(links, []any{l.project, t.userIDs[i], t.id, uuid.New()})
		}
	}
	return s.insert(ctx, "mcpd_subjects", linkColumns, links)
}

// ForgetErased implements ports.Sweeper.
func (s *Store) ForgetErased(ctx context.Context, now time.Time) error {
	return s.deleteNow(ctx, "mcpd_erased_traces", fmt.Sprintf("until <= %d", filter.Nanos(now)))
}
