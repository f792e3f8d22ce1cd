// Package ingest holds the use case that takes signals in, and the limits on it.
package ingest

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/mcpd/mcpd/domain/admission"
	"github.com/mcpd/mcpd/domain/pricing"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/scope"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

// IngestSignals admits, prices, redacts and stores signals. One bad signal never costs another.
type IngestSignals struct {
	Store    ports.SignalWriter
	Forward  ports.Forwarder // nil when nothing is forwarded
	Meter    ports.IngestMeter
	Redactor *redaction.Redactor
	Prices   *pricing.Table
	Policy   func(project string) admission.Policy
	Now      func() time.Time
	NewID    func() string

	limiter limiter
}

// Request is one sender's signals. They are normalized and redacted in place.
type Request struct {
	Caller  scope.Caller
	Project string // of the signals that name none
	Signals []signal.Signal
	// Restore is an administrator's move of signals that were admitted once already. They all go to
	// Project, keep their ReceivedAt, and are not sampled, limited or forwarded.
	Restore bool
	// Whole is for the daemon's own records, which are neither sampled nor limited.
	Whole bool
}

var errErased = errors.New("its trace was erased, and late signals of it are refused for 24 hours")

// share is the part of a request that goes to one project.
type share struct {
	project tenancy.Project
	policy  admission.Policy
	signals []placed
}

// placed is a signal with its index among the request's signals of its kind.
type placed struct {
	signal.Signal
	index int
}

// Run returns once what it accepted is durable. After an error, the whole request can be sent again.
func (uc *IngestSignals) Run(ctx context.Context, request Request) (Result, error) {
	now, outcomes := uc.Now().UTC(), &outcomes{counts: map[countKey]int{}}
	shares, err := uc.admit(request, now, outcomes)
	if err == nil {
		err = uc.limiter.admit(shares, now)
	}
	if err != nil {
		return Result{}, err
	}
	for _, share := range shares {
		if err := uc.store(ctx, share, request.Restore, outcomes); err != nil {
			return Result{}, err
		}
	}
	for key, n := range outcomes.counts {
		uc.Meter.CountSignals(key.kind, key.outcome, n)
	}
	return outcomes.Result, nil
}

// admit checks each signal and its project, and sorts those that pass by project.
func (uc *IngestSignals) admit(request Request, now time.Time, outcomes *outcomes) (map[string]*share, error) {
	shares, indexes := map[string]*share{}, map[signal.Kind]int{}
	var refusal error
	for _, s := range request.Signals {
		next := placed{s, indexes[s.Kind()]}
		indexes[s.Kind()]++
		needed, named := scopeOf(s.Kind()), s.Base().Project
		if request.Restore {
			needed, named = scope.Admin, ""
		}
		project, err := request.Caller.Enter(needed, cmp.Or(named, request.Project))
		if err != nil && named == "" && needed != scope.Write {
			refusal = err
		}
		if err == nil {
			err = uc.complete(s, project, now, request.Restore)
		}
		if err != nil {
			outcomes.reject(next, err)
			continue
		}
		if shares[project.Name()] == nil {
			shares[project.Name()] = &share{project: project, policy: admission.Policy{SampleRate: 1}}
			if !request.Restore && !request.Whole {
				shares[project.Name()].policy = uc.Policy(project.Name())
			}
		}
		shares[project.Name()].signals = append(shares[project.Name()].signals, next)
	}
	if len(shares) == 0 && refusal != nil {
		return nil, refusal // the request's own project is at fault, which a sender should not miss
	}
	return shares, nil
}

func scopeOf(kind signal.Kind) scope.Scope {
	if kind == signal.KindSpan || kind == signal.KindLog || kind == signal.KindMetric {
		return scope.Ingest
	}
	return scope.Write
}

func (uc *IngestSignals) complete(s signal.Signal, project tenancy.Project, now time.Time, restore bool) error {
	c := s.Base()
	if c.Project = project.Name(); !restore || c.ReceivedAt.Unix() <= 0 || c.ReceivedAt.After(now) {
		c.ReceivedAt = now
	}
	if record, ok := s.(signal.Record); ok && record.Head().ID == "" {
		record.Head().ID = uc.NewID()
	}
	return s.Normalize()
}

func (uc *IngestSignals) store(ctx context.Context, share *share, restore bool, outcomes *outcomes) error {
	kept, signals := share.signals[:0], make([]signal.Signal, 0, len(share.signals))
	for _, s := range share.signals {
		followsTrace := s.Kind() == signal.KindSpan || s.Kind() == signal.KindLog && s.Base().TraceID != ""
		if followsTrace && !share.policy.Keeps(s.Base().TraceID) {
			outcomes.sampleOut(s)
			continue
		}
		if span, ok := s.Signal.(*signal.Span); ok {
			uc.Prices.Price(span)
		}
		kept, signals = append(kept, s), append(signals, s.Signal)
	}
	batch := uc.Redactor.Batch(signals)
	refused, err := uc.Store.Write(ctx, share.project, batch)
	if err != nil {
		return err
	}
	for _, s := range kept {
		if refused[s.Base().Anchor()] {
			outcomes.reject(s, errErased)
		} else {
			outcomes.accept(s)
		}
	}
	if uc.Forward != nil && !restore {
		uc.Forward.Forward(share.project, batch.Without(refused))
	}
	return nil
}
