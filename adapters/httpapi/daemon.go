package httpapi

import (
	"context"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/adaptor"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/spec"
)

func (s *Server) listProjects(r *request) (any, error) {
	names, err := s.Catalog.Projects(r.ctx, r.reach)
	return wire.ProjectList{Items: wire.Each(names, func(name string) wire.Project { return wire.Project{Name: name} })}, err
}

func (s *Server) getCapabilities(r *request) (any, error) {
	c, err := s.Catalog.Capabilities(r.ctx)
	return wire.Capabilities{
		Backend: c.Backend, Version: s.Version, DefaultProject: r.projectName,
		FullTextSearch: true, BackgroundDeletes: c.BackgroundDeletes, PendingDeletes: c.PendingDeletes, Runs: s.Runs.On,
	}, err
}

func (s *Server) health(status string) wire.Health {
	return wire.Health{Status: status, Version: s.Version, Backend: s.Backend, UptimeSeconds: int64(time.Since(s.startedAt) / time.Second)}
}

func (s *Server) getHealth(*request) (any, error) { return s.health("ok"), nil }

// probeTimeout makes a database that hangs look like one that is down.
const probeTimeout = 5 * time.Second

func (s *Server) getReadiness(r *request) (any, error) {
	ctx, cancel := context.WithTimeout(r.ctx, probeTimeout)
	defer cancel()
	err := s.Catalog.Ping(ctx)
	if err == nil && s.Runs.On {
		_, _, err = s.Runs.Store.DueSteps(ctx, time.Now(), 0)
	}
	if err != nil {
		s.Log.Error("the store cannot be reached", zap.Error(fault.Cause(err)))
		r.http.Set(fiber.HeaderRetryAfter, "1")
		r.http.Status(fiber.StatusServiceUnavailable)
		return s.health("unavailable"), nil
	}
	return s.health("ok"), nil
}

func (s *Server) getPrometheusMetrics(r *request) (any, error) {
	r.http.Request().ResetBody() // the adaptor would read any body whole, with no bound
	return nil, adaptor.HTTPHandler(s.Meter)(r.http)
}

func (s *Server) getOpenAPI(r *request) (any, error) { return nil, r.http.Type("json").Send(spec.JSON) }
