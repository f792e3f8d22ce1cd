package tenancy_test

import (
	"strings"
	"testing"

	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/tenancy"
)

func TestReach(t *testing.T) {
	for name, c := range map[string]struct {
		reach        tenancy.Reach
		enters, sole string
	}{
		"zero":       {tenancy.Reach{}, "", ""},
		"none":       {tenancy.Only(), "", ""},
		"one":        {tenancy.Only("a", "a"), "a", "a"},
		"two":        {tenancy.Only("a", "b"), "ab", ""},
		"all but":    {tenancy.AllBut("a"), "bA", ""},
		"everything": {tenancy.Everything(), "abA", ""},
	} {
		var names []string
		for _, wanted := range []string{"a", "b", "A"} {
			project, err := c.reach.Enter(wanted)
			if names = append(names, project.Name()); project.Name() == "" && !fault.Is(err, fault.Forbidden) {
				t.Errorf("%s, entering %s: %v", name, wanted, err)
			}
		}
		if entered := strings.Join(names, ""); entered != c.enters || c.reach.Sole() != c.sole || c.reach.IsEmpty() != (c.enters == "") {
			t.Errorf("%s: enters %q, sole %q, empty %v", name, entered, c.reach.Sole(), c.reach.IsEmpty())
		}
	}
}

func TestProjectNames(t *testing.T) {
	for name, valid := range map[string]bool{
		"acme": true, "team a/b": true, "決済": true, strings.Repeat("a", 128): true,
		"": false, strings.Repeat("a", 129): false, "a\x00": false, "a\nb": false, "\xff": false,
	} {
		if _, err := tenancy.Everything().Enter(name); (err == nil) != valid || fault.Is(err, fault.Invalid) == valid {
			t.Errorf("%q: %v", name, err)
		}
	}
}
