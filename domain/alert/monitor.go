package alert

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/document"
)

// Metric is what a monitor measures.
type Metric string

// The metrics.
const (
	ErrorRate  Metric = "error_rate"
	Latency    Metric = "latency"
	Cost       Metric = "cost"
	Tokens     Metric = "tokens"
	TraceCount Metric = "trace_count"
	MeanScore  Metric = "mean_score"
)

// The conditions.
const (
	Above = "above"
	Below = "below"
)

// Monitor fires while a metric over a window is past a threshold.
type Monitor struct {
	Metric     Metric  `json:"metric"`
	Percentile float64 `json:"percentile,omitempty"`
	ScoreName  string  `json:"score_name,omitempty"`
	Window     Span    `json:"window"`
	Condition  string  `json:"condition"`
	Threshold  float64 `json:"threshold"`
	MinCount   int64   `json:"min_count"`
}

// WithDefaults fills in what was left out.
func (m Monitor) WithDefaults() *Monitor {
	if m.Metric == Latency {
		m.Percentile = cmp.Or(m.Percentile, 95)
	}
	if m.Metric == MeanScore {
		m.Condition = cmp.Or(m.Condition, Below)
	}
	m.Window, m.Condition, m.MinCount = cmp.Or(m.Window, "5m"), cmp.Or(m.Condition, Above), max(m.MinCount, 1)
	return &m
}

func (m Monitor) check() error {
	switch {
	case !slices.Contains([]Metric{ErrorRate, Latency, Cost, Tokens, TraceCount, MeanScore}, m.Metric):
		return invalid("metric must be error_rate, latency, cost, tokens, trace_count or mean_score")
	case m.Condition != Above && m.Condition != Below:
		return invalid("condition must be above or below")
	case m.Metric == Latency && (m.Percentile < 1 || m.Percentile > 100):
		return invalid("percentile must be from 1 to 100, such as 95")
	case m.Metric != Latency && m.Percentile != 0, m.Metric != MeanScore && m.ScoreName != "":
		return invalid("percentile goes only with the metric latency, and score_name only with mean_score")
	case m.Metric == ErrorRate && (m.Threshold < 0 || m.Threshold > 1):
		return invalid("the threshold of error_rate is a share from 0 to 1, such as 0.05 for 5%%")
	case m.Metric == MeanScore:
		return cmp.Or(document.CheckName("score_name", m.ScoreName), m.Window.check("window", "1m", "30d"))
	}
	return m.Window.check("window", "1m", "30d")
}

// OfTraces is the value of any metric but MeanScore. It is nil if there are too few traces to tell.
func (m Monitor) OfTraces(t *analytics.Tally) *float64 {
	switch {
	case m.Metric == Cost:
		return new(t.Cost.USD())
	case m.Metric == Tokens:
		return new(float64(t.Usage.Input + t.Usage.Output))
	case m.Metric == TraceCount:
		return new(float64(t.Count))
	case m.Metric == Latency && t.Count >= max(m.MinCount, 1):
		return new(float64(t.Latency.Percentiles(m.Percentile / 100)[0]) / float64(time.Millisecond))
	}
	return m.Mean(float64(t.Errors), t.Count)
}

// Mean is nil if there are too few values to tell.
func (m Monitor) Mean(sum float64, count int64) *float64 {
	if count < max(m.MinCount, 1) {
		return nil
	}
	return new(sum / float64(count))
}

// Read judges a value. It is nil if the value is.
func (m Monitor) Read(v *float64) *Reading {
	if v == nil {
		return nil
	}
	what := map[Metric]string{
		ErrorRate: "the error rate", Latency: fmt.Sprintf("p%g latency", m.Percentile), Cost: "the cost", Tokens: "the number of tokens",
		TraceCount: "the number of traces", MeanScore: "the mean of " + m.ScoreName,
	}[m.Metric]
	r, side := &Reading{Firing: m.Condition == Above && *v > m.Threshold || m.Condition == Below && *v < m.Threshold, Value: *v, Threshold: m.Threshold}, m.Condition
	if !r.Firing {
		side = "no longer " + side
	}
	r.Detail = fmt.Sprintf("%s over %s is %s, %s %s", what, m.Window, m.show(*v), side, m.show(m.Threshold))
	return r
}

func (m Monitor) show(v float64) string {
	switch m.Metric {
	case ErrorRate:
		return rounded(100*v) + "%"
	case Latency:
		return rounded(v) + " ms"
	case Cost:
		return "$" + rounded(v)
	default:
		return rounded(v)
	}
}

// rounded keeps three significant digits, or all that are whole, and uses no exponent.
func rounded(v float64) string {
	if math.Abs(v) >= 100 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 3, 64), 64)
	return strconv.FormatFloat(v, 'f', -1, 64)
}
