package conventions

import (
	"cmp"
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
	span.Model = cmp.Or(r.text(responseModel), r.facts.responseModel)
	span.Model = cmp.Or(r.textOr(r.textOr(span.Model, embeddingModel), requestModel), r.facts.requestModel)
	span.ResponseID = cmp.Or(r.text(responseID), r.facts.responseID)
	span.Provider = cmp.Or(r.provider(), providerNamed(r.facts.provider))
	span.Usage = r.usage()
	if amount, ok := pick(r, cost, asMoney); ok {
		span.Cost = &amount
	}
	span.TimeToFirstToken = cmp.Or(r.duration(firstTokenMillis, time.Millisecond), r.duration(firstTokenSeconds, time.Second))
	if span.TimeToFirstToken == 0 {
		span.TimeToFirstToken, _ = pick(r, firstTokenTime, r.sinceStart)
	}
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
