package alerts

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/adapters/shelf"
	"github.com/mcpd/mcpd/domain/alert"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

var acme = fx.Project("acme")

// world is a store, a clock and a webhook. Each use case is made anew from it for each run, as after a restart.
type world struct {
	t       *testing.T
	store   *memory.Store
	elapsed time.Duration
	traces  int

	mu   sync.Mutex
	down bool
	sent []sending
}

type sending struct {
	at     time.Duration
	notice alert.Notice
}

func newWorld(t *testing.T) *world { return &world{t: t, store: &memory.Store{}} }

func (w *world) now() time.Time { return fx.At(w.elapsed) }

func (w *world) Check(context.Context, string) error { return nil }

func (w *world) Send(_ context.Context, _ tenancy.Project, _ alert.Alert, n alert.Notice) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.sent = append(w.sent, sending{w.elapsed, n}); w.down {
		return errors.New("the webhook answered 500")
	}
	return nil
}

func (w *world) registry() Registry {
	return Registry{
		Stored: shelf.Of[alert.Alert]{Store: w.store}, Notices: shelf.Of[alert.Notice]{Store: w.store}, Claims: shelf.Of[alert.Claim]{Store: w.store},
		Configured: func() map[string][]alert.Alert { return nil },
	}
}

func (w *world) gauge() Gauge { return Gauge{Totals: w.store, Traces: w.store, Records: w.store} }

func (w *world) edit() EditAlerts {
	return EditAlerts{Registry: w.registry(), Webhooks: w, Now: w.now, NewID: func() string { return "id" }}
}

func (w *world) watch(a alert.Alert) Owned {
	a.Name = "watch"
	owned, err := w.edit().Create(w.t.Context(), acme, alert.Draft{Alert: a, WebhookURL: new("https://hooks.test/x")})
	fx.NoError(w.t, err)
	return owned
}

// tick has two replicas check and deliver at once.
func (w *world) tick() {
	var replicas sync.WaitGroup
	for range 2 {
		replicas.Go(func() {
			CheckAlerts{Registry: w.registry(), Gauge: w.gauge(), Log: zap.NewNop(), Now: w.now}.Run(w.t.Context())
			DeliverNotices{Registry: w.registry(), Webhooks: w, Log: zap.NewNop(), Now: w.now}.Run(w.t.Context())
		})
	}
	replicas.Wait()
}

// play sends a trace every 30 seconds for some minutes, with a tick after each minute.
func (w *world) play(minutes int, options ...fx.Option) {
	for range minutes {
		w.send(2, options...)
		w.tick()
	}
}

func (w *world) send(traces int, options ...fx.Option) {
	for range traces {
		w.traces++
		fx.Write(w.t, w.store, acme, fx.Span(w.traces, 1, append([]fx.Option{fx.Timed(w.elapsed, time.Second)}, options...)...))
		w.elapsed += 30 * time.Second
	}
}

func (w *world) history() []alert.Notice {
	notices, err := w.registry().Notices.All(w.t.Context(), acme, document.Query{Rising: true})
	fx.NoError(w.t, err)
	return notices
}

func (w *world) wantSent(states ...string) {
	w.t.Helper()
	fx.Equal(w.t, "what was sent", fx.Map(w.sent, func(s sending) string { return s.notice.State() }), states)
}

func errorRate() alert.Alert {
	return alert.Alert{Monitor: alert.Monitor{Metric: alert.ErrorRate, Threshold: 0.2}.WithDefaults()}
}

func TestAMonitorLatchesAcrossRestartsAndReplicas(t *testing.T) {
	w := newWorld(t)
	w.watch(errorRate())
	w.play(5)
	w.play(1, fx.Failing) // exactly at the threshold
	w.wantSent()
	w.play(10, fx.Failing)
	w.wantSent("firing")
	w.elapsed += time.Hour // no traffic is no recovery
	w.tick()
	w.wantSent("firing")
	w.play(10)
	w.wantSent("firing", "recovered")
	fx.Equal(t, "history", fx.Map(w.history(), func(n alert.Notice) string { return n.Text }), []string{
		"Firing: watch in acme: the error rate over 5m is 40%, above 20%.", "Recovered: watch in acme: the error rate over 5m is 0%, no longer above 20%.",
	})
	w.play(5, fx.Failing)
	w.wantSent("firing", "recovered", "firing")
	fx.Equal(t, "a second firing has the first one's id", w.sent[0].notice.ID == w.sent[2].notice.ID, false)
}

func TestAFailingWebhookIsRetriedInOrderUnderOneID(t *testing.T) {
	w := newWorld(t)
	w.down = true
	w.watch(errorRate())
	w.play(1, fx.Failing)
	w.play(20)
	var waits []time.Duration
	for i, s := range w.sent[1:] {
		waits = append(waits, (s.at-w.sent[i].at)/time.Minute)
		fx.Equal(t, "the id", s.notice.ID, w.sent[0].notice.ID)
	}
	fx.Equal(t, "minutes between attempts", waits, []time.Duration{1, 1, 1, 2, 4, 8})
	fx.Equal(t, "the error", w.history()[0].Error, "the webhook answered 500")

	w.down, w.sent = false, nil
	w.play(20)
	w.wantSent("firing", "recovered")
	fx.Equal(t, "deliveries", fx.Map(w.history(), func(n alert.Notice) string { return fmt.Sprint(n.Delivery, " ", n.Attempts, n.Error) }), []string{"delivered 8", "delivered 1"})
}

func TestANoticeIsGivenUpAfterADay(t *testing.T) {
	w := newWorld(t)
	w.down = true
	w.watch(errorRate())
	w.play(1, fx.Failing)
	for range 30 {
		w.elapsed += time.Hour
		w.tick()
	}
	fx.Equal(t, "the delivery", w.history()[0].Delivery, alert.Abandoned)
	fx.Equal(t, "attempts", len(w.sent), 25)
}

func TestATwoMinuteBlipDoesNotFireAnObjective(t *testing.T) {
	for _, target := range []float64{0.5, 0.99, 0.9999} {
		for _, offset := range []int{0, 1} { // within two minutes of the clock, and across three
			w := newWorld(t)
			w.watch(alert.Alert{Objective: &alert.Objective{Target: target, Period: "30d"}})
			w.send(120 + offset)
			w.play(2, fx.Failing)
			w.play(10)
			w.wantSent()
			w.play(50, fx.Failing)
			w.wantSent("firing")
			w.play(40)
			w.wantSent("firing", "recovered")
		}
	}
}

func TestAnObjectivesBudgetCountsSlowTracesOnce(t *testing.T) {
	w := newWorld(t)
	a := w.watch(alert.Alert{Objective: &alert.Objective{Target: 0.9, Period: "1d", MaxDurationMS: new(1000.0)}})
	slow := func(s *signal.Span) { s.EndedAt = s.EndedAt.Add(time.Millisecond) }
	w.send(5, fx.Failing)
	w.elapsed += 24 * time.Hour
	w.send(37)
	w.send(1, slow)
	w.send(1, fx.Failing)
	w.send(1, slow, fx.Failing)
	period, err := w.gauge().Period(t.Context(), a, w.now())
	fx.NoError(t, err)
	fx.Equal(t, "the period", period, alert.Count{Traces: 40, Bad: 3})
	fx.Equal(t, "the budget left", a.Objective.BudgetLeft(period), 0.25)
}

func TestWhatEachMetricMeasures(t *testing.T) {
	w, live := newWorld(t), fx.With(signal.Environment, "live")
	w.send(3, live, fx.Call("m", 10, 5), fx.Costing(2e9))
	w.send(1, live, fx.Failing)
	w.send(4, fx.Failing)
	for trace, v := range map[int]float64{1: 1, 2: 0.5, 8: 0} {
		fx.Write(t, w.store, acme, &signal.Score{Header: fx.Header(fmt.Sprint(trace), trace, 0, time.Minute), Name: "fit", Value: v})
	}
	for want, m := range map[string]alert.Monitor{
		"0.25": {Metric: alert.ErrorRate}, "6": {Metric: alert.Cost}, "45": {Metric: alert.Tokens},
		"4": {Metric: alert.TraceCount}, "0.75": {Metric: alert.MeanScore, ScoreName: "fit"}, "none": {Metric: alert.ErrorRate, MinCount: 5},
	} {
		v, err := w.gauge().Value(t.Context(), Owned{alert.Alert{Monitor: m.WithDefaults(), Filter: json.RawMessage(`{"environment":"live"}`)}, acme}, w.now())
		got := "none"
		if fx.NoError(t, err); v != nil {
			got = fmt.Sprintf("%.2g", *v)
		}
		fx.Equal(t, string(m.Metric), got, want)
	}
	w.send(1, func(s *signal.Span) { s.EndedAt = s.StartedAt.Add(9 * time.Second) })
	for percentile, want := range map[float64]float64{50: 1000, 95: 9000} {
		v, err := w.gauge().Value(t.Context(), Owned{alert.Alert{Monitor: alert.Monitor{Metric: alert.Latency, Percentile: percentile}.WithDefaults()}, acme}, w.now())
		if fx.NoError(t, err); *v < want/1.022 || *v > want*1.022 { // as near as the histogram's buckets are
			t.Errorf("p%v is %v ms, want %v", percentile, *v, want)
		}
	}
}

func TestABadAlertNamesItsFault(t *testing.T) {
	monitor := func(m alert.Monitor) alert.Alert { return alert.Alert{Monitor: m.WithDefaults()} }
	for want, a := range map[string]alert.Alert{
		"metric must be":      monitor(alert.Monitor{Metric: "errors"}),
		"such as 0.05 for 5%": monitor(alert.Monitor{Metric: alert.ErrorRate, Threshold: 5}),
		"percentile must be":  monitor(alert.Monitor{Metric: alert.Latency, Percentile: 0.95}),
		"score_name must be":  monitor(alert.Monitor{Metric: alert.MeanScore}),
		"window must be":      monitor(alert.Monitor{Metric: alert.Cost, Window: "300"}),
		"target must be":      {Objective: &alert.Objective{Target: 99.9, Period: "30d"}},
		"no status":           {Objective: &alert.Objective{Target: 0.9, Period: "30d"}, Filter: json.RawMessage(`{"status":"ok"}`)},
		"no from, to or user": {Objective: &alert.Objective{Target: 0.9, Period: "30d"}, Filter: json.RawMessage(`{"user_id":"ann"}`)},
	} {
		a.Name = "bad"
		if _, err := newWorld(t).edit().Create(t.Context(), acme, alert.Draft{Alert: a}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}

func TestAnEditKeepsStateAndWebhookAndADeletionLeavesNothing(t *testing.T) {
	w := newWorld(t)
	a := w.watch(errorRate())
	w.play(1, fx.Failing)
	renamed := errorRate()
	renamed.Name = "renamed"
	a, err := w.edit().Replace(t.Context(), a, alert.Draft{Alert: renamed})
	fx.NoError(t, err)
	w.play(1, fx.Failing)
	w.play(10)
	w.wantSent("firing", "recovered")

	deleted, err := w.edit().Delete(t.Context(), a)
	fx.NoError(t, err)
	fx.Equal(t, "deleted", deleted, 3)
	fx.Equal(t, "something is left", slices.ContainsFunc([]document.Kind{alert.Kind, alert.NoticeKind, alert.ClaimKind}, func(kind document.Kind) bool {
		owners, _ := w.store.DocumentOwners(t.Context(), tenancy.Everything(), kind, "")
		return len(owners) > 0
	}), false)
}
