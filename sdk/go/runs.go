package mcpd

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"time"
)

const (
	runsPatience = 10 * time.Second
	longestPoll  = 5 * time.Second // each look is a row in the audit log
)

// Run is a durable run.
type Run struct {
	ID         string
	Status     string // running, waiting, succeeded, failed or cancelled
	Output     json.RawMessage
	Error      *struct{ Code, Message, Step string }
	TraceID    string   `json:"trace_id"`
	WaitingFor []string `json:"waiting_for"` // the signals that its steps wait for
}

// RunFailedError says that an awaited run failed or was cancelled.
type RunFailedError struct{ Run Run }

func (e *RunFailedError) Error() string {
	if e.Run.Error == nil {
		return fmt.Sprintf("run %s was cancelled", e.Run.ID)
	}
	return fmt.Sprintf("run %s failed: %s", e.Run.ID, e.Run.Error.Message)
}

// Runs starts, signals and awaits durable runs. Each method returns a *DaemonError if the daemon refuses, or cannot be reached for ten seconds.
type Runs struct{ daemon *daemon }

// NewRuns takes what c leaves empty from Init, else from the environment.
func NewRuns(c Connection) (*Runs, error) {
	d, err := connect(c)
	if err != nil {
		return nil, err
	}
	return &Runs{d}, nil
}

// Define registers a workflow, such as a json.RawMessage, and returns its version. An unchanged one keeps its version.
func (r *Runs) Define(ctx context.Context, workflow any) (int, error) {
	var answer struct{ Version int }
	err := r.post(ctx, request{path: r.daemon.inProject(ctx, "/v1/api/definitions")}, workflow, &answer)
	return answer.Version, err
}

// Start begins a run with the correlation of ctx. An idempotency key that a stored run holds gives that run; it may be empty.
func (r *Runs) Start(ctx context.Context, definition string, input any, idempotencyKey string) (Run, error) {
	correlation := ids{}
	maps.Copy(correlation, idsIn(ctx))
	delete(correlation, "project")
	delete(correlation, "run_id") // the new run has its own
	body := object{"definition": definition, "input": input, "correlation": correlation, "idempotency_key": cmp.Or(idempotencyKey, rand.Text())}
	var run Run
	err := r.post(ctx, request{path: r.daemon.inProject(ctx, "/v1/api/runs")}, body, &run)
	return run, err
}

// Get reads a run.
func (r *Runs) Get(ctx context.Context, id string) (Run, error) {
	var run Run
	err := r.daemon.insist(ctx, runsPatience, request{method: "GET", path: runPath(id)}, &run)
	return run, err
}

// Signal sends a run a signal. A repeat with the same idempotency key does nothing; it may be empty.
func (r *Runs) Signal(ctx context.Context, id, name string, payload any, idempotencyKey string) error {
	header := http.Header{"Idempotency-Key": {cmp.Or(idempotencyKey, rand.Text())}}
	return r.post(ctx, request{path: runPath(id) + "/signals/" + url.PathEscape(name), header: header}, payload, &struct{}{})
}

// Cancel ends a run and its children.
func (r *Runs) Cancel(ctx context.Context, id string) error {
	return r.daemon.insist(ctx, runsPatience, request{path: runPath(id) + "/cancel"}, &struct{}{})
}

// Wait decodes the run's output into output, unless that is nil, when the run has succeeded. If it does not, the error is a *RunFailedError.
func (r *Runs) Wait(ctx context.Context, id string, output any) error {
	for wait := 50 * time.Millisecond; ; wait = min(wait*3/2, longestPoll) {
		run, err := r.Get(ctx, id)
		switch {
		case err != nil:
			return err
		case run.Status == "failed" || run.Status == "cancelled":
			return &RunFailedError{run}
		case run.Status == "succeeded" && output == nil:
			return nil
		case run.Status == "succeeded":
			return json.Unmarshal(run.Output, output)
		}
		pause(ctx, wait)
	}
}

func (r *Runs) post(ctx context.Context, to request, body, answer any) (err error) {
	if to.body, err = json.Marshal(body); err != nil {
		return err
	}
	return r.daemon.insist(ctx, runsPatience, to, answer)
}

func runPath(id string) string { return "/v1/api/runs/" + url.PathEscape(id) }
