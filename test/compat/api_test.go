// Package compat holds mcpd to what it has released: the API spec, and the commands, flags and settings.
package compat

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/oasdiff/oasdiff/checker"
	"github.com/oasdiff/oasdiff/diff"
	"github.com/oasdiff/oasdiff/load"

	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

var release = flag.Bool("release", false, "take what is here now as released, once it has passed")

// released reads what the last release had. With -release, a test that passes then replaces it.
func released(t *testing.T, name string, current []byte) []byte {
	path := filepath.Join("released", name)
	t.Cleanup(func() {
		if *release && !t.Failed() {
			fx.NoError(t, os.WriteFile(path, current, 0o644))
		}
	})
	text, err := os.ReadFile(path)
	fx.NoError(t, err)
	return text
}

func currentSpec(t *testing.T) []byte {
	text, err := os.ReadFile("../../spec/mcpd.spec.json")
	fx.NoError(t, err)
	return text
}

func breakingChanges(t *testing.T, before, after []byte) (changes []string) {
	read := func(text []byte) *load.SpecInfo {
		spec, err := load.NewSpecInfoFromData(openapi3.NewLoader(), text, "spec", load.WithFlattenAllOf())
		fx.NoError(t, err)
		return spec
	}
	difference, sources, err := diff.GetWithOperationsSourcesMap(diff.NewConfig(), read(before), read(after))
	fx.NoError(t, err)
	// A client may rely on a field that is only sometimes there.
	strict := checker.WithSeverityLevels(map[string]checker.Level{checker.ResponseOptionalPropertyRemovedId: checker.ERR})
	for _, change := range checker.CheckBackwardCompatibility(checker.NewConfig(checker.GetAllChecks(), strict), difference, sources) {
		changes = append(changes, change.GetOperation()+" "+change.GetPath()+": "+change.GetUncolorizedText(checker.NewDefaultLocalizer()))
	}
	return changes
}

func TestTheAPIKeepsWhatWasReleased(t *testing.T) {
	t.Parallel()
	for _, change := range breakingChanges(t, released(t, "mcpd.spec.json", currentSpec(t)), currentSpec(t)) {
		t.Error(change)
	}
}

func TestABreakingChangeToTheAPIIsSeen(t *testing.T) {
	t.Parallel()
	for old, renamed := range map[string]string{`"/v1/api/traces"`: `"/v1/api/others"`, `"cost_usd"`: `"cost"`, `"name": "cursor"`: `"name": "after"`} {
		if breakingChanges(t, currentSpec(t), bytes.ReplaceAll(currentSpec(t), []byte(old), []byte(renamed))) == nil {
			t.Errorf("renaming %s passes", old)
		}
	}
}
