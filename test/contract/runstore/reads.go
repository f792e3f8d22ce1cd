package runstore

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// startFor starts a run of a person, whose subject is their id with a prefix.
func (c *Client) startFor(user, definition, input string) string {
	start := c.NewStart(definition, input)
	start.Correlation, start.Subject, start.IdempotencyKey = map[string]string{"user_id": user, "session_id": "of " + user}, "hashed "+user, start.ID
	return c.Do(start).Run.ID
}

var readCases = cases{
	"runs are listed newest first, by each filter": func(t *testing.T, c *Client) {
		c.Define("task", aTask)
		c.Define("wait", aWait)
		c.Define("parent", `{"id": "sub", "kind": "child", "definition": "wait"}`)
		c.In("other").Define("task", aTask)
		c.In("other").startFor("ann", "task", "1")
		ann, bob := c.startFor("ann", "task", "1"), c.startFor("bob", "wait", "1")
		c.Now = c.Now.Add(time.Second)
		parent := c.Start("parent", "1")
		child := c.Get(parent).Steps[0].ChildID
		c.Do(run.Signal{RunID: bob, Name: "go"})

		for name, ask := range map[string]struct {
			run.Filter
			want []string
		}{
			"all":        {run.Filter{}, []string{child, parent, bob, ann}},
			"status":     {run.Filter{Status: run.Waiting}, []string{child, parent}},
			"definition": {run.Filter{Definition: "wait"}, []string{child, bob}},
			"signal":     {run.Filter{WaitingFor: "go"}, []string{child}},
			"its prefix": {run.Filter{WaitingFor: "g"}, nil},
			"parent":     {run.Filter{ParentID: parent}, []string{child}},
			"session":    {run.Filter{Correlation: signal.Correlation{signal.SessionID: "of bob"}}, []string{bob}},
			"raw id":     {run.Filter{Person: run.Person{UserID: "ann"}}, []string{ann}},
			"subject":    {run.Filter{Person: run.Person{UserID: "x", Subjects: []string{"y", "hashed bob"}}}, []string{bob}},
			"two":        {run.Filter{Definition: "wait", Status: run.Succeeded}, []string{bob}},
		} {
			fx.Equal(t, name, idsOf(c.List(ask.Filter, 1)), ask.want)
		}
		fx.Equal(t, "another project's children", c.In("other").List(run.Filter{ParentID: parent}, 1), nil)
	},
	"steps and events are paged in order, with no gap": func(t *testing.T, c *Client) {
		c.Define("w", `{"id": "each", "kind": "map", "items": "input", "concurrency": 4, "steps": [`+aTask+`]}`)
		id := c.Start("w", Numbers(11))
		want := []string{"each"}
		for i := range 11 {
			c.Complete(c.Claim(), "1")
			want = append(want, fmt.Sprint("work.", i))
		}
		for _, size := range []int{1, 5, 100} {
			steps := fx.Drain(t, size, func(p filter.Paging) (filter.Page[*run.Step], error) {
				return c.Reader().Steps(t.Context(), tenancy.Everything(), id, p)
			})
			fx.Equal(t, "steps", fx.Map(steps, func(s *run.Step) string { return s.Key }), want)
			events := c.Events(id, size)
			fx.Equal(t, "events", len(events), 4+3*11)
			fx.Equal(t, "the first out of place", slices.IndexFunc(events, func(e run.Event) bool { return events[e.Seq-1].Seq != e.Seq }), -1)
		}
	},
}
