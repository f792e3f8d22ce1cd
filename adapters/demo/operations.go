package demo

import (
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// announce writes the logs that belong to no trace.
func (w *week) announce() {
	for _, a := range announcements {
		at := w.incident.Add(a.sinceIncident)
		common := signal.Common{Correlation: w.deployment(supportAgent.service, a.environment, at)}
		w.record(&signal.Log{Level: a.level, Message: a.message, Fields: fields(a.fields...)}, common, at)
	}
}

var durationBounds = []float64{0.5, 1, 2, 4, 8, 16, 32, 64}

// tallyKey is an agent's hour, counted from the start of the week.
type tallyKey struct {
	agent *agent
	hour  time.Duration
}

type tally struct {
	failed    int64
	durations signal.Histogram
}

// tally notes a production run, so that the metrics agree with the traces.
func (w *week) tally(a *agent, root *signal.Span) {
	if root.Correlation[signal.Environment] != production {
		return
	}
	key := tallyKey{a, root.EndedAt.Sub(w.start).Truncate(time.Hour)}
	if w.tallies[key] == nil {
		w.tallies[key] = &tally{durations: signal.Histogram{Bounds: durationBounds, Counts: make([]int64, len(durationBounds)+1)}}
	}
	t, seconds := w.tallies[key], root.Duration().Seconds()
	bucket, _ := slices.BinarySearch(durationBounds, seconds)
	t.durations.Counts[bucket]++
	t.durations.Count++
	t.durations.Sum += seconds
	if root.Failed {
		t.failed++
	}
}

// measureHour writes the hour's metrics, at its end.
func (w *week) measureHour(hour time.Time) {
	end := hour.Add(time.Hour)
	measure := func(a *agent, m *signal.Metric) {
		w.record(m, signal.Common{Correlation: w.deployment(a.service, production, end)}, end)
	}
	waiting := int64(w.count(3 * bustleAt(end)))
	for _, a := range []*agent{supportAgent, productAdvisor, inboxTriage, refundReview, catalogTranslator} {
		t := w.tallies[tallyKey{a, hour.Sub(w.start)}]
		if t == nil {
			continue
		}
		count := func(outcome string, n int64) {
			if n > 0 {
				measure(a, &signal.Metric{Name: "agent.runs", Type: signal.Counter, Value: value.Int(n), StartedAt: hour, Labels: fields("agent", a.name, "outcome", outcome)})
			}
		}
		count("ok", t.durations.Count-t.failed)
		count("error", t.failed)
		measure(a, &signal.Metric{Name: "agent.run.duration", Type: signal.HistogramKind, Unit: "s", Histogram: &t.durations, StartedAt: hour, Labels: fields("agent", a.name)})
		waiting += t.failed
	}
	measure(supportAgent, &signal.Metric{Name: "support.handoffs.waiting", Type: signal.Gauge, Unit: "{customer}", Value: value.Int(waiting)})
}
