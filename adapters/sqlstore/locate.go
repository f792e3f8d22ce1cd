package sqlstore

import (
	"maps"
	"slices"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/signal"
)

// tracesOfSubject selects the ids of the traces that have ever named a person, some twice. It takes the project and the person twice.
const tracesOfSubject = `
	SELECT id FROM traces WHERE project = ? AND user_id = ?
	UNION ALL
	SELECT named.id FROM subjects CROSS JOIN traces named USING (project, trace_id) WHERE project = ? AND subjects.user_id = ?`

// bareRecords is the records that name one of a trace's spans but no trace. It takes the project and the trace's row id.
const bareRecords = `project = ? AND trace_id IS NULL AND span_id IS NOT NULL AND span_id IN (SELECT span_id FROM spans WHERE trace = ?)`

// located is the rows of a target. Counting, exporting and removing all start from it, so they cannot disagree.
type located struct {
	erasure.Target
	project string
	traces  []*traceRow
	records map[int64]*recordKey // by seq
}

type recordKey struct {
	seq     int64
	kind    signal.Kind
	traceID string
}

const recordKeyColumns = "seq, kind, trace_id"

func (r *recordKey) fields() []any { return []any{&r.seq, &r.kind, (*optional)(&r.traceID)} }

// locate finds the rows of the given traces and people.
func (s *session) locate(project string, identifiers []string, traceIDs ...string) (*located, error) {
	l := &located{
		Target:  erasure.Target{Identifiers: identifiers, TraceIDs: map[string]bool{}, SpanIDs: map[string]bool{}},
		project: project, records: map[int64]*recordKey{},
	}
	for _, id := range identifiers {
		// For a plain UNION, SQLite would walk all the project's traces in the order of their ids.
		theirs, err := column[string](s, `SELECT trace_id FROM traces WHERE project = ?1 AND user_id = ?2
			UNION ALL SELECT trace_id FROM subjects WHERE project = ?1 AND user_id = ?2`, project, id)
		if err == nil {
			err = l.addRecords(s, "records_by_user", "project = ? AND user_id = ?", id)
		}
		if err == nil {
			err = l.addRecords(s, "records_by_author", "project = ? AND author_id = ?", id)
		}
		if err != nil {
			return nil, err
		}
		traceIDs = append(traceIDs, theirs...)
	}
	for _, traceID := range slices.Compact(slices.Sorted(slices.Values(traceIDs))) {
		if err := l.addTrace(s, traceID); err != nil {
			return nil, err
		}
	}
	return l, nil
}

func (l *located) addTrace(s *session, traceID string) error {
	l.TraceIDs[traceID] = true
	if err := l.addRecords(s, "records_by_trace", "project = ? AND trace_id = ?", traceID); err != nil {
		return err
	}
	row, err := first[traceRow](s, selectTrace, l.project, traceID)
	if row == nil || err != nil {
		return err // with no row, the trace has expired and only its records are left
	}
	l.traces = append(l.traces, row)
	spanIDs, err := column[string](s, "SELECT span_id FROM spans WHERE trace = ?", row.id)
	if err != nil {
		return err
	}
	for _, spanID := range spanIDs {
		l.SpanIDs[spanID] = true
	}
	return l.addRecords(s, "records_by_bare_span", bareRecords, row.id)
}

func (l *located) addRecords(s *session, index, condition string, value any) error {
	keys, err := all[recordKey](s, "SELECT "+recordKeyColumns+" FROM records INDEXED BY "+index+" WHERE "+condition, l.project, value)
	for _, key := range keys {
		l.records[key.seq] = key
	}
	return err
}

func (l *located) counts() (counts erasure.Counts) {
	for _, row := range l.traces {
		counts.Traces++
		counts.Spans += row.SpanCount
	}
	for _, key := range l.records {
		counts.Count(key.kind)
	}
	return counts
}

func (l *located) finding(s *session) (erasure.Finding, error) {
	finding := erasure.Finding{Counts: l.counts(), TraceIDs: slices.Sorted(maps.Keys(l.TraceIDs)), Unattributed: map[string]int64{}}
	asked := map[string]bool{"": true}
	for _, row := range l.traces {
		session := row.Conversation()
		if asked[session] {
			continue
		}
		asked[session] = true
		nameless, err := first[single[int64]](s, `SELECT count(*) FROM traces t INDEXED BY traces_by_conversation
			WHERE project = ? AND conversation = ? AND user_id IS NULL
			AND NOT EXISTS (SELECT 1 FROM subjects WHERE project = t.project AND trace_id = t.trace_id)`, l.project, session)
		if err != nil {
			return finding, err
		}
		if nameless.value > 0 {
			finding.Unattributed[session] = nameless.value
		}
	}
	return finding, nil
}
