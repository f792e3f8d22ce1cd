package httpapi

import (
	"cmp"

	"github.com/gofiber/fiber/v2"

	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/app/alerts"
	"github.com/mcpd/mcpd/domain/alert"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/value"
)

// Monitors and objectives share these handlers. An operation's x-owner says which of the two it is about.

func (s *Server) withAlert(handle func(*request, alerts.Owned) (any, error)) handler {
	return func(r *request) (any, error) {
		a, err := s.Quality.Alerts.Get(r.ctx, r.project, r.ownedID())
		if err != nil {
			return nil, err
		}
		if a.Type() != r.op.Owner {
			return nil, r.missing()
		}
		return handle(r, a)
	}
}

func (s *Server) showAlert(r *request, a alerts.Owned) (any, error) {
	last, err := s.Quality.Alerts.LastNotice(r.ctx, a)
	shared, now := wire.FromAlert(a.Project.Name(), a.Alert, last), s.Quality.Now()
	if a.Monitor != nil {
		v, valueErr := s.Quality.Gauge.Value(r.ctx, a, now)
		return wire.FromMonitor(shared, a.Monitor, v), cmp.Or(err, valueErr)
	}
	period, periodErr := s.Quality.Gauge.Period(r.ctx, a, now)
	rates, ratesErr := s.Quality.Gauge.BurnRates(r.ctx, a, now)
	return wire.FromObjective(shared, a.Objective, period, rates), cmp.Or(err, periodErr, ratesErr)
}

func (s *Server) listAlerts(r *request) (any, error) {
	if r.namedProject() != "" {
		r.reach = tenancy.Only(r.projectName)
	}
	all, err := s.Quality.Alerts.All(r.ctx, r.reach)
	list := recordList{Items: []any{}}
	for _, a := range all {
		if a.Type() == r.op.Owner && err == nil {
			var shown any
			shown, err = s.showAlert(r, a)
			list.Items = append(list.Items, shown)
		}
	}
	return list, err
}

func (s *Server) readAlert(r *request) (alert.Draft, error) {
	draft, err := readBody(s, r, func(v value.Value) (alert.Draft, error) { return wire.ReadAlert(r.op.Owner, v) })
	if err == nil && r.ownedID() == "" {
		err = s.enter(r, draft.Project)
	} else if err == nil && cmp.Or(draft.Project, r.projectName) != r.projectName {
		err = fault.New(fault.Invalid, "it cannot move to another project")
	}
	if f, _ := filter.ParseSaved(draft.Filter); err == nil && f.Text != nil {
		err = r.alsoRead()
	}
	return draft, err
}

func (s *Server) createAlert(r *request) (any, error) {
	draft, err := s.readAlert(r)
	if err != nil {
		return nil, err
	}
	a, err := s.Quality.Alerts.Create(r.ctx, r.project, draft)
	if err != nil {
		return nil, err
	}
	r.http.Status(fiber.StatusCreated)
	return s.showAlert(r, a)
}

func (s *Server) replaceAlert(r *request, old alerts.Owned) (any, error) {
	draft, err := s.readAlert(r)
	if err != nil {
		return nil, err
	}
	a, err := s.Quality.Alerts.Replace(r.ctx, old, draft)
	if err != nil {
		return nil, err
	}
	return s.showAlert(r, a)
}

func (s *Server) deleteAlert(r *request, a alerts.Owned) (any, error) {
	deleted, err := s.Quality.Alerts.Delete(r.untimed(), a)
	return wire.Removed{Deleted: deleted}, err
}

func (s *Server) listNotices(r *request, a alerts.Owned) (any, error) {
	page, err := pageOf(r, s.Quality.Alerts.Notices, a.ID)
	return wire.NoticeList{Items: wire.Each(page.Items, wire.FromNotice), Paged: paged(page.Next)}, err
}
