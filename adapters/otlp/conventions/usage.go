package conventions

import (
	"cmp"
	"slices"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// placement says whether a count includes one of its parts.
type placement uint8

const (
	unknown placement = iota
	inside
	apart
)

// counts are token counts as a sender gave them.
type counts struct {
	signal.Usage
	total            int64
	cache, reasoning placement
}

// scopesWithCacheApart write an input count without the cache, and a total that does not reveal it.
var scopesWithCacheApart = []string{"@traceloop/instrumentation-anthropic"}

// usage takes the counts in attributes, and completes them from the reports that the span carries as JSON.
func (r *reading) usage() signal.Usage {
	count := func(s slot) int64 {
		n, _ := pick(r, s, asCount)
		return n
	}
	given := counts{Usage: signal.Usage{
		Input: count(inputTokens), Output: count(outputTokens),
		CachedInput: count(cacheReadTokens), CacheWrite: count(cacheWriteTokens), Reasoning: count(reasoningTokens),
	}}
	for _, c := range r.slots[totalTokens] {
		total, _ := asCount(r.value(c))
		given.total = cmp.Or(given.total, total)
	}
	for _, c := range r.slots[usageReport] {
		report := readCounts(r.value(c))
		given.complete(report)
		if c.convention == &explicit && report.Usage != (signal.Usage{}) {
			r.consume(c)
		}
	}
	for _, report := range r.facts.reports {
		given.complete(report)
	}
	if given.cache == unknown && (r.facts.cacheApart || slices.Contains(scopesWithCacheApart, r.scopeName())) {
		given.cache = apart
	}
	if r.span.Type == signal.Embedding {
		given.Input = cmp.Or(given.Input, given.total)
	}
	usage := given.inclusive()
	pick(r, totalTokens, func(v value.Value) (int64, bool) {
		total, ok := asCount(v)
		return total, ok && total == usage.Input+usage.Output
	})
	return usage
}

func asCount(v value.Value) (int64, bool) {
	const mostTokens = 1e12 // keeps sums far from overflow
	if n, ok := value.AsInt(v); ok && n >= 0 && n <= mostTokens {
		return n, true
	}
	return 0, false
}

func (c *counts) cached() int64 { return c.CachedInput + c.CacheWrite }

// complete fills in what c lacks from another account of the same call, which may also show what c leaves out.
func (c *counts) complete(other counts) {
	if c.Input == 0 {
		c.Input, c.cache = other.Input, other.cache
	}
	if c.Output == 0 {
		c.Output, c.reasoning = other.Output, other.reasoning
	}
	if c.Input == other.Input && c.Output == other.Output {
		c.total = cmp.Or(c.total, other.total)
	}
	c.CachedInput, c.CacheWrite = cmp.Or(c.CachedInput, other.CachedInput), cmp.Or(c.CacheWrite, other.CacheWrite)
	c.Reasoning = cmp.Or(c.Reasoning, other.Reasoning)

	whole := other.inclusive()
	switch {
	case c.cache != unknown || c.cached() == 0:
	case c.Input+c.cached() == whole.Input:
		c.cache = apart
	case c.Input == whole.Input && other.cache != unknown:
		c.cache = inside
	}
	if c.Reasoning > 0 && c.Output+c.Reasoning == whole.Output {
		c.reasoning = apart
	}
}

// inclusive adds in the parts that were counted apart: known to be, larger than their whole, or shown so by the total.
func (c *counts) inclusive() signal.Usage {
	usage, cached := c.Usage, c.cached()
	excess := c.total - c.Input - c.Output
	both := excess == cached+c.Reasoning
	cacheInExcess := c.cache == unknown && (both || excess == cached)
	if c.cache == apart || cacheInExcess || c.Input < cached {
		usage.Input += cached
	}
	if c.reasoning == apart || both || excess == c.Reasoning && !cacheInExcess || c.Output < c.Reasoning {
		usage.Output += c.Reasoning
	}
	return usage
}

// readCounts reads a usage object in the shape of any provider or framework.
func readCounts(v value.Value) counts {
	report, _ := v.(value.Object)
	if len(report) == 0 {
		return counts{}
	}
	in, _ := first(report, "prompt_tokens_details", "input_tokens_details", "input_token_details", "inputTokenDetails").(value.Object)
	out, _ := first(report, "completion_tokens_details", "output_tokens_details", "output_token_details", "outputTokenDetails").(value.Object)
	c := counts{total: countIn(report, "total_tokens", "totalTokens", "totalTokenCount", "total_token_count", "total")}
	c.Input = countIn(report, "prompt_tokens", "input_tokens", "promptTokens", "inputTokens", "promptTokenCount", "prompt_token_count")
	c.Output = countIn(report, "completion_tokens", "output_tokens", "completionTokens", "outputTokens", "candidatesTokenCount", "candidates_token_count")
	c.CachedInput = cmp.Or(countIn(in, "cached_tokens", "cache_read", "cacheReadTokens"),
		countIn(report, "cached_tokens", "cached_input_tokens", "cache_read_input_tokens", "cacheReadInputTokens", "cachedInputTokens",
			"cachedContentTokens", "cachedContentTokenCount", "cached_content_token_count", "prompt_cache_hit_tokens"))
	c.CacheWrite = cmp.Or(countIn(in, "cache_write_tokens", "cache_creation_tokens", "cache_creation", "cacheWriteTokens"),
		countIn(report, "cache_write_tokens", "cache_creation_input_tokens", "cacheWriteInputTokens", "cacheCreationInputTokens"))
	c.Reasoning = cmp.Or(countIn(out, "reasoning_tokens", "reasoning", "reasoningTokens"),
		countIn(report, "reasoning_tokens", "reasoningTokens", "thoughtsTokens", "thoughtsTokenCount", "thoughts_token_count"))

	isAnthropic := hasAny(report, "cache_read_input_tokens", "cache_creation_input_tokens") && !hasAny(report, "prompt_tokens", "total_tokens")
	if isAnthropic {
		c.cache = apart
	}
	if hasAny(report, "thoughtsTokenCount", "thoughts_token_count") {
		c.reasoning = apart
	}
	return c
}

func countIn(report value.Object, names ...string) int64 {
	for _, name := range names {
		if n, _ := asCount(report.Get(name)); n > 0 {
			return n
		}
	}
	return 0
}
