package run

import (
	"fmt"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/workflow"
)

// Cause is why a step ran, waits or failed.
type Cause struct {
	Step   *Step
	Around []*Step // the steps that hold it, innermost first
	Events []Event
}

// Consider keeps an event if it is the step's own or led to it. It takes a run's history in order.
func (c *Cause) Consider(e Event) {
	s := c.Step
	keep := false
	switch e.Type {
	case RunStarted, RunRetried:
		keep = true
	case RunCancelled, RunFailed:
		keep = s.Status == Cancelled && e.At.Equal(s.EndedAt)
	case SignalReceived:
		keep = e.Seq == s.Took
	case StepStarted, StepCaught:
		keep = slices.ContainsFunc(c.Around, func(outer *Step) bool { return outer.Key == e.Step })
	case StepSucceeded:
		keep = e.Step == s.After || slices.ContainsFunc(c.Around, func(outer *Step) bool { return outer.After == e.Step })
	case StepFailed:
		keep = s.Error != nil && e.Step == s.Error.Step || s.Status == Cancelled && e.At.Equal(s.EndedAt)
	}
	if keep || e.Step == s.Key {
		c.Events = append(c.Events, e)
	}
}

// Summary says it in plain words.
func (c *Cause) Summary() string { return c.origin() + " " + c.standing() }

func (c *Cause) origin() string {
	s := c.Step
	switch {
	case s.After != "":
		return fmt.Sprintf("It was reached when %s succeeded.", s.After)
	case len(c.Around) == 0:
		return "It is the run's first step."
	}
	switch outer := c.Around[0]; {
	case outer.Phase == workflow.OnErrorPhase && !s.StartedAt.Before(c.caught(outer)):
		return fmt.Sprintf("It was reached because %s failed.", outer.Key)
	case outer.Kind == workflow.Wait:
		return fmt.Sprintf("It was reached because the signal for %s did not come in time.", outer.Key)
	case outer.Kind == workflow.Branch:
		return fmt.Sprintf("It was reached because the branch %s chose its case.", outer.Key)
	default:
		return fmt.Sprintf("It was started by the %s %s.", outer.Kind, outer.Key)
	}
}

func (c *Cause) caught(outer *Step) (at time.Time) {
	for _, e := range c.Events {
		if e.Type == StepCaught && e.Step == outer.Key {
			at = e.At
		}
	}
	return at
}

func (c *Cause) standing() string {
	s := c.Step
	due := s.Due.Format(time.RFC3339)
	switch {
	case s.Status == Pending:
		return "It is about to begin."
	case s.Status == Queued:
		return fmt.Sprintf("It waits for a worker to claim the task %s from the queue %s.", s.Lane.Task, s.Lane.Queue)
	case s.Status == Retrying:
		return fmt.Sprintf("Attempt %d failed (%s), and the next is queued at %s.", s.Attempt, s.Error.Message, due)
	case s.isLeased():
		return fmt.Sprintf("A worker holds attempt %d until %s.", s.Attempt, due)
	case s.Status == Running:
		return "It waits for the steps inside it."
	case s.Status == Cancelled:
		return "It was cancelled, with its run or because a step beside it failed."
	case s.Status == Failed:
		return fmt.Sprintf("It failed (%s) at %s", s.Error.Code, s.Error.placed())
	case s.Status == Succeeded && s.Error != nil:
		return fmt.Sprintf("It failed (%s), and its on_error steps recovered.", s.Error.Message)
	case s.Status == Succeeded:
		return "It succeeded."
	case s.ChildID != "":
		return fmt.Sprintf("It waits for the child run %s.", s.ChildID)
	case s.Signal == "":
		return fmt.Sprintf("It sleeps until %s.", due)
	case s.Due.IsZero():
		return fmt.Sprintf("It waits for the signal %s.", s.Signal)
	}
	return fmt.Sprintf("It waits for the signal %s until %s.", s.Signal, due)
}
