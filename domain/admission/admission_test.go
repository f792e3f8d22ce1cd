package admission_test

import (
	"math"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/admission"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestSamplingKeepsItsShareOfIDsThatCountUp(t *testing.T) {
	const traces = 10_000
	kept := map[float64]float64{}
	for n := 1; n <= traces; n++ {
		keptAtLess := false
		for _, rate := range []float64{0, 0.1, 0.5, 1} {
			keeps := admission.Policy{SampleRate: rate}.Keeps(fx.TraceID(n))
			if keptAtLess && !keeps {
				t.Fatalf("raising the rate to %v drops trace %d", rate, n)
			}
			if keptAtLess = keeps; keeps {
				kept[rate]++
			}
		}
	}
	if kept[0] != 0 || kept[1] != traces || math.Abs(kept[0.1]-1000) > 100 || math.Abs(kept[0.5]-5000) > 150 {
		t.Errorf("kept, by rate: %v", kept)
	}
}

func TestWait(t *testing.T) {
	const ms = time.Millisecond
	policy := admission.Policy{Limit: 100}
	for name, tc := range map[string]struct {
		spent, next int
		after, want time.Duration
	}{
		"the rest of the second fits":        {60, 40, 0, 0},
		"one more waits for its share":       {60, 41, 0, 10 * ms},
		"time refills it":                    {100, 50, 500 * ms, 0},
		"a huge batch fits a full bucket":    {0, 1000, 0, 0},
		"a huge batch waits until it's full": {10, 1000, 0, 100 * ms},
		"and leaves a debt":                  {1000, 100, time.Second, 9 * time.Second},
	} {
		spent := admission.Allowance{}.Spend(policy, tc.spent, fx.At(0))
		fx.Equal(t, name, spent.Wait(policy, tc.next, fx.At(tc.after)), tc.want)
	}
}

func TestATinyLimitIsStillALimit(t *testing.T) {
	policy := admission.Policy{Limit: 1e-9}
	if wait := (admission.Allowance{}).Spend(policy, 100, fx.At(0)).Wait(policy, 1, fx.At(time.Hour)); wait <= 0 {
		t.Errorf("wait %v", wait)
	}
}

func TestASenderThatWaitsAsToldGetsItsLimitAndNoMore(t *testing.T) {
	fx.Seeds(t, 100, func(t *testing.T, d fx.Dice) {
		policy, now, sent := admission.Policy{Limit: float64(10 + d.IntN(5000))}, fx.At(0), 0
		var allowance admission.Allowance
		for range 200 {
			n := 1 + d.IntN(int(policy.Limit))
			now = now.Add(allowance.Wait(policy, n, now))
			fx.Equal(t, "the wait after waiting", allowance.Wait(policy, n, now), 0)
			allowance, sent = allowance.Spend(policy, n, now), sent+n
		}
		if want := policy.Limit * (now.Sub(fx.At(0)).Seconds() + 1); math.Abs(float64(sent)-want) > 1 {
			t.Errorf("%d signals got in, want %.1f", sent, want)
		}
	})
}
