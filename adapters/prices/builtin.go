package prices

import (
	_ "embed"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mcpd/mcpd/domain/pricing"
	"github.com/mcpd/mcpd/domain/signal"
)

// tableJSON is written by generate/generate.js, which documents its shape.
//
//go:embed data/table.json
var tableJSON []byte

type listedProvider struct {
	ID        string   `json:"id"`
	Fallbacks []string `json:"fallbacks"`
	Models    []struct {
		Names   []string       `json:"names"`
		Periods []listedPeriod `json:"periods"`
	} `json:"models"`
}

type listedPeriod struct {
	From  time.Time  `json:"from"`
	Daily [2]int64   `json:"daily"` // start and end, in seconds from midnight UTC
	Tiers [][6]int64 `json:"tiers"` // above, then the rates in the order of pricing.Rates
}

func builtIn() ([]pricing.Provider, error) {
	var listed []listedProvider
	if err := json.Unmarshal(tableJSON, &listed, json.RejectUnknownMembers(true)); err != nil {
		return nil, err
	}
	providers := make([]pricing.Provider, len(listed))
	for i, provider := range listed {
		models := make([]pricing.Model, len(provider.Models))
		for j, model := range provider.Models {
			models[j].Names = model.Names
			for _, period := range model.Periods {
				models[j].Schedule = append(models[j].Schedule, period.toDomain())
			}
		}
		providers[i] = pricing.Provider{ID: provider.ID, Fallbacks: provider.Fallbacks, Models: models}
	}
	return providers, nil
}

func (p listedPeriod) toDomain() pricing.Period {
	period := pricing.Period{
		From:  p.From,
		Daily: pricing.Window{Start: time.Duration(p.Daily[0]) * time.Second, End: time.Duration(p.Daily[1]) * time.Second},
	}
	for _, tier := range p.Tiers {
		period.Tiers = append(period.Tiers, pricing.Tier{Above: tier[0], Rates: pricing.Rates{
			Input:      signal.Money(tier[1]),
			CacheRead:  signal.Money(tier[2]),
			CacheWrite: signal.Money(tier[3]),
			Output:     signal.Money(tier[4]),
			Reasoning:  signal.Money(tier[5]),
		}})
	}
	return period
}
