package main

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
)

type temporal struct{ client client.Client }

func threeSteps(ctx workflow.Context, j job) (_ job, err error) {
	ctx = workflow.WithStartToCloseTimeout(ctx, time.Minute)
	for step := 0; step < stepsInARun && err == nil; step++ {
		err = workflow.ExecuteActivity(ctx, "count", j).Get(ctx, &j)
	}
	return j, err
}

// connectTemporal gives the worker more pollers than its default of two, which would hold the server back.
func connectTemporal(work func(job) job) engine {
	const pollers = 16
	c := must(client.Dial(client.Options{HostPort: *address, Logger: slog.New(slog.DiscardHandler)}))
	w := worker.New(c, own, worker.Options{MaxConcurrentWorkflowTaskPollers: pollers, MaxConcurrentActivityTaskPollers: pollers})
	w.RegisterWorkflow(threeSteps)
	w.RegisterActivityWithOptions(func(_ context.Context, j job) (job, error) { return work(j), nil }, activity.RegisterOptions{Name: "count"})
	check(w.Start())
	return temporal{c}
}

func (t temporal) start(run int) {
	must(t.client.ExecuteWorkflow(context.Background(), client.StartWorkflowOptions{ID: fmt.Sprint(own, run), TaskQueue: own}, threeSteps, job{Run: run}))
}

func (t temporal) confirm(runs int) {
	each(runs, 8, func(run int) {
		var output job
		if check(t.client.GetWorkflow(context.Background(), fmt.Sprint(own, run), "").Get(context.Background(), &output)); output.Step != stepsInARun {
			panic("a run ended with the wrong output")
		}
	})
}
