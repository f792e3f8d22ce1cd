package analytics_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/trace"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func tallyOf(durations ...time.Duration) *analytics.Tally {
	var tally analytics.Tally
	for _, d := range durations {
		tally.Observe(analytics.Observation{Duration: d, Failed: d%2 == 0, Totals: trace.Totals{Cost: 1}}, 1)
	}
	return &tally
}

func drawDurations(d fx.Dice) []time.Duration {
	durations := make([]time.Duration, 1+d.IntN(200))
	for i := range durations {
		durations[i] = time.Duration(math.Exp2(10 + 52*d.Float64())) // from a microsecond to over a century
	}
	return durations
}

func TestPercentilesAreWithinTheirPromise(t *testing.T) {
	fx.Seeds(t, 300, func(t *testing.T, d fx.Dice) {
		durations := drawDurations(d)
		slices.Sort(durations)
		for _, percent := range []int{1, 50, 95, 99, 100} {
			want := durations[(percent*len(durations)+99)/100-1]
			if got := tallyOf(durations...).Latency.Percentiles(float64(percent) / 100)[0]; math.Abs(float64(got-want)) > 0.022*float64(want) {
				t.Errorf("p%d is %v, want about %v", percent, got, want)
			}
		}
	})
}

func TestPercentilesOfNoTime(t *testing.T) {
	fx.Equal(t, "nothing", tallyOf().Latency.Percentiles(0.5), []time.Duration{0})
	fx.Equal(t, "instants", tallyOf(0, 999).Latency.Percentiles(1), []time.Duration{0})
}

func TestTalliesMergeEncodeAndAreTakenBackExactly(t *testing.T) {
	fx.Seeds(t, 100, func(t *testing.T, d fx.Dice) {
		a, b := drawDurations(d), drawDurations(d)
		merged := tallyOf(a...)
		merged.Merge(tallyOf(b...))
		fx.Equal(t, "merged", merged, tallyOf(slices.Concat(a, b)...))
		decoded, err := analytics.DecodeLatency(merged.Latency.Encode())
		fx.NoError(t, err)
		fx.Equal(t, "decoded", decoded, merged.Latency)
		for _, d := range slices.Concat(b, a) {
			merged.Observe(analytics.Observation{Duration: d, Failed: d%2 == 0, Totals: trace.Totals{Cost: 1}}, -1)
		}
		fx.Equal(t, "is zero", merged.IsZero(), true)
	})
}

// Rollups store buckets, so these numbers can never change.
func TestStoredBuckets(t *testing.T) {
	fx.Equal(t, "buckets", tallyOf(0, time.Microsecond, time.Millisecond, time.Second).Latency, analytics.Latency{0: 1, 1: 1, 160: 1, 319: 1})
	fx.Equal(t, "encoding", analytics.Latency{319: 2}.Encode(), []byte{0xbf, 2, 2})
	for _, damaged := range [][]byte{{0xbf}, {0xbf, 2}} {
		if _, err := analytics.DecodeLatency(damaged); !fault.Is(err, fault.Unavailable) {
			t.Errorf("%x gave the error %v, want one that names the damage", damaged, err)
		}
	}
}
