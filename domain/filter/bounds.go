package filter

import (
	"math"
	"time"

	"github.com/mcpd/mcpd/domain/signal"
)

var epoch = time.Unix(0, 0).UTC()

// ParseTime reads an end of a window: an RFC 3339 time, or a date.
func ParseTime(text string) (_ time.Time, ok bool) {
	for _, layout := range []string{time.RFC3339Nano, time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			if t.Before(epoch) { // nothing older is stored, and the zero time would be no bound
				t = epoch
			}
			return t.UTC(), true
		}
	}
	return time.Time{}, false
}

// Nanos is a time as the stores count it. A filter can name any year, so it saturates where UnixNano would wrap.
func Nanos(t time.Time) int64 { return int64(t.Sub(epoch)) }

// SetBound sets the end of a range that a parameter names, and reports whether it names one.
func (f *Traces) SetBound(parameter string, n float64) bool {
	duration, cost := time.Duration(math.Round(n*1e6)), signal.Money(math.Round(n*1e9))
	switch parameter {
	case "min_duration_ms":
		f.Duration.Min = &duration
	case "max_duration_ms":
		f.Duration.Max = &duration
	case "min_cost_usd":
		f.Cost.Min = &cost
	case "max_cost_usd":
		f.Cost.Max = &cost
	case "min_score":
		f.Score.Value.Min = &n
	case "max_score":
		f.Score.Value.Max = &n
	default:
		return false
	}
	return true
}
