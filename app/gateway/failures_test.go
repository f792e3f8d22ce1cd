package gateway_test

import (
	"testing"
	"time"

	"github.com/mcpd/mcpd/app/gateway"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/tool"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

const unavailable = "upstream_unavailable"

func TestAPartThatIsDownRefusesCallsUntilItIsBack(t *testing.T) {
	for part, want := range map[string]struct {
		list    string
		catalog bool
	}{
		"the registry":     {unavailable, false},
		"the shared state": {unavailable, false},
		"the provider":     {unavailable, true},
		"the broker":       {"ok", true},
		"the signer":       {"ok", true},
		"the journal":      {"ok", true},
	} {
		t.Run(part, func(t *testing.T) {
			w := newWorld(t)
			w.admit("jira", permitAll, map[string]tool.Risk{"look": tool.ReadOnly})
			w.down = part
			_ = w.CheckRegistry(t.Context())
			catalog, err := w.Catalog(t.Context(), ada)
			fx.Equal(t, "the call, the list, the catalogue and the server's calls",
				[]any{w.call("jira__look", nil).code, w.post(client{user: ada}, mcp.ListTools, nil).code, err == nil, len(catalog) > 0, len(w.calls)},
				[]any{unavailable, want.list, want.catalog, want.catalog, 0})
			w.down = ""
			w.wait(time.Second)
			fx.Equal(t, "afterwards", w.call("jira__look", nil).code, "ok")
		})
	}
}

func TestApprovalsCountForFiveSecondsWithoutACheck(t *testing.T) {
	w := newWorld(t)
	w.admit("jira", permitAll, map[string]tool.Risk{"look": tool.ReadOnly})
	w.now = w.now.Add(5 * time.Second)
	fx.Equal(t, "at 5 s", w.call("jira__look", nil).code, "ok")
	w.now = w.now.Add(1)
	fx.Equal(t, "later", []any{w.call("jira__look", nil).code, len(w.calls)}, []any{unavailable, 1})
}

func TestAFloodLeavesOneRowEveryTenSeconds(t *testing.T) {
	w := newWorld(t)
	w.admit("jira", permitAll, map[string]tool.Risk{"look": tool.ReadOnly})
	w.CallsPerMinute = 2
	for range 61 {
		w.call("jira__look", nil)
		w.wait(time.Second)
	}
	rows := map[string]int{}
	for _, event := range w.events {
		rows[event.Reason]++
	}
	fx.Equal(t, "rows, and the server's calls", []any{rows, len(w.calls)}, []any{map[string]int{"allowed": 3, "rate_limited": 6}, 3})
}

func TestAFloodOfMalformedCallsLeavesFewRows(t *testing.T) {
	w := newWorld(t)
	w.admit("jira", permitAll, map[string]tool.Risk{"look": tool.ReadOnly})
	w.CallsPerMinute = 2
	for range 50 {
		fx.Equal(t, "the answer", w.post(client{user: ada, query: "tools="}, mcp.CallTool, object{"name": "jira__look"}).code, "invalid_filter")
	}
	fx.Equal(t, "rows, and then a proper call", []any{len(w.events), w.call("jira__look", nil).code}, []any{3, "ok"})
}

func TestACallWithoutAnIDIsRefusedAndRecordedSo(t *testing.T) {
	w := newWorld(t)
	w.admit("jira", permitAll, map[string]tool.Risk{"look": tool.ReadOnly})
	reply, err := w.Post(t.Context(), gateway.Request{
		Token: string(encode(ada)), Headers: mcp.Headers{Revision: mcp.Stateless}, Body: []byte(`{"jsonrpc":"2.0","method":"tools/call","params":{"name":"jira__look"}}`),
	})
	fx.NoError(t, err)
	fx.Equal(t, "the status, the span's error and the server's calls", []any{reply.Status, w.events[0].Call.ErrorType, len(w.calls)}, []any{400, "invalid_request", 0})
}

func TestAScopeMappingThatMisnamesAToolIsRefused(t *testing.T) {
	w := newWorld(t)
	w.admit("jira", permitAll, map[string]tool.Risk{"look": tool.ReadOnly})
	for name, refused := range map[string]bool{"look": false, "still_to_come": false, "jira__look": true, "Look": true} {
		_, err := w.SaveScopeMapping(t.Context(), "jira", policy.ScopeMapping{Arguments: map[string]map[string]string{name: {"key": "project"}}})
		fx.Equal(t, name, refusal.Is(err, refusal.InvalidRequest), refused)
	}
}
