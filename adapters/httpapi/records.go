package httpapi

import (
	"time"

	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/domain/signal"
)

// recordList has the shape of each of the spec's lists of records.
type recordList struct {
	Items []any `json:"items"`
	wire.Paged
}

func (s *Server) listRecords(kind signal.Kind, labelParameter string) handler {
	return func(r *request) (any, error) {
		in := s.read(r)
		f, paging := in.records(kind, labelParameter), in.paging()
		if in.err != nil {
			return nil, in.err
		}
		page, err := s.Records.ListRecords(r.ctx, r.project, f, paging)
		served := newServedTraces()
		items := wire.Each(page.Items, func(record signal.Record) any {
			served.add(record)
			return wire.FromSignal(record)
		})
		r.served = served.list()
		return recordList{Paged: paged(page.Next), Items: items}, err
	}
}

func (s *Server) listMetricNames(r *request) (any, error) {
	names, err := s.Records.Labels(r.ctx, r.project, signal.KindMetric, s.read(r).limit())
	return wire.MetricNames{Items: append([]string{}, names...)}, err
}

func (s *Server) getMetricSeries(r *request) (any, error) {
	in := s.read(r)
	f, step := in.records(signal.KindMetric, "name"), get[time.Duration](r.params, "step")
	if in.err != nil {
		return nil, in.err
	}
	series, err := s.ReadSeries.Run(r.ctx, r.project, f, step, r.text("group_by"))
	return wire.SeriesList{Name: f.Label, StepSeconds: int64(step / time.Second), Items: wire.Each(series, wire.FromSeries)}, err
}
