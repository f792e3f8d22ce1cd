package runstore

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/mcpd/mcpd/app/runs"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/domain/workflow"
	"github.com/mcpd/mcpd/ports"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// Lease is how long a Client's claims last.
const Lease = time.Minute

// Client drives a store's runs in one project, on a clock that moves only when it is told to.
type Client struct {
	t       *testing.T
	Store   ports.RunStore
	Project tenancy.Project
	Now     time.Time
	ids     *atomic.Int64
}

// NewClient works in the project shop.
func NewClient(t *testing.T, store ports.RunStore) *Client {
	return &Client{t: t, Store: store, Project: fx.Project("shop"), Now: time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC), ids: &atomic.Int64{}}
}

// In is a client of another project, whose clock starts where this one's stands.
func (c *Client) In(project string) *Client {
	other := *c
	other.Project = fx.Project(project)
	return &other
}

// Engine goes by the client's clock.
func (c *Client) Engine() runs.Engine {
	return runs.Engine{Store: c.Store, Now: func() time.Time { return c.Now }}
}

// Try applies a command that may be refused.
func (c *Client) Try(command run.Command) (run.Outcome, error) {
	return c.Engine().Apply(c.t.Context(), tenancy.Everything(), command)
}

// Do applies a command that must succeed.
func (c *Client) Do(command run.Command) run.Outcome {
	c.t.Helper()
	outcome, err := c.Try(command)
	fx.NoError(c.t, err)
	return outcome
}

// Refuses checks the code of a command's refusal.
func (c *Client) Refuses(code fault.Code, command run.Command) {
	c.t.Helper()
	if _, err := c.Try(command); !fault.Is(err, code) {
		c.t.Errorf("%.200s gave %v, want %s", fmt.Sprintf("%T%v", command, command), err, code)
	}
}

// Register takes a whole definition.
func (c *Client) Register(text string) (_ *workflow.Version, created bool) {
	c.t.Helper()
	version, created, err := runs.RegisterDefinition{Registry: c.Store, Now: c.Engine().Now}.Run(c.t.Context(), c.Project, fx.JSON(text))
	fx.NoError(c.t, err)
	return version, created
}

// Define registers a workflow from the members of its list of steps.
func (c *Client) Define(name, steps string) {
	c.t.Helper()
	c.Register(fmt.Sprintf(`{"name": %q, "steps": [%s]}`, name, steps))
}

// NewStart is the command for a run whose id is greater than the last one's.
func (c *Client) NewStart(definition, input string) run.Start {
	return run.Start{ID: fmt.Sprintf("%032x", c.ids.Add(1)), Project: c.Project, Definition: definition, Input: fx.JSON(input)}
}

// Start returns the new run's id.
func (c *Client) Start(definition, input string) string {
	c.t.Helper()
	return c.Do(c.NewStart(definition, input)).Run.ID
}

// NewClaim is the command for the project's default queue.
func (c *Client) NewClaim(most int, tasks ...string) run.Claim {
	return run.Claim{Wanted: run.Wanted{Reach: tenancy.Only(c.Project.Name()), Queue: workflow.DefaultQueue, Tasks: tasks}, Max: most, Lease: Lease}
}

// Claim takes exactly one task.
func (c *Client) Claim(tasks ...string) run.Grant {
	c.t.Helper()
	grants := c.Do(c.NewClaim(1, tasks...)).Grants
	if len(grants) != 1 {
		c.t.Fatalf("the claim of %q gave %d tasks", tasks, len(grants))
	}
	return grants[0]
}

// Complete gives a task its output.
func (c *Client) Complete(g run.Grant, output string) {
	c.t.Helper()
	c.Do(run.Complete{LeaseID: g.LeaseID(), Output: fx.JSON(output)})
}

// Pass moves the clock, and fires all that is due by then. It returns when the next timer is.
func (c *Client) Pass(d time.Duration) time.Time {
	c.t.Helper()
	c.Now = c.Now.Add(d)
	for timers := runs.NewFireTimers(c.Engine(), c.Store, zap.NewNop()); ; {
		next, err := timers.Fire(c.t.Context())
		if fx.NoError(c.t, err); next.IsZero() || next.After(c.Now) {
			return next
		}
	}
}

// Reader reads the store.
func (c *Client) Reader() runs.ReadRun { return runs.ReadRun{Store: c.Store} }

// Get reads a run that must exist.
func (c *Client) Get(id string) runs.Detail {
	c.t.Helper()
	detail, err := c.Reader().Detail(c.t.Context(), tenancy.Everything(), id)
	fx.NoError(c.t, err)
	return detail
}

// Events reads a run's whole history.
func (c *Client) Events(id string, pageSize int) []run.Event {
	c.t.Helper()
	return fx.Drain(c.t, pageSize, func(p filter.Paging) (filter.Page[run.Event], error) {
		return c.Reader().Events(c.t.Context(), tenancy.Everything(), id, p)
	})
}

// List reads every run that passes a filter.
func (c *Client) List(f run.Filter, pageSize int) []*run.Run {
	c.t.Helper()
	return fx.Drain(c.t, pageSize, func(p filter.Paging) (filter.Page[*run.Run], error) {
		return c.Reader().List(c.t.Context(), c.Project, f, p)
	})
}

// Spans empties the outbox.
func (c *Client) Spans() (spans []*signal.Span) {
	c.t.Helper()
	for more := true; more; {
		var err error
		more, err = c.Store.DrainOutbox(c.t.Context(), func(batch []*signal.Span) error {
			spans = append(spans, batch...)
			return nil
		})
		fx.NoError(c.t, err)
	}
	return spans
}

// Text is a value as compact JSON.
func Text(v value.Value) string { return string(value.Append(nil, v)) }

func idsOf(listed []*run.Run) []string {
	return fx.Map(listed, func(r *run.Run) string { return r.ID })
}

func runsOf(grants []run.Grant) []string {
	return fx.Map(grants, func(g run.Grant) string { return g.RunID })
}

// The steps that most cases need.
const (
	aTask = `{"id": "work", "kind": "task", "task": "work"}`
	aWait = `{"id": "hold", "kind": "wait", "signal": "go"}`
)

// Numbers is a JSON list from 0 to n-1.
func Numbers(n int) string {
	list := make(value.Array, n)
	for i := range list {
		list[i] = value.Int(int64(i))
	}
	return Text(list)
}
