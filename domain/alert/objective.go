package alert

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/filter"
)

// Objective wants a share of a period's traces to be good.
type Objective struct {
	Target        float64  `json:"target"`
	Period        Span     `json:"period"`
	MaxDurationMS *float64 `json:"max_duration_ms,omitempty"`
}

func (o Objective) check() error {
	switch {
	case o.Target <= 0 || o.Target >= 1:
		return invalid("target must be a share above 0 and below 1, such as 0.99 for 99%%")
	case o.MaxDurationMS != nil && (*o.MaxDurationMS <= 0 || *o.MaxDurationMS > 1e9):
		return invalid("max_duration_ms must be above 0, and at most a billion")
	}
	return o.Period.check("period", "1d", "90d")
}

// Slow narrows a filter to the traces that are bad only by their duration. It reports false if none can be.
func (o Objective) Slow(f filter.Traces) (_ filter.Traces, possible bool) {
	if o.MaxDurationMS == nil {
		return f, false
	}
	f.Failed, f.Duration.Min = new(false), new(time.Duration(math.Round(*o.MaxDurationMS*1e6))+1)
	return f, true
}

// Count is some traces, and how many of them are bad.
type Count struct{ Traces, Bad int64 }

// Plus adds other, sign times.
func (c Count) Plus(other Count, sign int64) Count {
	return Count{c.Traces + sign*other.Traces, c.Bad + sign*other.Bad}
}

// Attained is the share of good traces, or nil with none at all.
func (c Count) Attained() *float64 {
	if c.Traces == 0 {
		return nil
	}
	return new(1 - float64(c.Bad)/float64(c.Traces))
}

// BudgetLeft is 1 with no bad trace, and below 0 once the budget is overspent.
func (o Objective) BudgetLeft(period Count) float64 { return 1 - *cmp.Or(o.burn(period), new(0.0)) }

func (o Objective) burn(c Count) *float64 {
	if c.Traces == 0 {
		return nil
	}
	return new(math.Round(float64(c.Bad)/float64(c.Traces)/(1-o.Target)*1e9) / 1e9) // 1 - 0.99 is not quite 0.01
}

// BurnRate is how many times faster than the target allows the budget is spent, over a pair of windows.
type BurnRate struct {
	ShortWindow, LongWindow Span
	Limit                   float64
	Short, Long             *float64 // nil with no trace
}

// LongestWindow is how far back burn rates look.
const LongestWindow Span = "6h"

// blipMinutes covers two minutes, wherever they begin.
const blipMinutes = 3

// BurnRates takes the counts of LongestWindow by the minute in which they begin.
func (o Objective) BurnRates(minutes map[time.Time]Count, now time.Time) []BurnRate {
	// Of a 30-day budget, these spend 2% in an hour, and 5% in six.
	rates := []BurnRate{{ShortWindow: "5m", LongWindow: "1h", Limit: 14.4}, {ShortWindow: "30m", LongWindow: LongestWindow, Limit: 6}}
	for i := range rates {
		rate := &rates[i]
		short, _ := sumWithWorst(minutes, rate.ShortWindow.Before(now))
		long, worst := sumWithWorst(minutes, rate.LongWindow.Before(now))
		// Against a strict target a short outage alone would pass the long window's limit too.
		rate.Short, rate.Long = o.burn(short), o.burn(long.Plus(worst, -1))
		// Against a loose one no burn could reach the limit, so half of all traces failing always does.
		rate.Limit = min(rate.Limit, max(1, *o.burn(Count{Traces: 2, Bad: 1})))
	}
	return rates
}

func sumWithWorst(minutes map[time.Time]Count, w filter.Window) (sum, worst Count) {
	var run Count
	first := analytics.StepStart(w.From, time.Minute)
	for at := first; at.Before(w.To); at = at.Add(time.Minute) {
		sum, run = sum.Plus(minutes[at], 1), run.Plus(minutes[at], 1)
		if past := at.Add(-blipMinutes * time.Minute); !past.Before(first) {
			run = run.Plus(minutes[past], -1)
		}
		if run.Bad > worst.Bad {
			worst = run
		}
	}
	return sum, worst
}

// ReadBurn fires if both windows of a pair are over its limit. It is nil if no short window has a trace.
func ReadBurn(rates []BurnRate) (r *Reading) {
	for _, rate := range rates {
		switch {
		case rate.Short == nil:
		case *rate.Short > rate.Limit && rate.Long != nil && *rate.Long > rate.Limit:
			return &Reading{true, *rate.Long, rate.Limit, fmt.Sprintf("the error budget is being spent %s times too fast over %s, and %s times over %s",
				rounded(*rate.Long), rate.LongWindow, rounded(*rate.Short), rate.ShortWindow)}
		case r == nil:
			r = &Reading{false, *rate.Short, rate.Limit, fmt.Sprintf("the burn rate over %s is %s", rate.ShortWindow, rounded(*rate.Short))}
		}
	}
	return r
}
