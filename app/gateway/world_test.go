package gateway_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/cedar"
	"github.com/mcpd/mcpd/adapters/keyfiles"
	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/adapters/totp"
	"github.com/mcpd/mcpd/app/broker"
	"github.com/mcpd/mcpd/app/gateway"
	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/journal"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/tool"
	"github.com/mcpd/mcpd/domain/upstream"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/ports"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil { // the command line overrides them
		log.Fatal(err)
	}
	goleak.VerifyTestMain(m)
}

type object = map[string]any

const permitAll = `permit(principal, action, resource);`

var ada = identity.User{Sub: "ada", Client: "agent", Groups: []string{"staff"}}

// world is a gateway and a broker on fakes, with a clock that the test moves. It also plays the provider, the servers and the journal.
type world struct {
	*gateway.Gateway
	t      *testing.T
	broker *broker.Broker

	mu     sync.Mutex
	now    time.Time
	down   string              // the part that fails
	tools  map[string][]object // by system
	calls  []serverCall
	result object                                     // of a call
	answer func(context.Context) ports.UpstreamAnswer // in its place
	events []journal.Event
	during map[string]func() // what happens while a call waits for "room" in the journal, or to "store" a server
}

type serverCall struct {
	System string
	Params object
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, now: time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC), tools: map[string][]object{}, result: object{"content": []any{}}}
	dir := keyfiles.Dir(t.TempDir())
	_, err := dir.Init(nil, false, w.now)
	fx.NoError(t, err)
	cipher, err := dir.Cipher(keyfiles.MasterKey)
	fx.NoError(t, err)
	store, shared := failingStore{memory.NewGatewayStore(), w}, failingShared{memory.NewShared(w.clock), w}
	newID := func(bytes int) string {
		random := make([]byte, bytes)
		_, _ = rand.Read(random)
		return fmt.Sprintf("%x", random)
	}
	w.broker = &broker.Broker{
		Store: store, Cipher: cipher, ClientSecrets: broker.SealedClientSecrets{Store: store, Cipher: cipher}, Codes: totp.Codes{}, Locks: shared, Notes: shared, Now: w.clock, NewID: newID,
	}
	w.Gateway = gateway.New(gateway.Settings{PublicURL: "https://gateway.test", AllowedClients: []string{"agent", "other"}, CallTimeout: time.Minute, RefreshInterval: time.Minute}, gateway.Parts{
		Registry: store, Shared: shared, Verifier: w, Signer: w, Compiler: cedar.Compiler{}, Upstreams: w, Broker: w.broker, Cipher: cipher,
		Journal: w, Meter: w, Log: zap.NewNop(), Now: w.clock, NewID: newID,
	})
	fx.NoError(t, w.CheckRegistry(t.Context()))
	t.Cleanup(func() { fx.NoError(t, w.Close(context.Background())) })
	return w
}

func (w *world) clock() time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.now
}

// wait moves the clock, with the check that the daemon makes each second.
func (w *world) wait(d time.Duration) {
	w.now = w.now.Add(d)
	fx.NoError(w.t, w.CheckRegistry(w.t.Context()))
}

func (w *world) failure(part string) error {
	if w.down == part {
		return errors.New(part + " is down")
	}
	return nil
}

func (w *world) reach(point string) {
	if happen := w.during[point]; happen != nil {
		happen()
	}
}

type failingStore struct {
	*memory.GatewayStore
	w *world
}

func (s failingStore) Changes(ctx context.Context, after int64) (upstream.Changes, error) {
	changes, _ := s.GatewayStore.Changes(ctx, after)
	return changes, s.w.failure("the registry")
}

func (s failingStore) UpdateServer(ctx context.Context, system string, change func(*upstream.Server) (*upstream.Server, error)) (int64, error) {
	s.w.reach("store")
	if err := s.w.failure("the registry's disk"); err != nil {
		return 0, err
	}
	return s.GatewayStore.UpdateServer(ctx, system, change)
}

func (s failingStore) System(ctx context.Context, name string) (*credential.System, error) {
	system, _ := s.GatewayStore.System(ctx, name)
	return system, s.w.failure("the broker")
}

type failingShared struct {
	*memory.Shared
	w *world
}

func (s failingShared) Announced(ctx context.Context) (int64, error) {
	revision, _ := s.Shared.Announced(ctx)
	return revision, s.w.failure("the shared state")
}

// Verify takes a user as JSON for a token.
func (w *world) Verify(_ context.Context, token string, _ identity.Audience) (user identity.User, _ error) {
	return user, errors.Join(json.Unmarshal([]byte(token), &user), w.failure("the provider"))
}

func (w *world) Sign(identity.Grant) (string, error) {
	return "internal-token", w.failure("the signer")
}

func (w *world) Room(context.Context) error {
	w.reach("room")
	return w.failure("the journal")
}

func (w *world) Flush(context.Context) error { return nil }
func (w *world) CountCall(string, string)    {}
func (w *world) AddStreams(int)              {}

func (w *world) Note(event journal.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.events = append(w.events, event)
}

func (w *world) Inspect(context.Context, string) (*upstream.Certificate, error) { return nil, nil }

func (w *world) Send(ctx context.Context, r ports.UpstreamRequest) (ports.UpstreamAnswer, error) {
	var request struct {
		ID, Method string
		Params     object
	}
	if err := json.Unmarshal(r.Body, &request); err != nil {
		return nil, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	system, result := r.Endpoint.URL[len("http://"):], w.result
	switch request.Method {
	case mcp.Discover:
		result = object{"supportedVersions": []string{mcp.Stateless}, "capabilities": object{"tools": object{}}}
	case mcp.ListTools:
		result = object{"tools": w.tools[system]}
	default:
		if w.calls = append(w.calls, serverCall{system, request.Params}); w.answer != nil {
			return w.answer(ctx), nil
		}
	}
	document, err := value.Parse(encode(object{"jsonrpc": "2.0", "id": request.ID, "result": result}))
	return &serverAnswer{document}, err
}

type serverAnswer struct{ document value.Value }

func (*serverAnswer) Status() int     { return 200 }
func (*serverAnswer) Session() string { return "" }
func (*serverAnswer) Close()          {}

func (a *serverAnswer) Next() (document value.Value, _ error) {
	if document, a.document = a.document, nil; document == nil {
		return nil, io.EOF
	}
	return document, nil
}

func encode(v any) []byte {
	text, _ := json.Marshal(v)
	return text
}

func definition(name string) object {
	return object{"name": name, "inputSchema": object{"type": "object"}}
}

// admit takes a server through every approval. A tool with no risk stays pending.
func (w *world) admit(system, policies string, risks map[string]tool.Risk) {
	ctx, admin := w.t.Context(), identity.User{Sub: "root", Proof: true, AuthTime: w.now}
	for _, name := range slices.Sorted(maps.Keys(risks)) {
		w.tools[system] = append(w.tools[system], definition(name))
	}
	_, saved := w.broker.SaveSystem(ctx, credential.System{Name: system, Kind: credential.None, Header: "Authorization"}, nil)
	_, added := w.AddServer(ctx, system, "http://"+system, false)
	server, connected := w.ApproveConnection(ctx, admin, system, upstream.Plain, "")
	fx.NoError(w.t, errors.Join(saved, added, connected))
	var approvals []upstream.Approval
	for name, risk := range risks {
		if risk != "" {
			approvals = append(approvals, upstream.Approval{Name: name, Hash: server.Tools[name].Seen.Hash, Risk: risk})
		}
	}
	_, approved := w.ApproveTools(ctx, admin, system, approvals)
	_, drafted := w.DraftPolicies(ctx, system, policies)
	_, inForce := w.ApprovePolicies(ctx, system, policy.Hash(policies))
	fx.NoError(w.t, errors.Join(approved, drafted, inForce))
}

// client is all that a caller chooses.
type client struct {
	user          identity.User
	system, query string
	session       string // "" for a stateless one
	meta          object
}

// outcome has the code of a refusal in any form, or "ok".
type outcome struct {
	code    string
	result  object
	refusal object // in the form for a tool
	session string
}

func (w *world) post(c client, method string, params object) (o outcome) {
	meta, headers := object{}, mcp.Headers{Session: c.session}
	if maps.Copy(meta, c.meta); c.session == "" && method != mcp.Initialize {
		meta[mcp.MetaRevision], meta[mcp.MetaCapabilities] = mcp.Stateless, object{"elicitation": object{}}
		headers = mcp.Headers{Revision: mcp.Stateless, Method: method, Name: fmt.Sprint(params["name"])}
	}
	all := object{"_meta": meta}
	maps.Copy(all, params)
	reply, err := w.Post(w.t.Context(), gateway.Request{
		Token: string(encode(c.user)), System: c.system, Query: c.query, Headers: headers, Body: encode(object{"jsonrpc": "2.0", "id": 1, "method": method, "params": all}),
		Send: func(mcp.Message) {},
	})
	switch {
	case err != nil:
		return outcome{code: string(refusal.From(err).Code)}
	case reply.Message.Error != nil:
		return outcome{code: mcp.Text(reply.Message.Error.Get("message"))}
	}
	o.code, o.session = "ok", reply.Session
	fx.NoError(w.t, json.Unmarshal(value.Append(nil, reply.Message.Result), &o.result))
	if o.result["isError"] == true {
		fx.NoError(w.t, json.Unmarshal([]byte(o.result["content"].([]any)[0].(object)["text"].(string)), &o.refusal))
		o.code = o.refusal["code"].(string)
	}
	return o
}

func (w *world) call(name string, arguments object) outcome {
	return w.post(client{user: ada}, mcp.CallTool, object{"name": name, "arguments": arguments})
}

func (o outcome) names() (names []string) {
	tools, _ := o.result["tools"].([]any)
	for _, listed := range tools {
		names = append(names, listed.(object)["name"].(string))
	}
	return names
}
