package runstore

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/ports"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// Simulation runs random workflows on a fake clock, with workers that fail, stall, answer twice and answer late, and with
// cancellations, retries and restarts at any point. Each run must end as its definition implies. newStore makes an empty
// store, and returns a function that opens it, closing it first if it is open.
func Simulation(t *testing.T, seeds int, newStore func(*testing.T) (reopen func() ports.RunStore)) {
	fx.Seeds(t, seeds, func(t *testing.T, dice fx.Dice) {
		reopen := newStore(t)
		s := &simulation{
			Client: NewClient(t, reopen()), author: &author{Dice: dice, healing: dice.OneIn(3), refusals: map[string]int{}},
			reopen: reopen, refused: map[string]int{}, accepted: map[string]bool{}, spans: map[string]*signal.Span{},
		}
		s.begin()
		for turns := 0; !s.settled(); turns++ {
			if turns == 20_000 {
				t.Fatalf("the runs do not end: %s", canonical(s.definitions))
			}
			for range 10 {
				s.turn()
			}
		}
		for len(s.held) > 0 {
			s.answer()
		}
		if s.check(); t.Failed() {
			t.Log(canonical(s.definitions))
		}
	})
}

type simulation struct {
	*Client
	*author
	reopen func() ports.RunStore

	roots    []*root
	held     []run.Grant
	refused  map[string]int  // by idempotency key, the failures that were accepted
	accepted map[string]bool // by idempotency key, whether a result was
	spans    map[string]*signal.Span
}

// root is a run that the simulation started, with what the model expects of it.
type root struct {
	id string
	result
	outputs            object
	doomed             bool // it is to be cancelled
	cancelled, retried bool
}

func (s *simulation) begin() {
	name, model := s.workflow(0)
	for _, definition := range s.definitions {
		s.Register(canonical(definition))
	}
	for input := range 4 {
		r := &root{id: s.Start(name, fmt.Sprint(input)), outputs: object{}, doomed: input == 3}
		r.result = model("", input, r.outputs)
		s.roots = append(s.roots, r)
	}
}

func (s *simulation) turn() {
	switch n := s.IntN(200); {
	case n < 60:
		s.held = append(s.held, s.Do(s.NewClaim(1+s.IntN(3))).Grants...)
	case n < 160 && len(s.held) > 0:
		s.answer()
	case n < 165:
		s.Now = s.Now.Add(time.Duration(s.Int64N(int64(Lease)))) // the timers have not noticed yet
	case n < 180:
		if next := s.Pass(0); !next.IsZero() && (len(s.held) == 0 || s.OneIn(6)) {
			s.Pass(next.Sub(s.Now))
		}
	case n < 192:
		s.signal()
	case n < 195:
		s.cancel()
	case n < 199:
		s.deliver()
	default:
		s.Store = s.reopen()
	}
}

// answer gives a poisoned result wherever none may be recorded.
func (s *simulation) answer() {
	i := s.IntN(len(s.held))
	g := s.held[i]
	if s.OneIn(10) && g.Task != hangingTask {
		if outcome, err := s.Try(run.Heartbeat{LeaseID: g.LeaseID()}); err == nil && !outcome.Hold.Cancelled {
			s.held[i].Until = outcome.Hold.Until
		}
		return
	}
	s.held = slices.Delete(s.held, i, i+1)
	key, poison := g.IdempotencyKey(), run.Complete{LeaseID: g.LeaseID(), Output: value.String("poison")}
	switch {
	case !s.Now.Before(g.Until):
		s.Refuses(fault.Conflict, poison)
	case g.Task == hangingTask || s.OneIn(10): // the worker dies
	case s.refused[key] < s.refusals[g.Task]:
		fail := run.Fail{LeaseID: g.LeaseID(), Message: "no luck", Retryable: s.refusals[g.Task] != forever || s.OneIn(2)}
		if s.takes(g, fail) {
			s.refused[key]++
			s.Do(fail)
			s.Refuses(fault.Conflict, poison)
		}
	case s.takes(g, run.Complete{LeaseID: g.LeaseID(), Output: value.String(workOn(g.Task, json.RawMessage(Text(g.Input))))}):
		fx.Equal(s.t, key+" had a result before", s.accepted[key], false)
		if s.accepted[key] = true; s.OneIn(3) {
			s.Do(poison)
		}
	}
}

// takes sends an answer within its lease, which only a cancellation of the step may refuse.
func (s *simulation) takes(g run.Grant, answer run.Command) bool {
	_, err := s.Try(answer)
	if fault.Is(err, fault.Conflict) && slices.ContainsFunc(s.Events(g.RunID, 1000), func(e run.Event) bool {
		return e.Type == run.StepCancelled && e.Step == g.Key && e.Attempt == g.Attempt
	}) {
		return false
	}
	fx.NoError(s.t, err)
	return true
}

// signal sends what is awaited, twice under one key, and now and then something early.
func (s *simulation) signal() {
	for _, r := range slices.Concat(s.List(run.Filter{Status: run.Running}, 1000), s.List(run.Filter{Status: run.Waiting}, 1000)) {
		for _, name := range s.signals {
			if r.WaitingFor[name] == 0 && !s.OneIn(50) {
				continue
			}
			key := s.name("key")
			if _, err := s.Try(run.Signal{RunID: r.ID, Name: name, Payload: value.String("sent " + name), IdempotencyKey: key}); fault.Is(err, fault.Conflict) {
				fx.Equal(s.t, "a run that refuses a signal has ended", s.Get(r.ID).Run.Status.Ended(), true)
				continue
			}
			s.Do(run.Signal{RunID: r.ID, Name: name, Payload: value.String("poison"), IdempotencyKey: key})
		}
	}
}

func (s *simulation) cancel() {
	for _, r := range s.roots {
		if status := s.Get(r.id).Run.Status; r.doomed && (status == run.Cancelled || !status.Ended()) {
			s.Do(run.Cancel{RunID: r.id})
			r.cancelled = true
		}
	}
}

// deliver sometimes crashes between storing the spans and taking them from the outbox.
func (s *simulation) deliver() {
	crash := fx.Pick(s.Dice, nil, errors.New("crash"))
	_, err := s.Store.DrainOutbox(s.t.Context(), func(spans []*signal.Span) error {
		s.keep(spans)
		return crash
	})
	if !errors.Is(err, crash) {
		fx.NoError(s.t, err)
	}
}

func (s *simulation) keep(spans []*signal.Span) {
	for _, span := range spans {
		if earlier := s.spans[span.SpanID]; earlier != nil && span.Type == signal.WorkflowStep {
			fx.Equal(s.t, "an attempt's span, delivered again", span, earlier)
		}
		s.spans[span.SpanID] = span
	}
}

// settled retries failed runs: until they succeed if they can, else once, which must change nothing.
func (s *simulation) settled() bool {
	settled := true
	for _, r := range s.roots {
		stored := s.Get(r.id).Run
		if stored.Status == run.Failed && stored.Error.Compensated {
			s.Refuses(fault.Conflict, run.Retry{RunID: r.id})
		} else if stored.Status == run.Failed && (s.healing || !r.retried) {
			s.checkFailure(r, stored)
			stored, r.retried = s.Do(run.Retry{RunID: r.id}).Run, true
		}
		settled = settled && stored.Status.Ended()
	}
	return settled
}
