// Package contract is the one suite that every store passes, the in-memory fake
// too. It is handed a constructor and never asks which store it has.
package contract

import (
	"testing"

	"github.com/mcpd/mcpd/ports"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// Store is the ports that the Signals suite covers.
type Store = ports.SignalStore

// Signals holds a store to the comments of its ports. open returns an empty store, and closes it when the test ends.
func Signals(t *testing.T, open func(*testing.T) Store) {
	for topic, cases := range map[string]cases{
		"round trip":  roundTripCases,
		"projection":  projectionCases,
		"calls":       callCases,
		"content":     contentCases,
		"lists":       listCases,
		"records":     recordCases,
		"search":      searchCases,
		"charts":      chartCases,
		"groups":      groupCases,
		"projects":    projectCases,
		"concurrency": concurrencyCases,
		"erasure":     erasureCases,
		"census":      censusCases,
		"sweeps":      sweepCases,
		"extremes":    extremeCases,
		"ledger":      ledgerCases,
		"documents":   documentCases,
	} {
		t.Run(topic, func(t *testing.T) {
			for name, run := range cases {
				t.Run(name, func(t *testing.T) {
					t.Parallel()
					run(t, client{open(t), fx.Project("shop")})
				})
			}
		})
	}
}

// cases are one topic's behaviours, by name. Each gets a store of its own.
type cases map[string]func(*testing.T, client)
