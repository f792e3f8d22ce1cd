// Package pricing works out what a model call cost from its provider, model, token counts and time.
package pricing

import "github.com/mcpd/mcpd/domain/signal"

// Provider is one seller's price list.
type Provider struct {
	ID        string
	Fallbacks []string // providers whose models it resells at their prices
	Models    []Model
}

// Model is one listing of a provider.
type Model struct {
	Names    []string // whole names, never prefixes
	Schedule Schedule // empty when the model is known but has no token rate
}

// Override is an operator's price, which comes before every listing.
type Override struct {
	Provider string // spelled as any sender would; empty for every provider
	Model    string
	Tiers    Tiers
}

// Table prices model calls. It is safe for concurrent use.
type Table struct {
	catalog   catalog
	overrides overrides
	resolved  cache
}

// NewTable indexes the prices. It keeps the schedules and tiers, which must not change afterwards.
func NewTable(providers []Provider, operator []Override) *Table {
	listed := newCatalog(providers)
	return &Table{catalog: listed, overrides: newOverrides(listed, operator)}
}

// Price sets the Cost of a normalized model call, and leaves other spans alone. The sender's cost
// stands unless it is 0 and the model has a price. A cost that cannot be known is nil, never 0.
func (t *Table) Price(span *signal.Span) {
	if !span.Type.IsModelCall() || (span.Cost != nil && *span.Cost != 0) {
		return
	}
	if schedule := t.scheduleOf(span.Provider, span.Model); len(schedule) > 0 {
		span.Cost = schedule.at(span.StartedAt).cost(span.Usage)
	}
}

func (t *Table) scheduleOf(provider, model string) Schedule {
	const longestName = 512 // bounds the cache's bytes and the work of a miss
	if len(provider) > longestName || len(model) > longestName {
		return nil
	}
	sent := listing{provider, model}
	schedule, ok := t.resolved.get(sent)
	if !ok {
		schedule = t.resolve(t.catalog.providerID(provider), folded(model))
		t.resolved.put(sent, schedule)
	}
	return schedule
}

func (t *Table) resolve(provider, model string) Schedule {
	seller, listed := t.catalog.resolve(provider, model)
	if own, ok := t.overrides.find(t.catalog.withoutPrefixes(model), seller, provider); ok {
		return own
	}
	return listed
}
