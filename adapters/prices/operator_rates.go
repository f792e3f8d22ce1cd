package prices

import (
	"errors"
	"fmt"
	"maps"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/domain/pricing"
	"github.com/mcpd/mcpd/domain/signal"
)

var rateKeys = []string{"input", "output", "cache_read", "cache_write", "reasoning"}

// statedRates holds the rates that the operator wrote, by key.
type statedRates map[string]signal.Money

// parseTiers reads an entry's own rates and then its tiers, each of which changes only what it states.
func parseTiers(entry object) (pricing.Tiers, error) {
	stated := statedRates{}
	if err := stated.update(entry); err != nil {
		return nil, err
	}
	if _, ok := stated["input"]; !ok {
		return nil, errors.New(`"input" is missing; give USD per million tokens, or 0 for a free model`)
	}
	var higher []jsontext.Value
	if raw, ok := entry["tiers"]; ok && json.Unmarshal(raw, &higher) != nil {
		return nil, fmt.Errorf(`"tiers" must be a list such as [%s]`, exampleTier)
	}
	tiers := pricing.Tiers{{Rates: stated.complete()}}
	for i, raw := range higher {
		tier, err := parseTier(raw, tiers[i].Above, stated)
		if err != nil {
			return nil, fmt.Errorf("tier %d: %w", i+1, err)
		}
		tiers = append(tiers, tier)
	}
	return tiers, nil
}

const exampleTier = `{"above": 200000, "input": 5}`

// parseTier also updates stated, for the next tier to start from.
func parseTier(raw jsontext.Value, floor int64, stated statedRates) (pricing.Tier, error) {
	fields, err := parseFields(raw, exampleTier, "above")
	if err != nil {
		return pricing.Tier{}, err
	}
	above, err := strconv.ParseInt(string(fields["above"]), 10, 64)
	if err != nil || above <= floor {
		return pricing.Tier{}, fmt.Errorf(`"above" must be a whole number of input tokens greater than %d`, floor)
	}
	if err := stated.update(fields); err != nil {
		return pricing.Tier{}, err
	}
	return pricing.Tier{Above: above, Rates: stated.complete()}, nil
}

func (s statedRates) update(fields object) error {
	for _, key := range rateKeys {
		raw, ok := fields[key]
		if !ok {
			continue
		}
		usd, err := strconv.ParseFloat(string(raw), 64)
		rate := signal.Dollars(usd)
		if err != nil || rate == nil {
			return fmt.Errorf("%q must be a number from 0 to 100000 (USD per million tokens), not %s", key, raw)
		}
		s[key] = *rate
	}
	return nil
}

// complete charges a kind of token that has no rate of its own as plain input or output.
func (s statedRates) complete() pricing.Rates {
	all := statedRates{"cache_read": s["input"], "cache_write": s["input"], "reasoning": s["output"]}
	maps.Copy(all, s)
	return pricing.Rates{
		Input:      all["input"],
		CacheRead:  all["cache_read"],
		CacheWrite: all["cache_write"],
		Output:     all["output"],
		Reasoning:  all["reasoning"],
	}
}
