package gateway

import (
	"context"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/confirmation"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/tool"
	"github.com/mcpd/mcpd/domain/value"
)

func (s *server) ask(q policy.Question) policy.Decision {
	var matches policy.Matches
	q.System = s.System
	s.policies.Match(q, &matches)
	for _, o := range s.overrides {
		o.set.Match(q, &matches)
	}
	return matches.Decide(q.Action)
}

// mayCall decides listing and calling alike. s is nil for an unknown system.
func (s *server) mayCall(user identity.User, name string, now time.Time) policy.Decision {
	switch {
	case s == nil || s.Tools[name] == nil:
		return policy.Decision{Reason: policy.UnknownTool}
	case s.IsKilled(name):
		return policy.Decision{Reason: policy.KillSwitch}
	case !s.IsOpen() || s.Tools[name].State() != tool.Approved:
		return policy.Decision{Reason: policy.NotApproved}
	}
	return s.ask(policy.Question{User: user, Now: now, Action: policy.Call, Tool: name, Risk: s.Tools[name].Risk})
}

// mayPass decides on the arguments of a tool that the user may call.
func (s *server) mayPass(user identity.User, name string, arguments value.Object, now time.Time) policy.Decision {
	switch {
	case s.Tools[name].Pinned.Misspelt(arguments) != "":
		return policy.Decision{Reason: policy.Misspelt}
	case !s.Scopes.Admits(name, arguments, user.Groups):
		return policy.Decision{Reason: policy.OutOfScope}
	}
	return s.ask(policy.Question{User: user, Now: now, Action: policy.Arguments, Tool: name, Risk: s.Tools[name].Risk, Arguments: arguments})
}

func (s *server) mayRead(user identity.User, now time.Time) policy.Decision {
	switch {
	case s == nil:
		return policy.Decision{Reason: policy.UnknownTool}
	case s.IsKilled(""):
		return policy.Decision{Reason: policy.KillSwitch}
	case !s.IsOpen():
		return policy.Decision{Reason: policy.NotApproved}
	}
	return s.ask(policy.Question{User: user, Now: now, Action: policy.Read})
}

func (s *server) mayUse(user identity.User, now time.Time) bool {
	return s != nil && (s.mayRead(user, now).Allows() || slices.ContainsFunc(s.names, func(name string) bool { return s.mayCall(user, name, now).Allows() }))
}

// Trial is a call to decide without making it.
type Trial struct {
	User      identity.User
	Tool      string       // prefixed
	Arguments value.Object // nil to leave them unchecked
	Policies  *string      // in place of the approved ones
}

// Explain gives the true reason for which a call would pass or not.
func (g *Gateway) Explain(ctx context.Context, trial Trial) (policy.Decision, error) {
	state, err := g.current(ctx)
	if err != nil {
		return policy.Decision{}, err
	}
	system, name := policy.Split(trial.Tool)
	s := state.servers[system]
	if trial.Policies != nil {
		set, err := g.Compiler.Compile(*trial.Policies, "")
		if err != nil {
			return policy.Decision{}, err
		}
		if s != nil {
			s = &server{Server: s.Clone(), policies: set, overrides: s.overrides}
			s.Approved, s.Pending = true, nil
		}
	}
	if !slices.Contains(g.AllowedClients, trial.User.Client) {
		return policy.Decision{Reason: policy.ClientNotAllowed}, nil
	}
	decision := s.mayCall(trial.User, name, g.Now())
	if decision.Allows() && trial.Arguments != nil {
		_, arguments := confirmation.TakeCode(trial.Arguments)
		if passed := s.mayPass(trial.User, name, arguments, g.Now()); !passed.Allows() {
			return passed, nil
		}
	}
	return decision, nil
}
