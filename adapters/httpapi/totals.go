package httpapi

import (
	"cmp"
	"time"

	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/filter"
)

func (s *Server) listSessions(r *request) (any, error) {
	page, err := s.groups(r, analytics.BySession)
	return wire.SessionList{Items: wire.Each(page.Items, wire.FromSession), Paged: paged(page.Next)}, err
}

func (s *Server) listUsers(r *request) (any, error) {
	page, err := s.groups(r, analytics.ByUser)
	return wire.UserList{Items: wire.Each(page.Items, wire.FromUser), Paged: paged(page.Next)}, err
}

func (s *Server) groups(r *request, by analytics.Grouping) (filter.Page[*analytics.Group], error) {
	in := s.read(r)
	f, paging := in.traces(), in.paging()
	if in.err != nil {
		return filter.Page[*analytics.Group]{}, in.err
	}
	return s.Totals.ListGroups(r.ctx, r.project, by, f, paging)
}

func (s *Server) getAnalytics(r *request) (any, error) {
	in := s.read(r)
	f := in.traces()
	if in.err != nil {
		return nil, in.err
	}
	step := cmp.Or(get[time.Duration](r.params, "step"), defaultStep(f.Window))
	chart, err := s.Totals.Chart(r.ctx, r.project, analytics.Query{Filter: f, Step: step, GroupBy: r.text("group_by")})
	if err != nil {
		return nil, err
	}
	return wire.FromChart(chart, in.limit()), nil
}

func defaultStep(w filter.Window) time.Duration {
	const day = 24 * time.Hour
	if cmp.Or(w.To, time.Now()).Sub(w.From).Truncate(time.Hour) <= 7*day {
		return time.Hour
	}
	return day
}
