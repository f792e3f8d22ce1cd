package pricing

import "slices"

// listing is a model's name at a provider.
type listing struct{ provider, model string }

// catalog finds built-in prices. Providers are known by their squashed ids.
type catalog struct {
	schedules map[listing]Schedule
	lists     map[string][]string // for each provider: itself, then its fallbacks
}

func newCatalog(providers []Provider) catalog {
	c := catalog{schedules: map[listing]Schedule{}, lists: map[string][]string{}}
	for _, provider := range providers {
		id := squashed(provider.ID)
		c.lists[id] = []string{id}
		for _, fallback := range provider.Fallbacks {
			c.lists[id] = append(c.lists[id], squashed(fallback))
		}
		for _, model := range provider.Models {
			for _, name := range model.Names {
				c.schedules[listing{id, folded(name)}] = model.Schedule
			}
		}
	}
	return c
}

// resolve returns who most likely billed the call, and their price if they list one.
func (c catalog) resolve(provider, model string) (seller string, _ Schedule) {
	names := spellings(model)
	if _, schedule, ok := c.find(c.lists[provider], names); ok {
		return provider, schedule
	}
	relayed := c.mayRelay(provider)
	if named, rest, ok := c.cutPrefix(model); ok {
		if relayed && named != "" {
			provider = named
		}
		return c.resolve(provider, rest)
	}
	if !relayed {
		return provider, nil
	}
	if host, ok := sellerInName(model); ok {
		_, schedule, _ := c.find(c.lists[host], names)
		return host, schedule
	}
	if maker, schedule, ok := c.find(makers, names); ok {
		return maker, schedule
	}
	return provider, nil
}

// find prefers the fullest spelling, since a snapshot can have a price of its own.
func (c catalog) find(providers, names []string) (provider string, _ Schedule, ok bool) {
	for _, name := range names {
		for _, provider := range providers {
			if schedule, ok := c.schedules[listing{provider, name}]; ok {
				return provider, schedule, true
			}
		}
	}
	return "", nil, false
}

// mayRelay reports whether calls under this name may have been billed by someone else. A host with
// prices of its own is never given the maker's, and neither is a server that the sender runs.
func (c catalog) mayRelay(provider string) bool {
	return slices.Contains(relays, provider) || (c.lists[provider] == nil && !slices.Contains(selfHosted, provider))
}
