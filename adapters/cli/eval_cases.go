package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcpd/mcpd/adapters/ids"
	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/domain/value"
)

const (
	longestAnswer    = 1 << 20
	longestComplaint = 2000
)

// runCases records each result as it comes. It returns, in the dataset's order, those on which the command or a scorer failed.
func (c *evalCommand) runCases(ctx context.Context, e wire.Experiment, cases []wire.DatasetItem) ([]wire.ExperimentResult, error) {
	bar := countingBar("running cases", len(cases))
	defer bar.Finish() //nolint:errcheck // it only draws
	troubles := make([]wire.ExperimentResult, len(cases))
	var done atomic.Int64
	jobs, ctx := errgroup.WithContext(ctx)
	jobs.SetLimit(c.Jobs)
	for i, item := range cases {
		jobs.Go(func() error {
			result, err := c.record(ctx, e, c.runCase(ctx, e, item))
			if troubleWith(result) != "" {
				result.Output = nil
				troubles[i] = result
			}
			n, tenth := int(done.Add(1)), max(len(cases)/10, 10)
			if _ = bar.Add(1); err == nil && n%tenth == 0 && !isTerminal(os.Stderr) { // a CI log gets a few lines
				fmt.Fprintf(os.Stderr, "%d of %s done\n", n, counted(len(cases), "case"))
			}
			return err
		})
	}
	err := jobs.Wait()
	return slices.DeleteFunc(troubles, func(r wire.ExperimentResult) bool { return r.ItemID == "" }), err
}

func (c *evalCommand) runCase(ctx context.Context, e wire.Experiment, item wire.DatasetItem) wire.ExperimentResultRequest {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	input, _ := value.Parse([]byte(item.Input))
	text, isText := input.(value.String)
	if !isText {
		text = value.String(wire.FromValue(input))
	}
	traceID, answer, complaint := ids.Hex(16), &tail{most: longestAnswer}, &tail{most: longestComplaint}
	command := exec.CommandContext(ctx, c.Command[0], c.Command[1:]...)
	command.Stdin, command.Stdout, command.Stderr, command.WaitDelay = strings.NewReader(string(text)+"\n"), answer, complaint, time.Second
	command.Env = append(os.Environ(), "MCPD_CASE_ID="+item.ID, "MCPD_EXPERIMENT_ID="+e.ID, "MCPD_TRACE_ID="+traceID,
		"TRACEPARENT=00-"+traceID+"-"+ids.Hex(8)+"-01", "MCPD_ENDPOINT="+c.Daemon.Endpoint, "MCPD_PROJECT="+c.Daemon.Project)
	start := time.Now()
	err := command.Run()
	result := wire.ExperimentResultRequest{ItemID: item.ID, TraceID: &traceID, DurationMs: new(float64(time.Since(start).Microseconds()) / 1000)}
	switch {
	case err != nil && ctx.Err() != nil:
		result.Error = new(fmt.Sprintf("it took over %v (--timeout)", c.Timeout))
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		result.Error = new(strings.TrimSuffix(err.Error()+": "+strings.TrimSpace(string(complaint.text)), ": "))
	case answer.cut:
		result.Error = new("its answer is over 1 MiB")
	default:
		result.Output = wire.FromValue(value.String(strings.TrimRight(string(answer.text), "\r\n")))
	}
	return result
}

// record names the trace only if the command sent one.
func (c *evalCommand) record(ctx context.Context, e wire.Experiment, result wire.ExperimentResultRequest) (none wire.ExperimentResult, _ error) {
	sent, err := first(ctx, &c.Daemon, "/v1/api/traces", url.Values{"trace_id": {*result.TraceID}}, func(wire.Trace) bool { return true })
	if err != nil {
		return none, err
	}
	if sent == nil {
		result.TraceID = nil
	}
	var stored wire.ExperimentResults
	request := wire.ExperimentResultsRequest{Items: []wire.ExperimentResultRequest{result}}
	if err := c.Daemon.exchange(ctx, http.MethodPost, "/v1/api/experiments/"+e.ID+"/results", nil, request, &stored); err != nil || len(stored.Items) == 0 {
		return none, err
	}
	if stored.Items[0].Erased && sent != nil {
		fmt.Fprintf(os.Stderr, "A case was erased while it ran, and the trace %s may repeat its text: delete that too.\n", *result.TraceID)
	}
	return stored.Items[0], nil
}

// tail keeps the end of what is written to it.
type tail struct {
	most int
	text []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	if t.text = append(t.text, p...); len(t.text) > t.most {
		t.text, t.cut = t.text[len(t.text)-t.most:], true
	}
	return len(p), nil
}
