// Package demo makes up a week in the life of the agents of Example Outfitters, a shop that does not exist.
//
// The content files hold all that is said and sold. The others play it out.
package demo

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/signal"
)

const (
	batchSize = 500
	day       = 24 * time.Hour
)

// Week yields the seven days that end at now, in batches of signals that are not yet normalized or redacted
// and name no project. The same now gives the same signals. The shop keeps the hours of now's location.
func Week(now time.Time) iter.Seq[[]signal.Signal] {
	return func(yield func([]signal.Signal) bool) {
		w := &week{calendar: newCalendar(now), dice: dice{rand.New(rand.NewPCG(2026, 7))}, tallies: map[tallyKey]*tally{}}
		w.announce()
		for hour := w.start; hour.Before(now); hour = hour.Add(time.Hour) {
			w.playHour(hour)
			w.measureHour(hour)
			for len(w.pending) >= batchSize {
				if !yield(w.pending[:batchSize:batchSize]) {
					return
				}
				w.pending = w.pending[batchSize:]
			}
		}
		if len(w.pending) > 0 {
			yield(w.pending)
		}
	}
}

// week is the state of one telling.
type week struct {
	calendar
	dice
	pending []signal.Signal
	tallies map[tallyKey]*tally
}

func (w *week) playHour(hour time.Time) {
	moment := func() time.Time { return hour.Add(w.within(time.Hour)) }
	bustle := bustleAt(hour.Add(time.Hour / 2))
	for range w.count(5.4 * bustle) {
		w.supportChat(w.newVisit(moment()), weighted(w.dice, supportChats, func(c supportChat) int { return c.weight }))
	}
	for range w.count(3.4 * bustle) {
		w.adviceChat(w.newVisit(moment()), pick(w.dice, adviceChats))
	}
	for range w.count(4.2 * bustle) {
		w.triage(w.newVisit(moment()), weighted(w.dice, inbox, func(m mail) int { return m.weight }))
	}
	for range w.count(0.9 * bustle) {
		w.reviewRefund(w.newVisit(moment()), pick(w.dice, refundCases), nil)
	}
	for range 22 { // people who got no answer about a parcel come back
		if at := moment(); w.inIncident(at) {
			w.supportChat(w.newVisit(at), whereIsMyParcel)
		}
	}
	if hour.Hour() == translationHour {
		w.translateCatalog(hour)
	}
}

// record adds a record, unless its time has not come.
func (w *week) record(r signal.Record, common signal.Common, at time.Time) {
	if !at.After(w.now) {
		*r.Head() = signal.Header{Common: common, ID: w.hex(24), Timestamp: at}
		w.pending = append(w.pending, r)
	}
}

// dice is the one source of chance.
type dice struct{ *rand.Rand }

func (d dice) chance(p float64) bool { return d.Float64() < p }

func (d dice) between(low, high float64) float64 { return low + d.Float64()*(high-low) }

func (d dice) within(limit time.Duration) time.Duration { return time.Duration(d.Int64N(int64(limit))) }

// around has the long tail that latencies have.
func (d dice) around(median time.Duration) time.Duration {
	return time.Duration(float64(median) * math.Exp(0.35*d.NormFloat64()))
}

// count is a whole number that averages mean.
func (d dice) count(mean float64) int { return int(mean*d.between(0.6, 1.4) + d.Float64()) }

func (d dice) hex(digits int) string {
	return fmt.Sprintf("%016x%016x", d.Uint64(), d.Uint64())[:digits]
}

func pick[T any](d dice, options []T) T { return options[d.IntN(len(options))] }

func weighted[T any](d dice, options []T, weight func(T) int) T {
	total := 0
	for _, option := range options {
		total += weight(option)
	}
	left := d.IntN(total)
	return options[slices.IndexFunc(options, func(option T) bool {
		left -= weight(option)
		return left < 0
	})]
}
