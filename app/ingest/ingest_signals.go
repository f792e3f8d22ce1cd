// Package ingest holds the use case that takes signals in, and the limits on it.
package ingest

import (
	"cmp"
	"context"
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
}

// share is the part of a request that goes to one project.
type share struct {
	project tenancy.Project
	policy  admission.Policy
	signals []signal.Signal
}

// Run returns once what it accepted is durable. After an error, the whole request can be sent again.
func (uc *IngestSignals) Run(ctx context.Context, request Request) (Result, error) {
	var result Result
	now, shares := uc.Now().UTC(), map[string]*share{}
	places, counts := map[signal.Kind]int{}, tally{}
	var refusal error
	for _, s := range request.Signals {
		place := places[s.Kind()]
		places[s.Kind()]++
		project, err := request.Caller.Enter(scopeOf(s.Kind()), cmp.Or(s.Base().Project, request.Project))
		if err != nil && s.Base().Project == "" && scopeOf(s.Kind()) == scope.Ingest {
			refusal = err
		}
		if err == nil {
			err = uc.complete(s, project, now)
		}
		if err != nil {
			result.reject(s.Kind(), place, err)
			counts.add(s.Kind(), ports.Rejected)
			continue
		}
		if shares[project.Name()] == nil {
			shares[project.Name()] = &share{project: project, policy: uc.Policy(project.Name())}
		}
		shares[project.Name()].signals = append(shares[project.Name()].signals, s)
	}
	if len(shares) == 0 && refusal != nil {
		return Result{}, refusal // the request's own project is at fault, which a sender should not miss
	}
	if err := uc.limiter.admit(shares, now); err != nil {
		return Result{}, err
	}

	for _, share := range shares {
		kept := uc.sampleAndPrice(share, counts)
		if err := uc.Store.Write(ctx, share.project, uc.Redactor.Batch(kept)); err != nil {
			return Result{}, err
		}
		result.Accepted += len(kept)
		result.SampledOut += len(share.signals) - len(kept)
	}
	for key, n := range counts {
		uc.Meter.CountSignals(key.kind, key.outcome, n)
	}
	return result, nil
}

func scopeOf(kind signal.Kind) scope.Scope {
	if kind == signal.KindSpan || kind == signal.KindLog || kind == signal.KindMetric {
		return scope.Ingest
	}
	return scope.Write
}

func (uc *IngestSignals) complete(s signal.Signal, project tenancy.Project, now time.Time) error {
	s.Base().Project, s.Base().ReceivedAt = project.Name(), now
	if record, ok := s.(signal.Record); ok && record.Head().ID == "" {
		record.Head().ID = uc.NewID()
	}
	return s.Normalize()
}

func (uc *IngestSignals) sampleAndPrice(share *share, counts tally) []signal.Signal {
	kept := make([]signal.Signal, 0, len(share.signals))
	for _, s := range share.signals {
		followsTrace := s.Kind() == signal.KindSpan || s.Kind() == signal.KindLog && s.Base().TraceID != ""
		if followsTrace && !share.policy.Keeps(s.Base().TraceID) {
			counts.add(s.Kind(), ports.SampledOut)
			continue
		}
		if span, ok := s.(*signal.Span); ok {
			uc.Prices.Price(span)
		}
		counts.add(s.Kind(), ports.Accepted)
		kept = append(kept, s)
	}
	return kept
}
