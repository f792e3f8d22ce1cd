package pricing

import "time"

// Schedule is a model's prices over time. The last period that covers a moment prices it, else the first.
type Schedule []Period

// Period is a price and when it applies.
type Period struct {
	From  time.Time // zero for always
	Daily Window    // zero for all day
	Tiers Tiers     // empty when the model has no token rate then
}

// Window is a part of each day, counted from midnight UTC. It holds Start but not End, and runs
// over midnight when End is the earlier.
type Window struct{ Start, End time.Duration }

func (s Schedule) at(moment time.Time) Tiers {
	current := len(s) - 1
	for current > 0 && !s[current].covers(moment) {
		current--
	}
	return s[current].Tiers
}

func (p *Period) covers(moment time.Time) bool {
	return !moment.Before(p.From) && p.Daily.covers(moment)
}

func (w Window) covers(moment time.Time) bool {
	clock := moment.Sub(moment.Truncate(24 * time.Hour))
	if w.End <= w.Start {
		return clock >= w.Start || clock < w.End
	}
	return clock >= w.Start && clock < w.End
}
