package pricing

import (
	"math/bits"

	"github.com/mcpd/mcpd/domain/signal"
)

// Rates are what a million tokens of each kind cost. None is negative.
type Rates struct {
	Input      signal.Money // neither read from nor written to the cache
	CacheRead  signal.Money
	CacheWrite signal.Money
	Output     signal.Money // other than reasoning
	Reasoning  signal.Money
}

// Tier prices the whole of a call, output too, that has more than Above input tokens.
type Tier struct {
	Above int64
	Rates Rates
}

// Tiers ascend by Above. The first also prices every call that reaches no other.
type Tiers []Tier

func (tiers Tiers) cost(usage signal.Usage) *signal.Money {
	if len(tiers) == 0 || usage.IsZero() {
		return nil
	}
	reached := len(tiers) - 1
	for reached > 0 && usage.Input <= tiers[reached].Above {
		reached--
	}
	return tiers[reached].Rates.cost(usage)
}

func (r Rates) cost(usage signal.Usage) *signal.Money {
	var total charge
	total.add(usage.Input-usage.CachedInput-usage.CacheWrite, r.Input)
	total.add(usage.CachedInput, r.CacheRead)
	total.add(usage.CacheWrite, r.CacheWrite)
	total.add(usage.Output-usage.Reasoning, r.Output)
	total.add(usage.Reasoning, r.Reasoning)
	return total.money()
}

// charge is a sum of tokens times rates, in 128 bits so that it is exact and is rounded only once.
type charge struct{ high, low uint64 }

func (c *charge) add(tokens int64, rate signal.Money) {
	if tokens <= 0 || rate <= 0 {
		return
	}
	high, low := bits.Mul64(uint64(tokens), uint64(rate))
	var carry uint64
	c.low, carry = bits.Add64(c.low, low, 0)
	c.high += high + carry
}

// money is nil for more than a span can cost: a few such amounts would overflow a store's totals.
func (c *charge) money() *signal.Money {
	const tokensPerRate = 1_000_000
	if c.high >= tokensPerRate {
		return nil
	}
	amount, remainder := bits.Div64(c.high, c.low, tokensPerRate)
	billionths := float64(amount)
	if remainder >= tokensPerRate/2 {
		billionths++
	}
	return signal.Dollars(billionths / 1e9)
}
