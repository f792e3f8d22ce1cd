// Package runstore is the one suite that every run store passes, the in-memory fake too.
package runstore

import (
	"testing"

	"github.com/mcpd/mcpd/ports"
)

// Suite holds a store to the comments of its ports. open returns an empty store, and closes it when the test ends.
func Suite(t *testing.T, open func(*testing.T) ports.RunStore) {
	for topic, cases := range map[string]cases{"updates": updateCases, "queues": queueCases, "reads": readCases, "removal": removalCases} {
		t.Run(topic, func(t *testing.T) {
			for name, run := range cases {
				t.Run(name, func(t *testing.T) {
					t.Parallel()
					run(t, NewClient(t, open(t)))
				})
			}
		})
	}
}

// cases are one topic's behaviours, by name. Each gets a store of its own.
type cases map[string]func(*testing.T, *Client)
