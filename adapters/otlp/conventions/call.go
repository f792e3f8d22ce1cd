package conventions

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// describeCall fills the fields that only a model call has.
func (r *reading) describeCall() {
	span := r.span
	for _, c := range r.slots[requestParameters] {
		r.facts.noteRequest(r.value(c))
	}
	span.Model, _ = pick(r, responseModel, asModel)
	span.Model = cmp.Or(span.Model, r.facts.responseModel)
	span.Model = cmp.Or(r.textOr(r.textOr(span.Model, embeddingModel), requestModel), r.facts.requestModel)
	span.ResponseID = cmp.Or(r.text(responseID), r.facts.responseID)
	span.Provider = cmp.Or(r.provider(), providerNamed(r.facts.provider))
	span.Usage = r.usage()
	r.takeCost()
	span.TimeToFirstToken = cmp.Or(r.duration(firstTokenMillis, time.Millisecond), r.duration(firstTokenSeconds, time.Second))
	if span.TimeToFirstToken == 0 {
		span.TimeToFirstToken, _ = pick(r, firstTokenTime, r.sinceStart)
	}
}

// asModel passes over the placeholder of a sender that saw no model in the response.
func asModel(v value.Value) (string, bool) {
	name, ok := asLabel(v)
	return name, ok && !strings.EqualFold(name, "unknown")
}

func (r *reading) takeCost() {
	if amount, ok := pick(r, cost, asMoney); ok {
		r.span.Cost = &amount
	}
}

// takeOwnCost serves a span that is no model call. A library's cost there restates calls, so only mcpd's attribute counts.
func (r *reading) takeOwnCost() {
	r.slots[cost] = slices.DeleteFunc(r.slots[cost], func(c candidate) bool { return c.convention != &explicit })
	r.takeCost()
}

func (r *reading) provider() (best string) {
	for _, c := range r.slots[provider] {
		given, _ := asLabel(r.value(c))
		if best == "" {
			best = providerNamed(given)
		}
		if best != "" && strings.EqualFold(given, best) {
			r.consume(c)
		}
	}
	return best
}

func asMoney(v value.Value) (signal.Money, bool) {
	if usd, ok := value.AsFloat(v); ok {
		if amount := signal.Dollars(usd); amount != nil {
			return *amount, true
		}
	}
	return 0, false
}

const longestWait = 24 * time.Hour

func (r *reading) duration(s slot, unit time.Duration) time.Duration {
	wait, _ := pick(r, s, func(v value.Value) (time.Duration, bool) {
		units, _ := value.AsFloat(v)
		nanos := units * float64(unit)
		return time.Duration(nanos), nanos > 0 && nanos < float64(longestWait)
	})
	return wait
}

func (r *reading) sinceStart(v value.Value) (time.Duration, bool) {
	moment, err := time.Parse(time.RFC3339Nano, value.Text(v))
	wait := moment.Sub(r.span.StartedAt)
	return wait, err == nil && wait > 0 && wait < longestWait
}
