package sqlstore_test

import (
	"os"
	"testing"

	"github.com/mcpd/mcpd/adapters/sqlstore"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/tool"
	"github.com/mcpd/mcpd/domain/upstream"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// storedServer has every field set.
func storedServer() *upstream.Server {
	killed := &tool.KillSwitch{Reason: "incident", At: fx.At(0)}
	defined := func(hash string) tool.Definition {
		return tool.Definition{Name: "look", Hash: hash, Problem: "p", Object: value.Object{{Key: "z", Value: value.Number("1.50")}, {Key: "a", Value: value.String("<\x00é>")}}}
	}
	return &upstream.Server{
		System: "jira", Endpoint: upstream.Endpoint{URL: "https://jira.test", Trust: upstream.Pinned, Pin: "pin"}, Manifest: true, Killed: killed,
		Certificate: &upstream.Certificate{Fingerprint: "f", Subject: "s", Issuer: "i", Names: []string{"n"}, NotAfter: fx.At(0), CAValid: true},
		LastError:   upstream.Failure{Code: "c", Message: "m"},
		Offer:       upstream.Offer{Revisions: []string{"r"}, Capabilities: value.Object{{Key: "tools", Value: value.Object{}}}},
		Tools:       map[string]*tool.Tool{"look": {Seen: defined("new"), Pinned: defined("old"), Absent: true, Proposed: tool.Update, Risk: tool.ReadOnly, Killed: killed}},
		Risks:       map[string]tool.Risk{"look": tool.Update}, Policies: "text", Approved: true, Pending: new(""),
		Scopes: policy.ScopeMapping{Groups: map[string][]string{"g": {"t/v"}}, Arguments: map[string]map[string]string{"look": {"a": "t"}}},
	}
}

// A renamed field would otherwise be read as absent, and a kill switch as lifted.
func TestAServerThatWasStoredEarlierIsReadWhole(t *testing.T) {
	path := newPath(t)
	store, err := sqlstore.OpenGateway(t.Context(), path)
	fx.NoError(t, err)
	defer store.Close()
	stored, err := os.ReadFile("testdata/gateway_server.json")
	fx.NoError(t, err)
	execute(t, path, "UPDATE gateway_revision SET revision = 7; INSERT INTO gateway_servers VALUES ('jira', 7, '"+string(stored)+"')")
	changes, err := store.Changes(t.Context(), 0)
	fx.NoError(t, err)
	want := storedServer()
	want.Revision = 7
	fx.Equal(t, "the server", changes.Servers["jira"], want)
}
