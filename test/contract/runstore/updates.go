package runstore

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/domain/workflow"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

const racers = 8

// race returns what each of the racers got.
func race[T any](t *testing.T, racer func(n int) (T, error)) []T {
	t.Helper()
	results, failures := make([]T, racers), make([]error, racers)
	var racing sync.WaitGroup
	for n := range racers {
		racing.Go(func() { results[n], failures[n] = racer(n) })
	}
	racing.Wait()
	fx.NoError(t, errors.Join(failures...))
	return results
}

var updateCases = cases{
	"a changed workflow is a new version, in its project only": func(t *testing.T, c *Client) {
		var got []string
		for _, steps := range []string{aTask, aTask, aWait, aTask} {
			version, created := c.Register(`{"name": "b", "steps": [` + steps + `]}`)
			got = append(got, fmt.Sprint(version.Number, " ", created))
		}
		fx.Equal(t, "versions", got, []string{"1 true", "1 false", "2 true", "3 true"})
		c.Define("a", aTask)
		c.In("other").Define("c", aTask)

		listed, err := c.Store.Workflows(t.Context(), c.Project)
		fx.NoError(t, err)
		fx.Equal(t, "list", fx.Map(listed, func(v *workflow.Version) string { return fmt.Sprint(v.Name, v.Number) }), []string{"a1", "b3"})
		for number, firstStep := range map[int]string{0: "work", 2: "hold", 4: ""} {
			version, err := c.Store.Workflow(t.Context(), c.Project, "b", number)
			if fx.NoError(t, err); (version == nil) != (firstStep == "") || version != nil && version.Workflow.Step(firstStep) == nil {
				t.Errorf("version %d is %+v", number, version)
			}
		}
		foreign, err := c.Store.Workflow(t.Context(), c.Project, "c", 0)
		fx.NoError(t, err)
		fx.Equal(t, "another project's is found", foreign != nil, false)
	},
	"racing registrations get a version each": func(t *testing.T, c *Client) {
		numbers := race(t, func(n int) (int, error) {
			w, err := workflow.Parse(fx.JSON(fmt.Sprintf(`{"name": "w", "description": "%d", "steps": [%s]}`, n, aTask)))
			if err != nil {
				return 0, err
			}
			version, _, err := c.Store.RegisterWorkflow(t.Context(), c.Project, w, c.Now)
			if err != nil {
				return 0, err
			}
			return version.Number, nil
		})
		fx.Equal(t, "versions", slices.Sorted(slices.Values(numbers)), []int{1, 2, 3, 4, 5, 6, 7, 8})
	},
	"an update that fails stores nothing and tells nobody, and those beside it are stored": func(t *testing.T, c *Client) {
		c.Define("w", aTask)
		news, refused := make(chan run.News, 2*racers), errors.New("refused")
		c.Store.WatchRuns(func(n run.News) {
			if !n.Missed {
				news <- n
			}
		})
		failures := race(t, func(n int) (error, error) {
			start := c.NewStart("w", fmt.Sprint(n%2))
			_, err := c.Store.UpdateRuns(t.Context(), func(stored run.Stored) (run.Outcome, error) {
				outcome, err := run.Apply(stored, tenancy.Everything(), c.Now, start)
				return outcome, []error{err, refused}[n%2]
			})
			return err, nil
		})
		for n, err := range failures {
			fx.Equal(t, "it is refused", errors.Is(err, refused), n%2 == 1)
		}
		fx.Equal(t, "inputs", fx.Map(c.List(run.Filter{}, 10), func(r *run.Run) string { return string(r.Input.JSON) }), slices.Repeat([]string{"0"}, racers/2))
		fx.Equal(t, "news", len(news), racers/2)
		fx.Equal(t, "what is queued", (<-news).Queued, map[run.Lane]int{{Queue: "default", Project: "shop", Task: "work"}: 1})
	},
	"racing starts with one key make one run": func(t *testing.T, c *Client) {
		c.Define("w", aTask)
		ids := race(t, func(int) (string, error) {
			start := c.NewStart("w", "1")
			start.IdempotencyKey = "once"
			outcome, err := c.Try(start)
			if err != nil {
				return "", err
			}
			return outcome.Run.ID, nil
		})
		fx.Equal(t, "runs", idsOf(c.List(run.Filter{}, 10)), slices.Compact(ids))
	},
	"payloads come back as they were sent, small or large": func(t *testing.T, c *Client) {
		c.Define("w", aTask+`, {"id": "keep", "kind": "set", "values": {"kept": "steps.work"}}, `+aWait)
		for _, padding := range []int{0, 5000} {
			sent := `{"z":123456789012345678901234567890,"a":1.10,"z":"\u0000<é>` + strings.Repeat("x", padding) + `"}`
			id := c.Start("w", sent)
			grant := c.Claim()
			c.Complete(grant, sent)
			c.Do(run.Signal{RunID: id, Name: "go", Payload: fx.JSON(sent)})
			d, spans := c.Get(id), c.Spans()
			fx.Equal(t, "payloads", []string{
				Text(grant.Input), string(d.Run.Input.JSON), string(d.Steps[0].Output.JSON), string(d.Run.Output.JSON), Text(spans[0].Input), Text(spans[2].Output),
			}, slices.Repeat([]string{sent}, 6))
			fx.Equal(t, "state", string(d.Run.State.JSON), `{"kept":`+sent+`}`)
		}
	},
	"signals are taken in order, each once, by the step that has waited longest": func(t *testing.T, c *Client) {
		c.Define("w", aTask+`, {"id": "each", "kind": "map", "items": "[0, 1, 2, 3]", "steps": [`+aWait+`]}`)
		id := c.Start("w", "null")
		send := func(name, key string) {
			c.Do(run.Signal{RunID: id, Name: name, IdempotencyKey: key, Payload: value.String(name + key)})
		}
		send("other", "a")
		send("go", "a")
		send("go", "a")
		send("go", "b")
		c.Complete(c.Claim(), "null")
		send("go", "c")
		send("go", "d")
		send("go", "d") // also after the end
		fx.Equal(t, "output", string(c.Get(id).Run.Output.JSON), `["goa","gob","goc","god"]`)
	},
	"timers come earliest first, with the next one's time": func(t *testing.T, c *Client) {
		c.Define("w", `{"id": "nap", "kind": "sleep", "until": "input"}`)
		var ids []string
		for _, hour := range []int{13, 11, 12} {
			ids = append(ids, c.Start("w", fmt.Sprintf(`"2026-03-01T%d:00:00Z"`, hour)))
		}
		for _, ask := range []struct {
			hours, limit, next int
			want               []string
		}{{0, 9, 1, nil}, {2, 9, 3, []string{ids[1], ids[2]}}, {3, 1, 2, []string{ids[1]}}, {3, 3, 0, []string{ids[1], ids[2], ids[0]}}} {
			due, next, err := c.Store.DueSteps(t.Context(), c.Now.Add(time.Duration(ask.hours)*time.Hour), ask.limit)
			fx.NoError(t, err)
			fx.Equal(t, "due", fx.Map(due, func(r run.Ref) string { return r.RunID }), ask.want)
			fx.Equal(t, "hours to the next", int(max(next.Sub(c.Now), 0).Hours()), ask.next)
		}
	},
	"a span stays in the outbox until it is delivered": func(t *testing.T, c *Client) {
		c.Define("w", aTask)
		c.Start("w", "1")
		c.Complete(c.Claim(), "2")
		down := errors.New("down")
		_, err := c.Store.DrainOutbox(t.Context(), func([]*signal.Span) error { return down })
		fx.Equal(t, "the error comes back", errors.Is(err, down), true)

		delivered := race(t, func(int) (names []string, _ error) {
			_, err := c.Store.DrainOutbox(t.Context(), func(spans []*signal.Span) error {
				names = fx.Map(spans, func(s *signal.Span) string { return s.Name })
				return nil
			})
			return names, err
		})
		fx.Equal(t, "spans", slices.Concat(delivered...), []string{"work", "w"})
	},
}
