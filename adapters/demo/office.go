package demo

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	durable "github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/domain/workflow"
	"github.com/mcpd/mcpd/ports"
)

// Office starts the shop's durable runs, and is their worker. It keeps the first error, and then does nothing.
type Office struct {
	store   ports.RunStore
	sink    ports.RunSpanSink
	project tenancy.Project
	subject func(userID string) string
	week    *week
	err     error
}

// NewOffice takes the way in which the traces hold a user's id.
func NewOffice(store ports.RunStore, sink ports.RunSpanSink, project tenancy.Project, subject func(userID string) string) *Office {
	return &Office{store: store, sink: sink, project: project, subject: subject, week: &week{dice: dice{rand.New(rand.NewPCG(2026, 8))}}}
}

// happening is a command with its time.
type happening struct {
	at      time.Time
	command durable.Command
}

// PlayUntil registers the workflows, and plays out the runs of the days before now.
func (o *Office) PlayUntil(ctx context.Context, now time.Time) error {
	for _, text := range workflows {
		w, err := workflow.Parse(o.week.newVisit(now).data(text))
		if err == nil {
			_, _, err = o.store.RegisterWorkflow(ctx, o.project, w, now.Add(-7*day).UTC())
		}
		if err != nil {
			return err
		}
	}
	agenda := o.plan(now)
	for o.err == nil {
		slices.SortStableFunc(agenda, func(a, b happening) int { return a.at.Compare(b.at) })
		next := happening{at: now}
		if len(agenda) > 0 {
			next = agenda[0]
		}
		due, _, err := o.store.DueSteps(ctx, next.at, 1)
		switch {
		case err != nil:
			return err
		case len(due) > 0:
			_, next.at, o.err = o.store.DueSteps(ctx, next.at, 0)
			next.command = durable.Tick{RunID: due[0].RunID, Keys: []string{due[0].Key}}
		case len(agenda) == 0:
			return nil
		default:
			agenda = agenda[1:]
		}
		o.apply(ctx, next)
		agenda = append(agenda, o.claim(ctx, next.at.Add(o.week.around(4*ms)), true)...)
	}
	return o.err
}

func (o *Office) plan(now time.Time) (agenda []happening) {
	staff := durable.Actor{Principal: "anonymous"}
	for _, j := range jobs {
		v := o.week.newVisit(now.Add(-j.ago))
		id := v.hex(32)
		start := durable.Start{
			ID: id, Project: o.project, Definition: j.workflow, Input: v.data(j.input), By: staff,
			Correlation: map[string]string{"environment": production, "service_name": refundReview.service},
		}
		if j.input != newProducts {
			start.Correlation["user_id"], start.Subject = v.user, o.subject(v.user)
		}
		if agenda = append(agenda, happening{v.clock, start}); j.approvedAfter > 0 {
			approval := durable.Signal{RunID: id, Name: "approved", Payload: v.data(`{"ok": true}`), By: staff}
			agenda = append(agenda, happening{v.clock.Add(j.approvedAfter), approval})
		}
		if j.cancelledAfter > 0 {
			agenda = append(agenda, happening{v.clock.Add(j.cancelledAfter), durable.Cancel{RunID: id, By: staff}})
		}
	}
	return agenda
}

// Work does the tasks that are queued, in no time.
func (o *Office) Work(ctx context.Context, now time.Time) error {
	o.err = nil
	for _, answer := range o.claim(ctx, now, false) {
		o.apply(ctx, answer)
	}
	return o.err
}

func (o *Office) apply(ctx context.Context, h happening) (outcome durable.Outcome) {
	if o.err == nil {
		outcome, o.err = o.store.UpdateRuns(ctx, func(stored durable.Stored) (durable.Outcome, error) {
			return durable.Apply(stored, tenancy.Everything(), h.at, h.command)
		})
	}
	return outcome
}

// claim takes the queued tasks, and returns their answers.
func (o *Office) claim(ctx context.Context, at time.Time, takesTime bool) (answers []happening) {
	claim := durable.Claim{Wanted: durable.Wanted{Reach: tenancy.Only(o.project.Name()), Queue: "demo"}, Max: 100, Lease: time.Minute}
	for _, grant := range o.apply(ctx, happening{at, claim}).Grants {
		done := at
		task, asksModel := modelTasks[grant.Task]
		if takesTime {
			done = at.Add(o.week.around(200*ms + 2*task.model.firstToken))
		}
		if asksModel && o.err == nil {
			o.err = o.sink.IngestRunSpans(ctx, []*signal.Span{o.modelCall(grant, at, done)})
		}
		answers = append(answers, happening{done, o.answer(grant)})
	}
	return answers
}

func (o *Office) answer(g durable.Grant) durable.Command {
	output := fields("status", "ok")
	switch task, asksModel := modelTasks[g.Task]; {
	case asksModel:
		return durable.Complete{LeaseID: g.LeaseID(), Output: value.String(task.answer)}
	case g.Task == "send_refund" && g.Attempt <= 3 && value.Text(value.At(g.Input, "amount")) == unluckyAmount:
		return durable.Fail{LeaseID: g.LeaseID(), Message: "the payment provider answered 503: down for maintenance", Retryable: true}
	case g.Task == "send_refund":
		output = fields("refund", fmt.Sprintf("RF-%d", 10000+o.week.IntN(9000)))
	case g.Task == "check_order":
		output = fields("status", "delivered", "depot", pick(o.week.dice, depots))
	case g.Task == "track_parcel":
		output = value.Object{}.With("delivered", value.Bool(value.At(g.Input, "day") == value.Int(2)))
	}
	return durable.Complete{LeaseID: g.LeaseID(), Output: output}
}

// modelCall is the worker's own span, which gives the run's trace its cost.
func (o *Office) modelCall(g durable.Grant, from, to time.Time) *signal.Span {
	task, question := modelTasks[g.Task], value.Text(g.Input)
	if question == "" {
		question = string(value.Append(nil, g.Input))
	}
	s := &signal.Span{
		Common: signal.Common{Project: g.Project, TraceID: durable.Root(g.RunID), SpanID: o.week.hex(16)},
		Outline: signal.Outline{
			ParentSpanID: g.SpanID, Name: "chat " + task.model.name, Type: signal.ModelGeneration,
			StartedAt: from, EndedAt: to, Model: task.model.name, Provider: task.model.provider,
		},
		Payload: signal.Payload{
			Input:  value.Array{signal.Message("system", signal.TextPart(task.prompt)), signal.Message("user", signal.TextPart(question))},
			Output: value.Array{signal.Message("assistant", signal.TextPart(task.answer))},
		},
	}
	s.Usage = signal.Usage{Input: tokensIn(s.Input), Output: tokensIn(s.Output)}
	return s
}
