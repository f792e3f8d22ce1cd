package mcpd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"go.opentelemetry.io/otel/propagation"
)

const (
	maxErrorBytes = 2000
	leastPatience = 30 * time.Second
)

// Step is one attempt at a task.
type Step struct {
	RunID   string `json:"run_id"`
	StepID  string `json:"step_id"`
	Attempt int    // from 1
	// IdempotencyKey is the same for each attempt. Give it to whatever must happen only once.
	IdempotencyKey string `json:"idempotency_key"`
	Input          json.RawMessage
	Steps          map[string]json.RawMessage // the outputs so far, by step id
	// OmittedSteps names the earliest outputs that Steps had no room for.
	OmittedSteps []string `json:"omitted_steps"`
}

// Task returns a step's output. Its context ends when no result will be taken: the run was cancelled, or the lease was lost.
type Task func(context.Context, Step) (any, error)

// TaskOf makes a task of a function that takes the step's input decoded. An input of another shape fails the step for good.
func TaskOf[In, Out any](fn func(context.Context, In, Step) (Out, error)) Task {
	return func(ctx context.Context, step Step) (any, error) {
		var input In
		if err := json.Unmarshal(step.Input, &input); err != nil {
			return nil, Permanent(fmt.Errorf("the input does not fit the task: %w", err))
		}
		return fn(ctx, input, step)
	}
}

type permanentError struct{ error }

func (e permanentError) Unwrap() error { return e.error }

// Permanent makes an error that fails the step with no further attempt. It keeps nil.
func Permanent(err error) error {
	if err == nil {
		return nil
	}
	return permanentError{err}
}

type lease struct {
	Step
	ID                         string `json:"lease_id"`
	Project, Task, Traceparent string
	Correlation                ids
}

// attempt is a lease being worked on.
type attempt struct {
	daemon   *daemon
	lease    lease
	duration time.Duration
}

func (a attempt) run(ctx context.Context, task Task) {
	held, lose := context.WithCancelCause(a.context(ctx))
	defer lose(nil)
	go a.keepAlive(held, lose)
	output, err := a.call(held, task)
	if held.Err() != nil {
		return
	}
	if err := a.report(ctx, output, err); err != nil {
		warn("a task's result was not recorded", "error", err)
	}
}

func (a attempt) context(ctx context.Context) context.Context {
	ctx = propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{"traceparent": a.lease.Traceparent})
	given := ids{"run_id": a.lease.RunID, "project": a.lease.Project}
	for _, name := range []string{"user_id", "session_id", "thread_id", "resource_id", "request_id", "experiment_id"} {
		if id := a.lease.Correlation[name]; id != "" {
			given[name] = id
		}
	}
	return context.WithValue(ctx, idsKey{}, given)
}

func (a attempt) call(ctx context.Context, task Task) (completion []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	output, err := task(ctx, a.lease.Step)
	if err != nil {
		return nil, err
	}
	completion, err = json.Marshal(object{"output": output})
	return completion, unstorable(err)
}

func unstorable(err error) error {
	if err == nil {
		return nil
	}
	return Permanent(fmt.Errorf("the output cannot be stored: %w", err))
}

func (a attempt) report(ctx context.Context, completion []byte, failure error) error {
	patience := max(a.duration, leastPatience)
	if failure == nil {
		err := a.daemon.insist(ctx, patience, a.request("complete", completion), &struct{}{})
		if !hasStatus(err, 400, 413) {
			return err
		}
		failure = unstorable(err)
	}
	message := cmp.Or(fmt.Sprint(failure), "the task failed")
	body := object{
		"error":     strings.ToValidUTF8(message[:min(len(message), maxErrorBytes)], ""),
		"retryable": !errors.As(failure, new(permanentError)),
	}
	return a.daemon.insist(ctx, patience, a.request("fail", marshal(body)), &struct{}{})
}

func (a attempt) keepAlive(held context.Context, lose context.CancelCauseFunc) {
	for pause(held, a.duration/3) {
		var state struct{ Cancelled bool }
		ctx, cancel := context.WithTimeout(held, a.duration)
		failure := a.daemon.send(ctx, a.request("heartbeat", nil), &state)
		cancel()
		if state.Cancelled {
			lose(errors.New("the step was cancelled"))
		} else if failure != nil && hasStatus(failure, 404, 409) {
			lose(failure)
		}
	}
}

func (a attempt) request(verb string, body []byte) request {
	return request{path: "/v1/api/leases/" + a.lease.ID + "/" + verb, body: body}
}
