package runstore

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/workflow"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func (s *simulation) check() {
	s.keep(s.Spans())
	spans := 0
	for _, r := range s.roots {
		switch stored := s.Get(r.id).Run; {
		case r.cancelled:
			fx.Equal(s.t, "status", stored.Status, run.Cancelled)
		case r.failures != nil:
			if fx.Equal(s.t, "status", stored.Status, run.Failed); stored.Error != nil {
				s.checkFailure(r, stored)
			}
		default:
			fx.Equal(s.t, "status", stored.Status, run.Succeeded)
			fx.Equal(s.t, "output", canonical(json.RawMessage(stored.Output.JSON)), canonical(r.output))
		}
		spans += s.checkFamily(r, r.id, "")
	}
	fx.Equal(s.t, "spans", len(s.spans), spans)
	fx.Equal(s.t, "the next timer", s.Pass(0), time.Time{})
	fx.Equal(s.t, "tasks left", len(s.Do(s.NewClaim(1)).Grants), 0)
}

func (s *simulation) checkFailure(r *root, stored *run.Run) {
	passing := s.healing && (stored.Error.Code == run.TaskFailed || stored.Error.Code == run.ChildFailed)
	if !passing && !slices.Contains(r.failures, failure{stored.Error.Step, stored.Error.Code}) {
		s.t.Fatalf("the run failed with %+v, want one of %v: %s", stored.Error, r.failures, canonical(s.definitions))
	}
}

// checkFamily holds each step of a run and its children to the model, and returns how many spans they must have.
func (s *simulation) checkFamily(r *root, id, path string) (spans int) {
	detail, successes := s.Get(id), map[string]int{}
	if got := detail.Run; !got.Status.Ended() || got.Busy != 0 || got.WaitingFor != nil || s.spans[got.SpanID()] == nil {
		s.t.Errorf("the run %q is left as %+v, or has no span", path, got)
	}
	for _, e := range s.Events(id, 1000) {
		if e.Type == run.StepSucceeded {
			successes[e.Step]++
		}
	}
	for _, step := range detail.Steps {
		name := path + "/" + step.Key
		want, possible := r.outputs[name]
		fx.Equal(s.t, name+" has ended", step.Status.Ended(), true)
		if step.Status == run.Succeeded {
			fx.Equal(s.t, name+" can succeed", possible, true)
			fx.Equal(s.t, "the output of "+name, canonical(json.RawMessage(step.Output.JSON)), canonical(want))
			successes[step.Key]--
		}
		fx.Equal(s.t, "the further results of "+name, successes[step.Key], 0)
		if step.Kind == workflow.Task && step.Phase == "" {
			fx.Equal(s.t, name+" succeeded", step.Status == run.Succeeded, s.accepted[id+":"+step.Key])
		}
		if step.Kind == workflow.Sleep && step.Status == run.Succeeded && step.EndedAt.Sub(step.AttemptAt) < nap {
			s.t.Errorf("%s slept from %v to %v", name, step.AttemptAt, step.EndedAt)
		}
		for attempt := *step; attempt.Attempt > 0; attempt.Attempt-- {
			fx.Equal(s.t, "an attempt of "+name+" has its span", s.spans[attempt.SpanID()] != nil, true)
		}
		if spans += step.Attempt; step.ChildID != "" {
			spans += s.checkFamily(r, step.ChildID, name)
		}
	}
	return spans + 1
}
