package sqlstore

import (
	"context"
	"iter"
	"time"

	"github.com/mcpd/mcpd/adapters/payload"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/series"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

func (r *recordRow) unpack() (signal.Record, error) {
	return payload.UnpackRecord(r.kind, r.Header, r.body)
}

// ListRecords implements ports.RecordReader.
func (s *Store) ListRecords(ctx context.Context, project tenancy.Project, f filter.Records, paging filter.Paging) (filter.Page[signal.Record], error) {
	return read(ctx, s.db, func(s *session) (filter.Page[signal.Record], error) {
		sc, err := s.scopeOf(project.Name(), f.Text)
		if err != nil {
			return filter.Page[signal.Record]{}, err
		}
		return filter.Sift(paging,
			func(after *filter.Position, limit int) ([]*recordRow, error) {
				q := s.selectRecords(sc, f)
				q.page("r.timestamp", "r.id", after, limit)
				return fetch[recordRow](s, q)
			},
			func(row *recordRow) (signal.Record, filter.Position, bool, error) {
				record, err := row.unpack()
				if err != nil {
					return nil, filter.Position{}, false, err
				}
				return record, filter.RecordPosition(record), f.Admits(record), nil
			})
	})
}

// EachRecord implements ports.RecordReader.
func (s *Store) EachRecord(ctx context.Context, project tenancy.Project, f filter.Records) iter.Seq2[signal.Record, error] {
	rows := filter.InBatches(func(last **recordRow, limit int) ([]*recordRow, error) {
		return read(ctx, s.db, func(s *session) ([]*recordRow, error) {
			sc, err := s.scopeOf(project.Name(), f.Text)
			if err != nil {
				return nil, err
			}
			q := s.selectRecords(sc, f)
			if last != nil {
				at, id := (*last).Timestamp.UnixNano(), (*last).ID
				q.where("r.timestamp >= ?", at)
				q.where("r.timestamp > ? OR r.id > ?", at, id)
			}
			q.OrderExpr("r.timestamp, r.id").Limit(int64(limit))
			return fetch[recordRow](s, q)
		})
	})
	return func(yield func(signal.Record, error) bool) {
		for row, err := range rows {
			var record signal.Record
			if err == nil {
				record, err = row.unpack()
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if f.Admits(record) && !yield(record, nil) {
				return
			}
		}
	}
}

// Labels implements ports.RecordReader. It seeks from each label to the next, so it reads no more rows than it returns.
func (s *Store) Labels(ctx context.Context, project tenancy.Project, kind signal.Kind, limit int) (labels []string, _ error) {
	return read(ctx, s.db, func(s *session) ([]string, error) {
		return column[string](s, `WITH RECURSIVE found (label) AS (
				SELECT min(label) FROM records WHERE project = $1 AND kind = $2
				UNION ALL
				SELECT (SELECT min(r.label) FROM records r WHERE r.project = $1 AND r.kind = $2 AND r.label > found.label) FROM found WHERE label IS NOT NULL
			) SELECT label FROM found WHERE label IS NOT NULL LIMIT $3`, project.Name(), kind, limit)
	})
}

// PrecedingPoint implements ports.RecordReader.
func (s *Store) PrecedingPoint(ctx context.Context, project tenancy.Project, m *signal.Metric, before time.Time) (*signal.Metric, error) {
	return read(ctx, s.db, func(s *session) (*signal.Metric, error) {
		row, err := first[recordRow](s, "SELECT "+recordColumns.String()+
			" FROM records WHERE project = ? AND stream = ? AND timestamp < ? ORDER BY timestamp DESC, id DESC LIMIT 1",
			project.Name(), series.Run(m), filter.Nanos(before))
		if row == nil || err != nil {
			return nil, err
		}
		record, err := row.unpack()
		point, _ := record.(*signal.Metric)
		return point, err
	})
}

func (s *session) selectRecords(sc scope, f filter.Records) selection {
	q := s.selectFrom("records r", recordColumns.of("r"))
	sc.restrict(q, "r")
	q.where("r.kind = ?", f.Kind)
	q.within("r.timestamp", f.Window)
	for field, wanted := range f.Correlation {
		q.whereIs("r."+columnOf(signal.Field(field)), wanted)
	}
	label := "r.label"
	if f.TraceID != "" || f.SpanID != "" || f.Correlation[signal.UserID] != "" {
		label = "+" + label // an id narrows far more than a level does, so its index should lead
	}
	q.whereIs(label, f.Label)
	q.whereIs("r.trace_id", f.TraceID)
	q.whereIs("r.span_id", f.SpanID)
	if f.Text != nil {
		s.whereWords(q, f.Text, func(word string) string {
			return s.amongHits("r.seq", "SELECT w.rowid FROM "+s.rowsWithWord("log_words")+" w", word == sc.lead)
		})
	}
	return q
}
