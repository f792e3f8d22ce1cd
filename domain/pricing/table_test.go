package pricing

import (
	"flag"
	"fmt"
	"math/big"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/mcpd/mcpd/domain/signal"
)

const dollar signal.Money = 1e9

var (
	standard = Rates{Input: 2 * dollar, CacheRead: dollar / 2, CacheWrite: 3 * dollar, Output: 10 * dollar, Reasoning: 20 * dollar}
	repriced = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
)

func flat(input signal.Money) Tiers { return Tiers{{Rates: Rates{Input: input}}} }

func sampleTable() *Table {
	return NewTable([]Provider{{ID: "openai", Models: []Model{
		{Names: []string{"tiered"}, Schedule: Schedule{{Tiers: Tiers{{Rates: standard}, {Above: 1000, Rates: Rates{Input: 4 * dollar, Output: 15 * dollar}}}}}},
		{Names: []string{"free"}, Schedule: Schedule{{Tiers: flat(0)}}},
		{Names: []string{"cheap"}, Schedule: Schedule{{Tiers: flat(dollar / 100)}}},
		{Names: []string{"rateless"}},
		{Names: []string{"dated"}, Schedule: Schedule{{Tiers: flat(dollar)}, {From: repriced, Tiers: flat(2 * dollar)}}},
		{Names: []string{"nightly"}, Schedule: Schedule{{Tiers: flat(dollar)}, {Daily: Window{22 * time.Hour, 6 * time.Hour}, Tiers: flat(2 * dollar)}}},
	}}}, nil)
}

func call(model string, usage signal.Usage) *signal.Span {
	return &signal.Span{Outline: signal.Outline{Type: signal.ModelGeneration, Model: model, Usage: usage}}
}

func billionths(amount int64) *signal.Money { return new(signal.Money(amount)) }

func TestPrice(t *testing.T) {
	some := signal.Usage{Input: 100}
	for name, tc := range map[string]struct {
		model      string
		usage      signal.Usage
		sent, want *signal.Money
	}{
		"each token is charged once, at its own rate": {
			"tiered", signal.Usage{Input: 1000, CachedInput: 600, CacheWrite: 100, Output: 50, Reasoning: 20}, nil,
			billionths(300*2000 + 600*500 + 100*3000 + 30*10_000 + 20*20_000),
		},
		"one token past a tier reprices the whole call": {"tiered", signal.Usage{Input: 1001, Output: 10}, nil, billionths(1001*4000 + 10*15_000)},
		"the sender's cost wins":                        {"tiered", some, billionths(7), billionths(7)},
		"the sender's 0 loses to a price":               {"tiered", some, billionths(0), billionths(200_000)},
		"the sender's 0 loses even with no usage":       {"tiered", signal.Usage{}, billionths(0), nil},
		"the sender's 0 stands for an unknown model":    {"unknown", some, billionths(0), billionths(0)},
		"an unknown model":                              {"unknown", some, nil, nil},
		"no model":                                      {"", some, nil, nil},
		"a model with no token rate":                    {"rateless", some, nil, nil},
		"no usage":                                      {"tiered", signal.Usage{}, nil, nil},
		"a free model":                                  {"free", some, nil, billionths(0)},
		"the most tokens that a span can have":          {"cheap", signal.Usage{Input: 1e12}, nil, new(10_000 * dollar)},
		"more than a span can cost":                     {"tiered", signal.Usage{Input: 1e12, Output: 1e12}, nil, nil},
	} {
		t.Run(name, func(t *testing.T) {
			span := call(tc.model, tc.usage)
			span.Cost = tc.sent
			sampleTable().Price(span)
			if diff := cmp.Diff(tc.want, span.Cost); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestOnlyModelCallsArePriced(t *testing.T) {
	for _, kind := range signal.SpanTypes {
		span := call("tiered", signal.Usage{Input: 1})
		span.Type = kind
		sampleTable().Price(span)
		if (span.Cost != nil) != kind.IsModelCall() {
			t.Errorf("%s has cost %v", kind, span.Cost)
		}
	}
}

func TestPriceFollowsTheStartTime(t *testing.T) {
	tokyo := time.FixedZone("JST", 9*60*60)
	for name, tc := range map[string]struct {
		model string
		at    time.Time
		want  signal.Money
	}{
		"before a new price": {"dated", repriced.Add(-1), dollar},
		"as it starts":       {"dated", repriced, 2 * dollar},
		"before a window":    {"nightly", repriced.Add(22*time.Hour - 1), dollar},
		"as it opens":        {"nightly", repriced.Add(22 * time.Hour), 2 * dollar},
		"past midnight":      {"nightly", repriced.Add(time.Hour), 2 * dollar},
		"as it closes":       {"nightly", repriced.Add(6 * time.Hour), dollar},
		"windows are in UTC": {"nightly", repriced.Add(time.Hour).In(tokyo), 2 * dollar},
	} {
		t.Run(name, func(t *testing.T) {
			span := call(tc.model, signal.Usage{Input: 1e6})
			span.StartedAt = tc.at
			sampleTable().Price(span)
			if diff := cmp.Diff(&tc.want, span.Cost); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestCacheStaysBoundedUnderConcurrentUse(t *testing.T) {
	table := sampleTable()
	var wg sync.WaitGroup
	for worker := range 4 {
		wg.Go(func() {
			for i := range mostCached / 2 {
				known := call("tiered", signal.Usage{Input: 1})
				table.Price(call(fmt.Sprint("model-", worker, "x", i), known.Usage))
				table.Price(known)
				if known.Cost == nil || *known.Cost != 2000 {
					t.Errorf("cost %v, want 2000", known.Cost)
					return
				}
			}
		})
	}
	wg.Wait()
	if size := len(table.resolved.schedules); size > mostCached {
		t.Errorf("the cache holds %d names", size)
	}
}

func TestCostIsTheExactSumRoundedOnce(t *testing.T) {
	seedRapid(t)
	rapid.Check(t, func(t *rapid.T) {
		tokens := rapid.SliceOfN(rapid.Int64Range(1, 1e12), 5, 5).Draw(t, "tokens")
		rate := rapid.SliceOfN(rapid.Map(rapid.Int64Range(0, 1e14), func(n int64) signal.Money { return signal.Money(n) }), 5, 5).Draw(t, "rates")
		exact := big.NewInt(500_000)
		for i := range tokens {
			exact.Add(exact, new(big.Int).Mul(big.NewInt(tokens[i]), big.NewInt(int64(rate[i]))))
		}
		var want *signal.Money
		if exact.Div(exact, big.NewInt(1e6)).Cmp(big.NewInt(int64(100_000*dollar))) <= 0 {
			want = billionths(exact.Int64())
		}
		got := Rates{rate[0], rate[1], rate[2], rate[3], rate[4]}.cost(signal.Usage{
			Input: tokens[0] + tokens[1] + tokens[2], CachedInput: tokens[1], CacheWrite: tokens[2],
			Output: tokens[3] + tokens[4], Reasoning: tokens[4],
		})
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatal(diff)
		}
	})
}

// seedRapid makes the run repeatable, unless -rapid.seed asks for another.
func seedRapid(t *testing.T) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
}
