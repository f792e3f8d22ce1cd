// Exercised is the worker that the repository's end-to-end tests put through its paces.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	mcpd "github.com/mcpd/mcpd/sdk/go"
)

var tasks = map[string]mcpd.Task{
	"flaky": func(_ context.Context, step mcpd.Step) (any, error) {
		if step.Attempt == 1 {
			panic("not yet")
		}
		return step.Attempt, nil
	},
	"bulky": func(_ context.Context, step mcpd.Step) (any, error) {
		if step.OmittedSteps != nil {
			return step.OmittedSteps, nil
		}
		return strings.Repeat("x", 2_000_000), nil
	},
	"hopeless":   func(context.Context, mcpd.Step) (any, error) { return nil, mcpd.Permanent(errors.New("never")) },
	"unstorable": func(context.Context, mcpd.Step) (any, error) { return make(chan int), nil },
	"endless": mcpd.TaskOf(func(ctx context.Context, folder string, _ mcpd.Step) (any, error) {
		began := os.WriteFile(folder+"/began", nil, 0o600)
		<-ctx.Done()
		return nil, errors.Join(began, os.WriteFile(folder+"/cancelled", nil, 0o600))
	}),
	"gated": mcpd.TaskOf(func(ctx context.Context, folder string, _ mcpd.Step) (string, error) {
		for ; ; time.Sleep(10 * time.Millisecond) {
			if _, err := os.Stat(folder + "/open"); err == nil {
				return "through", ctx.Err()
			}
		}
	}),
	"starter": mcpd.TaskOf(func(ctx context.Context, workflow map[string]any, _ mcpd.Step) (any, error) {
		runs, err := mcpd.NewRuns(mcpd.Connection{})
		if err == nil {
			_, err = runs.Define(ctx, workflow)
		}
		if err != nil {
			return nil, err
		}
		return runs.Start(ctx, fmt.Sprint(workflow["name"]), nil, "")
	}),
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	if err := (mcpd.Worker{Tasks: tasks, Lease: 4500 * time.Millisecond}).Run(ctx); err != nil {
		log.Fatal(err)
	}
}
