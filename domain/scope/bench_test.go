package scope_test

import (
	"fmt"
	"testing"

	"github.com/mcpd/mcpd/domain/scope"
)

// BenchmarkIngestChecks is all that keys add to a request of 512 spans, among 1,000 projects.
func BenchmarkIngestChecks(b *testing.B) {
	projects := map[string]scope.Keys{}
	for i := range 1000 {
		projects[fmt.Sprint("project-", i)] = scope.Keys{scope.Ingest: {{Secret: fmt.Sprint("key-", i)}}}
	}
	ring := scope.NewKeyring(nil, projects)
	for b.Loop() {
		caller := ring.Identify("key-500")
		project := caller.SoleProject(scope.Ingest)
		for range 512 {
			if _, err := caller.Enter(scope.Ingest, project); err != nil {
				b.Fatal(err)
			}
		}
	}
}
