package scope_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/scope"
)

func TestPresented(t *testing.T) {
	basic := func(text string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte(text)) }
	for _, c := range []struct{ mcpdKey, authorization, want string }{
		{"", "", ""},
		{"k", "", "k"},
		{"k", "Bearer the-proxy's", "k"},
		{" ", "Bearer k", "k"},
		{"", "bEARER   k ", "k"},
		{"", "Bearer", ""},
		{"", "k", ""},
		{"", "Digest k", ""},
		{"", basic("user:k"), "k"},
		{"", basic(":k:with:colons"), "k:with:colons"},
		{"", basic("k"), ""},
		{"", strings.TrimRight(basic("user:secret"), "="), "secret"},
		{"", basic("user:four") + "!", ""},
	} {
		if got := scope.Presented(c.mcpdKey, c.authorization); got != c.want {
			t.Errorf("Presented(%q, %q) = %q, want %q", c.mcpdKey, c.authorization, got, c.want)
		}
	}
}

func TestSoleProject(t *testing.T) {
	ring := scope.NewKeyring(scope.Keys{scope.Read: {{Secret: "top"}}}, map[string]scope.Keys{
		"acme": {scope.Read: {{Secret: "one"}, {Secret: "both"}, {Secret: "mixed"}, {Secret: "top"}}},
		"beta": {scope.Read: {{Secret: "both"}}, scope.Write: {{Secret: "mixed"}}},
	})
	for _, c := range []struct {
		key   string
		scope scope.Scope
		want  string
	}{
		{"one", scope.Read, "acme"},
		{"one", scope.Ingest, "acme"}, // an open scope
		{"mixed", scope.Read, "acme"},
		{"mixed", scope.Write, "beta"},
		{"both", scope.Read, ""},
		{"top", scope.Read, ""},
		{"unknown", scope.Read, ""},
	} {
		if got := ring.Identify(c.key).SoleProject(c.scope); got != c.want {
			t.Errorf("%s for %s: %q, want %q", c.key, c.scope, got, c.want)
		}
	}
}

func TestOnlyIngestIsOpenToAForeignPage(t *testing.T) {
	caller := scope.NewKeyring(nil, nil).Identify("")
	caller.ForeignPage = true
	for _, s := range scope.All {
		if _, err := caller.Enter(s, "acme"); fault.Is(err, fault.Unauthenticated) == (s == scope.Ingest) {
			t.Errorf("%s: %v", s, err)
		}
	}
}

func TestACallerIsNamedWithoutItsKey(t *testing.T) {
	ring := scope.NewKeyring(scope.Keys{scope.Ingest: {{Secret: "abc"}}, scope.Read: {{Name: "ops", Secret: "abc"}}}, nil)
	for key, want := range map[string]string{"abc": "ba7816bf8f01cfea ops", "abd": "anonymous ", "": "anonymous "} {
		if caller := ring.Identify(key); fmt.Sprint(caller.Principal(), " ", caller.KeyName()) != want {
			t.Errorf("%q is %s %s, want %s", key, caller.Principal(), caller.KeyName(), want)
		}
	}
}
