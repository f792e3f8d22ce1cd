package memory

import (
	"context"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/series"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

var everything = filter.Paging{Limit: math.MaxInt}

func (s *Store) records(in tenancy.Project, f filter.Records, paging filter.Paging) filter.Page[signal.Record] {
	p, leave := s.enter(in)
	defer leave()
	var records []signal.Record
	for _, record := range p.records {
		if f.Admits(record) {
			records = append(records, record)
		}
	}
	return pageOf(records, paging, filter.RecordPosition)
}

// ListRecords implements ports.RecordReader.
func (s *Store) ListRecords(_ context.Context, in tenancy.Project, f filter.Records, paging filter.Paging) (filter.Page[signal.Record], error) {
	return s.records(in, f, paging), nil
}

// EachRecord implements ports.RecordReader.
func (s *Store) EachRecord(_ context.Context, in tenancy.Project, f filter.Records) iter.Seq2[signal.Record, error] {
	return func(yield func(signal.Record, error) bool) {
		for _, record := range slices.Backward(s.records(in, f, everything).Items) {
			if !yield(record, nil) {
				return
			}
		}
	}
}

// Labels implements ports.RecordReader.
func (s *Store) Labels(_ context.Context, project tenancy.Project, kind signal.Kind, limit int) (labels []string, _ error) {
	for _, record := range s.records(project, filter.Records{Kind: kind}, everything).Items {
		labels = append(labels, record.Label())
	}
	slices.Sort(labels)
	labels = slices.Compact(labels)
	return labels[:min(limit, len(labels))], nil
}

// PrecedingPoint implements ports.RecordReader.
func (s *Store) PrecedingPoint(_ context.Context, in tenancy.Project, m *signal.Metric, before time.Time) (*signal.Metric, error) {
	for _, record := range s.records(in, filter.Records{Kind: signal.KindMetric, Window: filter.Window{To: before}}, everything).Items {
		if point, ok := record.(*signal.Metric); ok && point.Cumulative && point.StartedAt.Equal(m.StartedAt) && series.Stream(point) == series.Stream(m) {
			return point, nil
		}
	}
	return nil, nil
}
