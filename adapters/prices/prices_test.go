package prices_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/prices"
	"github.com/mcpd/mcpd/domain/pricing"
	"github.com/mcpd/mcpd/domain/signal"
)

const unpriced = -1

func load(t testing.TB, operatorFile string) *pricing.Table {
	t.Helper()
	table, err := prices.Load(operatorFile)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func call(provider, model string, usage signal.Usage) *signal.Span {
	return &signal.Span{Outline: signal.Outline{
		Type: signal.ModelGeneration, Provider: provider, Model: model, Usage: usage,
		StartedAt: time.Date(2026, 10, 15, 12, 0, 0, 0, time.UTC),
	}}
}

func costOf(table *pricing.Table, span *signal.Span) signal.Money {
	table.Price(span)
	if span.Cost == nil {
		return unpriced
	}
	return *span.Cost
}

// inputRate is in USD per million tokens.
func inputRate(table *pricing.Table, provider, model string) float64 {
	cost := costOf(table, call(provider, model, signal.Usage{Input: 1000}))
	if cost == unpriced {
		return unpriced
	}
	return (cost * 1000).USD()
}

func TestCostsMatchTheSourcesOwnCalculator(t *testing.T) {
	golden, err := os.ReadFile("testdata/golden.tsv")
	if err != nil || len(golden) == 0 {
		t.Fatalf("read %d bytes, error %v", len(golden), err)
	}
	table := load(t, "")
	for row := range strings.Lines(string(golden)) {
		// The other counts are those of generate/golden.js.
		span := call("", "", signal.Usage{CachedInput: 3001, CacheWrite: 1009, Output: 2003, Reasoning: 503})
		var at int64
		var want signal.Money
		columns := strings.SplitN(row, "\t", 3)
		if _, err := fmt.Sscan(columns[2], &at, &span.Usage.Input, &want); err != nil {
			t.Fatalf("%q: %v", row, err)
		}
		span.Provider, span.Model, span.StartedAt = columns[0], columns[1], time.Unix(at, 0)
		// The source sums in floating point, so it may round the last digit the other way.
		if got := costOf(table, span); got == unpriced || got < want-1 || got > want+1 {
			t.Errorf("%q: got %d", row, got)
		}
	}
}

func TestSourceIsCreditedInTheNoticeAndTheManual(t *testing.T) {
	name, version, date := prices.Source()
	for _, file := range []string{"data/LICENSE", "../../docs/prices.md"} {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, fact := range []string{name, version, date, "MIT"} {
			if !strings.Contains(string(text), fact) {
				t.Errorf("%s does not mention %s", file, fact)
			}
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		load(b, "")
	}
}

func BenchmarkPrice(b *testing.B) {
	table, span := load(b, ""), call("openai", "gpt-4o-2024-08-06", signal.Usage{Input: 1200, CachedInput: 1000, Output: 80})
	b.ReportAllocs()
	for b.Loop() {
		span.Cost = nil
		table.Price(span)
	}
}
