package clickhouse

import (
	"context"
	"iter"
	"math"
	"strconv"
	"time"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/series"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

func (q *query) records(c conditions, order string) ([]signal.Record, error) {
	rows, err := all[recordRow](q, "SELECT "+recordColumns.String()+" FROM "+liveRecords+" AND "+c.String()+order)
	records := make([]signal.Record, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		records[i], err = rows[i].unpack()
	}
	return records, err
}

func (q *query) whereRecords(project string, f filter.Records) conditions {
	c := in(project)
	c.add("kind = %s", literal(string(f.Kind)))
	c.within("timestamp", f.Window)
	for field, wanted := range f.Correlation {
		c.is(q, signal.Field(field).String(), wanted)
	}
	c.is(q, "label", f.Label)
	c.is(q, "trace_id", f.TraceID)
	c.is(q, "span_id", f.SpanID)
	if f.Text != nil {
		c.add("%t AND %s", len(f.Text.Words()) > 0, q.hasWords(f.Text.Words()...))
	}
	return c
}

// recordsAfter gets a page, newest first or else oldest first. As in nearFirst, it looks near the position before it looks everywhere.
func (s *Store) recordsAfter(ctx context.Context, project string, f filter.Records, newestFirst bool, after *filter.Position, limit int) ([]signal.Record, error) {
	beyond, short, direction, edgeOfTime := ">", "<=", "", int64(math.MaxInt64)
	if newestFirst {
		beyond, short, direction, edgeOfTime = "<", ">=", " DESC", 0
	}
	from := func(q *query, f filter.Records) conditions {
		c := q.whereRecords(project, f)
		if after != nil {
			c.add("timestamp %s= %d", beyond, after.Key)
		}
		return c
	}
	fetch := func(edge int64) ([]signal.Record, error) {
		q := s.query(ctx)
		c := from(q, f)
		c.add("timestamp %s %d", short, edge)
		if after != nil {
			c.add("timestamp != %d OR id %s %s", after.Key, beyond, q.text(after.ID))
		}
		return q.records(c, " ORDER BY timestamp"+direction+", id"+direction+" LIMIT "+strconv.Itoa(limit))
	}
	if f.TraceID == "" && f.SpanID == "" { // else an index narrows more
		q := s.query(ctx)
		edge, err := one[int64](q, "SELECT timestamp FROM mcpd_records WHERE "+from(q, f).String()+
			" ORDER BY project"+direction+", kind"+direction+", timestamp"+direction+" LIMIT 1 OFFSET "+strconv.Itoa(2*limit))
		if err != nil {
			return nil, err
		}
		if edge != 0 {
			if records, err := fetch(edge); len(records) == limit || err != nil {
				return records, err
			}
		}
	}
	return fetch(edgeOfTime)
}

// ListRecords implements ports.RecordReader.
func (s *Store) ListRecords(ctx context.Context, project tenancy.Project, f filter.Records, paging filter.Paging) (filter.Page[signal.Record], error) {
	return filter.Sift(paging,
		func(after *filter.Position, limit int) ([]signal.Record, error) {
			return s.recordsAfter(ctx, project.Name(), f, true, after, limit)
		},
		func(record signal.Record) (signal.Record, filter.Position, bool, error) {
			return record, filter.RecordPosition(record), f.Admits(record), nil
		})
}

// EachRecord implements ports.RecordReader.
func (s *Store) EachRecord(ctx context.Context, project tenancy.Project, f filter.Records) iter.Seq2[signal.Record, error] {
	candidates := filter.InBatches(func(last *signal.Record, limit int) ([]signal.Record, error) {
		var after *filter.Position
		if last != nil {
			after = new(filter.RecordPosition(*last))
		}
		return s.recordsAfter(ctx, project.Name(), f, false, after, limit)
	})
	return func(yield func(signal.Record, error) bool) {
		for record, err := range candidates {
			if (err != nil || f.Admits(record)) && !yield(record, err) {
				return
			}
		}
	}
}

// Labels implements ports.RecordReader.
func (s *Store) Labels(ctx context.Context, project tenancy.Project, kind signal.Kind, limit int) (labels []string, _ error) {
	q := s.query(ctx)
	c := q.whereRecords(project.Name(), filter.Records{Kind: kind})
	return column[string](q, "SELECT DISTINCT toString(label) AS name FROM "+liveRecords+" AND "+c.String()+" ORDER BY name LIMIT "+strconv.Itoa(limit))
}

// PrecedingPoint implements ports.RecordReader.
func (s *Store) PrecedingPoint(ctx context.Context, project tenancy.Project, m *signal.Metric, before time.Time) (*signal.Metric, error) {
	q := s.query(ctx)
	c := q.whereRecords(project.Name(), filter.Records{Kind: signal.KindMetric})
	c.add("timestamp < %d", filter.Nanos(before))
	c.is(q, "stream", series.Run(m))
	records, err := q.records(c, " ORDER BY timestamp DESC, id DESC LIMIT 1")
	if len(records) == 0 || err != nil {
		return nil, err
	}
	point, _ := records[0].(*signal.Metric)
	return point, nil
}
