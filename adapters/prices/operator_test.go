package prices_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/adapters/prices"
	"github.com/mcpd/mcpd/domain/signal"
)

func fileOf(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "prices.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOperatorsPricesComeFirst(t *testing.T) {
	savedOnWindows := "\uFEFF" + strings.ReplaceAll(`{
		"My-Model": {"input": 7},
		"acme/tuned": {"input": 8},
		"llama3.1:8b": {"provider": "ollama", "input": 0},
		"gpt-4o": [{"input": 1}, {"provider": "azure", "input": 2}],
		"gpt-4o-2024-11-20": {"input": 3},
		"claude-haiku-4-5": {"provider": "anthropic", "input": 4},
		"house": {"provider": "Acme Cloud", "input": 5}
	}`, "\n", "\r\n")
	table := load(t, fileOf(t, savedOnWindows))
	for _, tc := range []struct {
		provider, model string
		rate            float64
	}{
		{"", "my-model", 7},
		{"groq", "my-model-2026-01-01", 7},
		{"", "openai/my-model", 7},
		{"", "my-model-pro", unpriced},
		{"vllm", "hosted_vllm/acme/tuned", 8},
		{"Ollama", "llama3.1:8b", 0},
		{"", "ollama/llama3.1:8b", 0},
		{"openai", "llama3.1:8b", unpriced},
		{"openai", "gpt-4o-2024-08-06", 1},
		{"azure.ai.openai", "gpt-4o", 2},
		{"litellm", "azure/gpt-4o", 2},
		{"azure", "gpt-4o-2024-11-20", 3},
		{"openai", "gpt-4o-mini", 0.15},
		{"", "claude-haiku-4-5-20251001", 4},
		{"gcp.vertex_ai", "claude-haiku-4-5", 1},
		{"acme_cloud", "house", 5},
		{"", "house", unpriced},
	} {
		if got := inputRate(table, tc.provider, tc.model); got != tc.rate {
			t.Errorf("%q at %q has the input rate %v, want %v", tc.model, tc.provider, got, tc.rate)
		}
	}
}

func TestOperatorsRatesAndTiers(t *testing.T) {
	table := load(t, fileOf(t, `{"m": {"input": 2, "output": 10, "cache_read": 1,
		"tiers": [{"above": 100, "input": 4}, {"above": 200, "output": 20, "reasoning": 30}]}}`))
	for input, millionths := range map[int64]signal.Money{
		100: 70*2 + 10*1 + 20*2 + 3*10 + 2*10,
		101: 71*4 + 10*1 + 20*4 + 3*10 + 2*10,
		201: 171*4 + 10*1 + 20*4 + 3*20 + 2*30,
	} {
		usage := signal.Usage{Input: input, CachedInput: 10, CacheWrite: 20, Output: 5, Reasoning: 2}
		if got := costOf(table, call("", "m", usage)); got != millionths*1000 {
			t.Errorf("%d input tokens cost %d, want %d", input, got, millionths*1000)
		}
	}
}

func TestMistakesInTheFileAreNamed(t *testing.T) {
	for content, want := range map[string]string{
		``:                                 `line 1: invalid JSON`,
		`[]`:                               `must be an object`,
		`null`:                             `must be an object`,
		"{\n\"m\": {\n\"input\": $2}}":     `line 3: invalid JSON at ["m" "input"]`,
		`{"m": {"input": 1}, "m": {}}`:     `at ["m"]: duplicate`,
		`{"m": {"input": 1}} {}`:           `invalid JSON`,
		`{" ": {"input": 1}}`:              `model " ": needs a name`,
		`{"m": 2.5}`:                       `model "m": must be an object`,
		`{"m": []}`:                        `model "m": must be an object`,
		`{"m": {"output": 1}}`:             `model "m": "input" is missing`,
		`{"m": {"input": 1, "cached": 1}}`: `model "m": unknown key "cached"`,
		`{"m": {"input": -1}}`:             `model "m": "input" must be a number`,
		`{"m": {"input": "1"}}`:            `model "m": "input" must be a number`,
		`{"m": {"input": null}}`:           `model "m": "input" must be a number`,
		`{"m": {"input": 1e999}}`:          `model "m": "input" must be a number`,

		`{"m": {"input": 1, "provider": 3}}`:                            `model "m": "provider" must be a string`,
		`{"m": {"input": 1}, "M": {"input": 2}}`:                        `model "m": has two prices`,
		`{"m": {"input": 1, "tiers": {}}}`:                              `model "m": "tiers" must be a list`,
		`{"m": {"input": 1, "tiers": [{"input": 2}]}}`:                  `model "m": tier 1: "above" must be`,
		`{"m": {"input": 1, "tiers": [{"above": 9}, {"above": 9}]}}`:    `model "m": tier 2: "above" must be`,
		`{"m": {"input": 1, "tiers": [{"above": 9, "output": -2}]}}`:    `model "m": tier 1: "output" must be a number`,
		`{"m": {"input": 1, "tiers": [{"above": 9, "provider": "x"}]}}`: `model "m": tier 1: unknown key "provider"`,
	} {
		path := fileOf(t, content)
		if _, err := prices.Load(path); err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want the file's name and: %s", content, err, want)
		}
	}
}

func TestMissingFileIsAnError(t *testing.T) {
	if _, err := prices.Load(filepath.Join(t.TempDir(), "absent.json")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
