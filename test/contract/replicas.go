package contract

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// Replicas is for stores that share a database. newDatabase returns a way to open one more store on an empty one.
func Replicas(t *testing.T, newDatabase func(*testing.T) func() Store) {
	for name, run := range replicaCases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			open, replicas := newDatabase(t), make([]client, 3)
			together(len(replicas), func(i int) { replicas[i] = client{open(), fx.Project("shop")} }) // they race to migrate
			if !t.Failed() {
				run(t, replicas)
			}
		})
	}
}

func together(n int, work func(i int)) {
	var wg sync.WaitGroup
	for i := range n {
		wg.Go(func() { work(i) })
	}
	wg.Wait()
}

func (c client) tryWrite(t *testing.T, signals ...signal.Signal) {
	if err := fx.TryWrite(t.Context(), c.store, c.project, signals...); err != nil {
		t.Error(fx.Causes(err))
	}
}

var replicaCases = map[string]func(*testing.T, []client){
	"traces that are split between them add up": func(t *testing.T, replicas []client) {
		const traces, rounds = 6, 8
		prompt := strings.Repeat("instructions ", 20)
		together(len(replicas), func(i int) {
			for round := range rounds {
				var batch []signal.Signal
				for trace := 1; trace <= traces; trace++ {
					// Each span starts an hour before the last, so the trace keeps moving.
					n := 1 + round*len(replicas) + i
					batch = append(batch, fx.Span(1+(trace+i)%traces, n, fx.Timed(-time.Duration(n)*hour, 0), fx.Call("m", 3, 0), fx.Costing(2), fx.Saying(prompt)))
				}
				replicas[i].tryWrite(t, append(batch, fx.Score("shared", 1+i, "fit", float64(round)))...)
			}
		})
		spans := int64(rounds * len(replicas))
		for _, c := range replicas {
			fx.Equal(t, "traces", c.newest(t, filter.Traces{}), []int{6, 5, 4, 3, 2, 1})
			c.expectChart(t, analytics.Query{Step: hour}, cell{-time.Duration(spans) * hour, "", traces, 0, 3 * traces * spans, 2 * traces * spans})
			_, served := c.get(t, 1)
			for _, span := range served {
				fx.Equal(t, "input", value.Text(span.Input), prompt)
			}
			fx.Equal(t, "scores", recordIDs(c.records(t, filter.Records{Kind: signal.KindScore})), []string{"shared"})
		}
	},

	"a wrapper and its call are one, though they came apart": func(t *testing.T, replicas []client) {
		together(2, func(i int) {
			for trace := 1; trace <= 10; trace++ {
				replicas[i].tryWrite(t, fx.Span(trace, 1+i, fx.Under(i), fx.Call("m", 5, 0)))
			}
		})
		replicas[2].expectChart(t, analytics.Query{Step: hour, GroupBy: "model"}, cell{0, "m", 10, 0, 50, 0})
	},

	"a trace that one deletes starts afresh on another": func(t *testing.T, replicas []client) {
		prompt := strings.Repeat("Be brief. ", 40)
		replicas[0].write(t, fx.Span(1, 1, fx.Saying(prompt)))
		replicas[1].deleteTrace(t, 1)
		replicas[2].write(t, fx.Span(1, 2))
		replicas[0].write(t, fx.Span(1, 3, fx.Saying(prompt)))
		replicas[1].expectHeld(t, "1/2", "1/3")
		fx.Equal(t, "input", value.Text(replicas[1].span(t, 1, 3).Input), prompt)
	},

	"an erasure through one leaves nothing that the others were writing": func(t *testing.T, replicas []client) {
		for trace := 1; trace <= 5; trace++ {
			person := fmt.Sprint("person ", trace)
			replicas[0].write(t, fx.Of(person, fx.Span(trace, 1)))
			together(len(replicas), func(i int) {
				if c := replicas[i]; i == 0 {
					if _, err := c.store.EraseSubject(t.Context(), c.project, []string{person}, refusedUntil, proceed); err != nil {
						t.Error(err)
					}
					return
				}
				for n := 10 * i; n < 10*i+5; n++ {
					replicas[i].tryWrite(t, fx.Span(trace, n, fx.Under(1)), fx.Log(fmt.Sprint(trace, n), trace, n, 0, "line"))
				}
			})
			fx.Equal(t, "refused", replicas[1].offer(t, fx.Span(trace, 99)), []int{trace})
		}
		replicas[2].expectHeld(t)
		replicas[2].expectChart(t, analytics.Query{Step: hour})
	},

	"sweeps on all of them lose no span that arrives meanwhile": func(t *testing.T, replicas []client) {
		const traces = 12
		for trace := 1; trace <= traces; trace++ {
			replicas[0].write(t, fx.Span(trace, 1))
		}
		together(len(replicas), func(i int) {
			if c := replicas[i]; i > 0 {
				if _, err := c.store.Sweep(t.Context(), c.project, fx.Received.Add(hour)); err != nil {
					t.Error(err)
				}
				return
			}
			for trace := 1; trace <= traces; trace++ {
				replicas[0].tryWrite(t, fx.Arrived(fx.Received.Add(2*hour), fx.Span(trace, 2)))
			}
		})
		fx.Equal(t, "traces listed", len(replicas[1].newest(t, filter.Traces{})), traces)
		for trace := 1; trace <= traces; trace++ {
			replicas[1].span(t, trace, 2)
		}
	},
}
