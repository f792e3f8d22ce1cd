package runstore

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/tenancy"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

var queueCases = cases{
	"a claim takes the longest waiting of its lanes": func(t *testing.T, c *Client) {
		fx.Seeds(t, 1, func(t *testing.T, dice fx.Dice) {
			type queued struct {
				run.Lane
				id string
			}
			projects, queues, tasks := []string{"shop", "shop two", "Zoo"}, []string{"default", "gpu"}, []string{"a", "a.b", "B"}
			var waiting []queued
			for range 150 {
				lane := run.Lane{Project: fx.Pick(dice, projects...), Queue: fx.Pick(dice, queues...), Task: fx.Pick(dice, tasks...)}
				c.Now = c.Now.Add(time.Second)
				in := c.In(lane.Project)
				in.Define(lane.Queue+lane.Task, fmt.Sprintf(`{"id": "work", "kind": "task", "task": %q, "queue": %q}`, lane.Task, lane.Queue))
				waiting = append(waiting, queued{lane, in.Start(lane.Queue+lane.Task, "1")})
			}
			for range 40 {
				claim := c.NewClaim(1+dice.IntN(5), tasks[dice.IntN(len(tasks)+1):]...)
				claim.Queue, claim.Reach = fx.Pick(dice, queues...), fx.Pick(dice, tenancy.Everything(), tenancy.Only("shop"), tenancy.AllBut("shop"))
				var want []string
				waiting = slices.DeleteFunc(waiting, func(q queued) bool {
					taken := len(want) < claim.Max && claim.Has(q.Lane)
					if taken {
						want = append(want, q.id)
					}
					return taken
				})
				fx.Equal(t, "claimed", runsOf(c.Do(claim).Grants), want)
			}
		})
	},
	"racing workers take each task once, and a map gathers all their results": func(t *testing.T, c *Client) {
		const items = 20
		c.Define("leaf", aTask)
		c.Define("w", `{"id": "each", "kind": "map", "items": "input", "steps": [{"id": "sub", "kind": "child", "definition": "leaf", "input": "item"}]}`)
		list := Numbers(items)
		ids := []string{c.Start("w", list), c.Start("w", list), c.Start("w", list)}
		taken := race(t, func(n int) (keys []string, _ error) {
			for {
				outcome, err := c.Try(c.NewClaim(1 + n%3))
				for i := 0; i < len(outcome.Grants) && err == nil; i++ {
					keys = append(keys, outcome.Grants[i].IdempotencyKey())
					_, err = c.Try(run.Complete{LeaseID: outcome.Grants[i].LeaseID(), Output: outcome.Grants[i].Input})
				}
				if err != nil || len(outcome.Grants) == 0 && !outcome.PassedOver {
					return keys, err
				}
			}
		})
		fx.Equal(t, "tasks taken", len(slices.Concat(taken...)), len(ids)*items)
		for _, id := range ids {
			fx.Equal(t, "output", string(c.Get(id).Run.Output.JSON), list)
		}
	},
	"of racing answers to one lease, one is recorded": func(t *testing.T, c *Client) {
		c.Define("w", aTask)
		id := c.Start("w", "1")
		lease := c.Claim().LeaseID()
		race(t, func(n int) (run.Outcome, error) {
			return c.Try(run.Complete{LeaseID: lease, Output: fx.JSON(fmt.Sprint(n))})
		})
		fx.Equal(t, "history", fx.Map(c.Events(id, 10), func(e run.Event) run.EventType { return e.Type }),
			[]run.EventType{run.RunStarted, run.StepStarted, run.AttemptClaimed, run.StepSucceeded, run.RunSucceeded})
		fx.Equal(t, "spans", len(c.Spans()), 2)
	},
}
