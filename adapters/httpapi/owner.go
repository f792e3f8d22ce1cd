package httpapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/scope"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// namedProject is the one that the request asks for, or "".
func (r *request) namedProject() string {
	return cmp.Or(r.text("project"), r.http.Get("X-Mcpd-Project"))
}

// ownedID is the first id in the route's path, or "".
func (r *request) ownedID() string {
	if r.op.Owner == "" || len(r.op.Parameters) == 0 || r.op.Parameters[0].In != "path" {
		return ""
	}
	return r.text(r.op.Parameters[0].Name)
}

// authorizeOwned is for a route with x-owner. Unless its path has an id, its handler goes on to find the project.
func (s *Server) authorizeOwned(r *request) error {
	if r.namedProject() != "" {
		if err := s.enter(r, ""); err != nil {
			return err
		}
	}
	if id := r.ownedID(); id != "" {
		return s.enterOwner(r, id)
	}
	return nil
}

// enter works in the project that a body names, or else in the request's.
func (s *Server) enter(r *request, named string) (err error) {
	if named != "" && cmp.Or(r.text("project"), named) != named {
		return fault.New(fault.Invalid, "the body and the parameter name different projects")
	}
	r.projectName = cmp.Or(named, r.projectName)
	r.project, err = r.caller.Enter(scope.Scope(r.op.Scope), r.projectName)
	return err
}

// enterOwner works in the project that has the thing. A refusal is recorded there too, where its owner will see it.
func (s *Server) enterOwner(r *request, id string) error {
	r.filter = id
	all, err := s.Quality.owners()[r.op.Owner].Owners(r.ctx, tenancy.Everything(), id)
	if err != nil {
		return err
	}
	if r.namedProject() != "" {
		all = slices.DeleteFunc(all, func(p tenancy.Project) bool { return p.Name() != r.projectName })
	}
	reached := slices.DeleteFunc(slices.Clone(all), func(p tenancy.Project) bool { return !r.reach.Covers(p.Name()) })
	switch {
	case len(reached) == 1:
		r.projectName = reached[0].Name()
	case len(reached) == 0:
		if len(all) > 0 {
			r.projectName = all[0].Name()
		}
		return r.missing()
	case !slices.Contains(wire.Each(reached, tenancy.Project.Name), r.projectName): // an import copies ids
		return fault.New(fault.Conflict, "several projects have that id; give the parameter project")
	}
	return s.enter(r, "")
}

func (r *request) missing() error { return r.reach.Missing(strings.ReplaceAll(r.op.Owner, "_", " ")) }

// alsoRead is for what looks into payloads under the write scope.
func (r *request) alsoRead() error {
	_, err := r.caller.Enter(scope.Read, r.projectName)
	return err
}
