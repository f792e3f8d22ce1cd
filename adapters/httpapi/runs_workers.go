package httpapi

import (
	"context"
	"time"

	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/app/runs"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/scope"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/value"
)

func (s *Server) claimSteps(r *request) (any, error) {
	document, err := s.runBody(r)
	if err != nil {
		return nil, err
	}
	claim, project, wait, err := wire.ReadClaim(document)
	if err != nil {
		return nil, err
	}
	if claim.Reach = r.reach; project != "" {
		if _, err := r.caller.Enter(scope.Worker, project); err != nil {
			return nil, err
		}
		claim.Reach = tenancy.Only(project)
	}
	ctx, cancel := context.WithTimeout(r.untimed(), wait+readTimeout)
	defer cancel()

	var patience runs.Patience
	stopWaiting := func() {}
	defer func() { stopWaiting() }()
	if wait > 0 {
		patience = func() (over <-chan struct{}) {
			over, stopWaiting = r.whileWanted(wait)
			return over
		}
	}
	grants, err := s.Runs.Claim.Run(ctx, claim, patience)
	return wire.Leases{Leases: wire.Each(grants, wire.FromGrant)}, err
}

// whileWanted returns a channel that is closed after a time, or sooner if the client hangs up or the
// server begins to stop. The handler must call stop before it returns.
func (r *request) whileWanted(longest time.Duration) (over <-chan struct{}, stop func()) {
	wanted, end := context.WithTimeout(r.untimed(), longest)
	stopWatching, stopping := watchForHangUp(r.http.Context().Conn(), end), r.http.Context().Done()
	go func() {
		select {
		case <-stopping:
			end()
		case <-wanted.Done():
		}
	}()
	return wanted.Done(), stopWatching
}

func (s *Server) heartbeat(starting bool) handler {
	return func(r *request) (any, error) {
		outcome, err := s.Runs.Engine.Apply(r.ctx, r.reach, run.Heartbeat{LeaseID: r.text("lease_id"), Starting: starting})
		return wire.LeaseState{Cancelled: outcome.Hold.Cancelled, ExpiresAt: outcome.Hold.Until}, err
	}
}

func (s *Server) answerLease(read func(leaseID string, document value.Value) (run.Command, error)) handler {
	return func(r *request) (any, error) {
		document, err := s.runBody(r)
		if err != nil {
			return nil, err
		}
		command, err := read(r.text("lease_id"), document)
		if err == nil {
			_, err = s.Runs.Engine.Apply(r.ctx, r.reach, command)
		}
		return wire.LeaseReceipt{Accepted: true}, err
	}
}
