package contract

import (
	"errors"
	"fmt"
	"maps"
	"sync"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/confirmation"
	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/tool"
	"github.com/mcpd/mcpd/domain/upstream"
	"github.com/mcpd/mcpd/ports"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// GatewayStore is the database of the gateway and the broker.
type GatewayStore interface {
	ports.Registry
	ports.BrokerStore
}

// Gateway holds a store to the comments of its ports. open gives one that is empty, as two replicas see it.
func Gateway(t *testing.T, open func(*testing.T) (a, b GatewayStore)) {
	for _, cases := range []map[string]func(t *testing.T, a, b GatewayStore){registryCases, brokerStoreCases} {
		for name, run := range cases {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				a, b := open(t)
				run(t, a, b)
			})
		}
	}
}

func becoming[T any](record *T) func(*T) (*T, error) {
	return func(*T) (*T, error) { return record, nil }
}

func fullServer() *upstream.Server {
	killed := &tool.KillSwitch{Reason: "a leak\x00", At: fx.At(time.Nanosecond)}
	return &upstream.Server{
		System: "jira", Endpoint: upstream.Endpoint{URL: "https://jira.test/mcp", Trust: upstream.Pinned, Pin: "sha256:00"}, Manifest: true, Killed: killed,
		Certificate: &upstream.Certificate{Fingerprint: "sha256:01", Subject: "CN=é", Issuer: "CN=ca", Names: []string{"jira.test"}, NotAfter: fx.At(time.Hour), CAValid: true},
		LastError:   upstream.Failure{Code: "manifest_invalid", Message: "no"},
		Offer:       upstream.Offer{Revisions: []string{"2026-07-28"}, Capabilities: fx.Object(`{"tools":{"listChanged":true}}`)},
		Tools: map[string]*tool.Tool{"find": {
			Seen:   tool.Define(fx.JSON(`{"name":"find","z":9007199254740993,"description":"<\u0000\u202e>","inputSchema":{"type":"object"}}`)),
			Pinned: tool.Define(fx.JSON(`{"name":"find"}`)), Absent: true, Proposed: tool.Update, Risk: tool.Destructive, Killed: killed,
		}},
		Risks: map[string]tool.Risk{"find": tool.Update}, Policies: "permit", Approved: true, Pending: new(""),
		Scopes: policy.ScopeMapping{Groups: map[string][]string{"a": {"project/A"}}, Arguments: map[string]map[string]string{"find": {"key": "project"}}},
	}
}

var registryCases = map[string]func(t *testing.T, a, b GatewayStore){
	"a server comes back whole, and storing it again is no change": func(t *testing.T, a, b GatewayStore) {
		for range 2 {
			fx.Equal(t, "the revision", got(a.UpdateServer(t.Context(), "jira", becoming(fullServer())))(t), 1)
		}
		want := fullServer()
		want.Revision = 1
		fx.Equal(t, "the changes", got(b.Changes(t.Context(), 0))(t), upstream.Changes{Revision: 1, Servers: map[string]*upstream.Server{"jira": want}})
	},
	"changes are those after a revision, deletions too": func(t *testing.T, a, b GatewayStore) {
		override := &policy.Override{ID: "stop", System: "jira", Text: "forbid"}
		got(a.UpdateServer(t.Context(), "jira", becoming(fullServer())))(t)
		got(a.UpdateOverride(t.Context(), "stop", becoming(override)))(t)
		got(b.MarkOffboarded(t.Context(), "ann", fx.At(0)))(t)
		fx.Equal(t, "after the first", got(b.Changes(t.Context(), 1))(t), upstream.Changes{
			Revision: 3, Overrides: map[string]*policy.Override{"stop": override}, OverridesRevision: 2, Offboarded: map[string]time.Time{identity.Key("ann"): fx.At(0)},
		})
		got(a.UpdateOverride(t.Context(), "stop", becoming[policy.Override](nil)))(t)
		for _, system := range []string{"jira", "jira", "never"} {
			fx.Equal(t, "the revision", got(a.UpdateServer(t.Context(), system, becoming[upstream.Server](nil)))(t), 5)
		}
		fx.Equal(t, "after the third", got(b.Changes(t.Context(), 3))(t), upstream.Changes{
			Revision: 5, Servers: map[string]*upstream.Server{"jira": nil}, Overrides: map[string]*policy.Override{"stop": nil}, OverridesRevision: 4,
		})
		fx.Equal(t, "after the last", got(b.Changes(t.Context(), 5))(t), upstream.Changes{Revision: 5})
	},
	"a change that fails stores nothing": func(t *testing.T, a, b GatewayStore) {
		got(a.UpdateServer(t.Context(), "jira", becoming(fullServer())))(t)
		before, refused := got(b.Changes(t.Context(), 0))(t), errors.New("no")
		_, err := a.UpdateServer(t.Context(), "jira", func(s *upstream.Server) (*upstream.Server, error) {
			s.Killed, s.Tools["find"].Killed = nil, nil
			return s, refused
		})
		fx.Equal(t, "its error comes back", errors.Is(err, refused), true)
		fx.Equal(t, "the registry", got(b.Changes(t.Context(), 0))(t), before)
	},
	"a replica that follows racing writers misses nothing": func(t *testing.T, a, b GatewayStore) {
		const writers = 16
		var racers sync.WaitGroup
		for i := range writers {
			racers.Go(func() {
				for _, id := range []string{fmt.Sprint("own-", i), "common"} {
					got([]GatewayStore{a, b}[i%2].UpdateOverride(t.Context(), id, func(o *policy.Override) (*policy.Override, error) {
						if o == nil {
							o = &policy.Override{ID: id}
						}
						o.Text += "x"
						return o, nil
					}))(t)
				}
			})
		}
		done := make(chan struct{})
		go func() { racers.Wait(); close(done) }()
		seen, revision := map[string]*policy.Override{}, int64(0)
		for last := false; !last; {
			select {
			case <-done:
				last = true
			default:
			}
			changes := got(b.Changes(t.Context(), revision))(t)
			maps.Copy(seen, changes.Overrides)
			revision = changes.Revision
		}
		fx.Equal(t, "the revision, overrides, and edits of the common one", []int{int(revision), len(seen), len(seen["common"].Text)}, []int{2 * writers, writers + 1, writers})
	},
	"the latest offboarding stands": func(t *testing.T, a, b GatewayStore) {
		for _, at := range []time.Duration{1, 3, 2} {
			got(a.MarkOffboarded(t.Context(), "ann", fx.At(at)))(t)
		}
		fx.Equal(t, "ann's", got(b.OffboardedAt(t.Context(), "ann"))(t), fx.At(3))
		fx.Equal(t, "another user's", got(b.OffboardedAt(t.Context(), "Ann"))(t), time.Time{})
	},
}

var brokerStoreCases = map[string]func(t *testing.T, a, b GatewayStore){
	"systems come back whole, in the order of their names' bytes": func(t *testing.T, a, b GatewayStore) {
		systems := []credential.System{{Name: "a-z", Kind: credential.None}, {Name: "a1", Kind: credential.UserSecret}, {
			Name: "ab", Kind: credential.UserOAuth, Header: "X-Key", Scheme: "Key", Hint: "é\x00",
			OAuth: credential.OAuth{AuthorizeURL: "a", TokenURL: "t", RevokeURL: "r", ClientID: "c", Resource: "s", Scopes: []string{"x", "y"}, SecretSet: true},
		}}
		for _, i := range []int{2, 0, 1} {
			fx.NoError(t, a.SaveSystem(t.Context(), systems[i].Name, &systems[i]))
		}
		fx.Equal(t, "the list", got(b.Systems(t.Context()))(t), systems)
		fx.Equal(t, "one", got(b.System(t.Context(), "ab"))(t), &systems[2])
		for _, unknown := range []string{"", "AB", "ab\x00", "\xff"} {
			fx.Equal(t, "an unknown one", got(b.System(t.Context(), unknown))(t), nil)
		}
	},
	"a connection is one user's, to one system": func(t *testing.T, a, b GatewayStore) {
		for _, sealed := range [][]byte{[]byte("first"), []byte("\x00\xff"), nil} {
			fx.NoError(t, a.SaveConnection(t.Context(), "ann", "jira", sealed))
			fx.Equal(t, "hers", got(b.Connection(t.Context(), "ann", "jira"))(t), sealed)
			fx.Equal(t, "another user has none", got(b.Connection(t.Context(), "Ann", "jira"))(t) == nil, true)
			fx.Equal(t, "another system has none", got(b.Connection(t.Context(), "ann", "wiki"))(t) == nil, true)
		}
	},
	"connections go with their system's binding": func(t *testing.T, a, b GatewayStore) {
		fx.NoError(t, a.SaveConnection(t.Context(), "ann", "wiki", []byte("sealed")))
		for _, step := range []struct {
			system *credential.System
			kept   bool
		}{
			{&credential.System{Name: "jira", Kind: credential.UserSecret}, false},
			{&credential.System{Name: "jira", Kind: credential.UserSecret, Hint: "new"}, true},
			{&credential.System{Name: "jira", Kind: credential.UserOAuth}, false},
			{&credential.System{Name: "jira", Kind: credential.UserOAuth, OAuth: credential.OAuth{TokenURL: "new"}}, false},
			{nil, false},
		} {
			fx.NoError(t, a.SaveConnection(t.Context(), "ann", "jira", []byte("sealed")))
			fx.NoError(t, a.SaveSystem(t.Context(), "jira", step.system))
			fx.Equal(t, "the system", got(b.System(t.Context(), "jira"))(t), step.system)
			fx.Equal(t, fmt.Sprint("kept under ", step.system), got(b.Connection(t.Context(), "ann", "jira"))(t) != nil, step.kept)
		}
		fx.Equal(t, "another system's", string(got(b.Connection(t.Context(), "ann", "wiki"))(t)), "sealed")
	},
	"an Authenticator comes back whole, and one with no seed is none": func(t *testing.T, a, b GatewayStore) {
		enrolled := confirmation.Authenticator{Seed: []byte("\x00\xff"), Enrolled: true, LastStep: 7, Failures: []time.Time{fx.At(1)}, LockedUntil: fx.At(time.Hour)}
		for _, saved := range []confirmation.Authenticator{{Seed: []byte("first")}, enrolled} {
			fx.NoError(t, a.SaveAuthenticator(t.Context(), "ann", saved))
			fx.Equal(t, "hers", got(b.Authenticator(t.Context(), "ann"))(t), saved)
		}
		fx.Equal(t, "another user's", got(b.Authenticator(t.Context(), "bob"))(t), confirmation.Authenticator{})
		fx.NoError(t, a.SaveAuthenticator(t.Context(), "ann", confirmation.Authenticator{LastStep: 8}))
		fx.Equal(t, "once removed", got(b.Authenticator(t.Context(), "ann"))(t), confirmation.Authenticator{})
	},
}
