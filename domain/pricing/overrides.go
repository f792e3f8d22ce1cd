package pricing

// overrides are the operator's prices. An empty provider stands for every provider.
type overrides map[listing]Schedule

func newOverrides(listed catalog, operator []Override) overrides {
	o := make(overrides, len(operator))
	for _, override := range operator {
		o[listing{listed.providerID(override.Provider), folded(override.Model)}] = Schedule{{Tiers: override.Tiers}}
	}
	return o
}

// find takes the fullest name that has an entry, and for that name the most particular provider.
func (o overrides) find(models []string, seller, sender string) (Schedule, bool) {
	if len(o) == 0 {
		return nil, false
	}
	for _, model := range models {
		for _, name := range spellings(model) {
			for _, provider := range []string{seller, sender, ""} {
				if schedule, ok := o[listing{provider, name}]; ok {
					return schedule, true
				}
			}
		}
	}
	return nil, false
}
