package signal

import "math"

// Usage counts tokens. Input includes both cache counts, and Output includes Reasoning.
type Usage struct {
	Input       int64
	Output      int64
	CachedInput int64
	CacheWrite  int64
	Reasoning   int64
}

// IsZero reports whether no count is known.
func (u Usage) IsZero() bool { return u == Usage{} }

// Add adds other, sign times: 1 to count it, -1 to take it back.
func (u *Usage) Add(other Usage, sign int64) {
	u.Input += sign * other.Input
	u.Output += sign * other.Output
	u.CachedInput += sign * other.CachedInput
	u.CacheWrite += sign * other.CacheWrite
	u.Reasoning += sign * other.Reasoning
}

// normalized drops counts that no call can have, and adds in a part that is
// larger than its whole, which proves that the sender counted it apart.
func (u Usage) normalized() Usage {
	const mostTokens = 1e12 // keeps sums far from overflow
	for _, count := range []*int64{&u.Input, &u.Output, &u.CachedInput, &u.CacheWrite, &u.Reasoning} {
		if *count < 0 || *count > mostTokens {
			*count = 0
		}
	}
	if cached := u.CachedInput + u.CacheWrite; u.Input < cached {
		u.Input += cached
	}
	if u.Output < u.Reasoning {
		u.Output += u.Reasoning
	}
	return u
}

// Money is billionths of a US dollar, so that totals add and subtract exactly.
type Money int64

// Dollars converts an amount that a sender gave. It returns nil for one that no span can cost.
func Dollars(usd float64) *Money {
	const mostDollars = 1e5 // keeps sums far from overflow
	if usd >= 0 && usd <= mostDollars {
		return new(Money(math.Round(usd * 1e9)))
	}
	return nil
}

// USD is the amount in dollars.
func (m Money) USD() float64 { return float64(m) / 1e9 }
