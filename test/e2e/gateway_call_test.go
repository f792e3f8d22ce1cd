package e2e

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func (r *rig) writeServiceAccount(system, text string) {
	folder := filepath.Join(r.dir, "gw/secret/mcp/service-accounts")
	must(r.t, os.MkdirAll(folder, 0o700))
	writeFile(r.t, folder, system, text)
}

func TestGatewayBuildsTheUpstreamRequestFromNothing(t *testing.T) {
	t.Parallel()
	r, server := startRig(t, nil), startWitness(t)
	r.admit("jira", server.url, permitAll, nil)
	r.admin("PUT", "/broker/v1/admin/systems/jira", object{"credential": "service-account", "header": "X-Api-Key", "scheme": ""}).want(200)
	r.writeServiceAccount("jira", "\uFEFF{\"value\": \"service-key-7\"}\r\n")
	parent := "00-" + traceID(7) + "-" + spanID(8) + "-01"
	a := r.rpc(r.user, "/mcp", "tools/call", object{
		"name": "jira__echo", "arguments": object{"region": "eu", "note": "my token is " + r.user}, "task": "planted",
		"_meta": object{"progressToken": 5, "traceparent": parent, "baggage": "planted"},
	}, "Mcp-Param-Region", "eu", "Mcp-Param-Other", "planted", "Cookie", "planted", "X-Forwarded-For", "planted", "X-Request-Id", "planted",
		"X-Mcp-Gateway-Token", "planted", "User-Agent", "planted", "X-Api-Key", "planted", "Mcp-Session-Id", "planted", "Tracestate", "planted").is("ok")

	got := server.calls()[0]
	expect(t, "headers", slices.Sorted(maps.Keys(got.header)), []string{
		"Accept", "Content-Length", "Content-Type", "Mcp-Method", "Mcp-Name", "Mcp-Param-Region", "Mcp-Protocol-Version", "Traceparent", "User-Agent",
		"X-Api-Key", "X-Mcp-Gateway-Token", "X-Request-Id",
	})
	expect(t, "values", []string{got.header.Get("X-Api-Key"), got.header.Get("Mcp-Name"), got.header.Get("X-Request-Id")}, []string{"service-key-7", "echo", a.header.Get("X-Request-Id")})
	if all := fmt.Sprint(server.seen()); strings.Contains(all, "planted") || strings.Contains(all, r.user) {
		t.Errorf("the server saw the client's own: %s", all)
	}
	echoed := string(a.body) + fmt.Sprint(a.header)
	if strings.Contains(echoed, "service-key-7") || strings.Contains(echoed, got.header.Get("X-Mcp-Gateway-Token")) || strings.Contains(echoed, "X-Upstream-Header") {
		t.Errorf("the client saw the server's own: %s", echoed)
	}

	row := r.auditRows("gateway_call", 1)[0]
	detail := row["detail"].(object)
	expect(t, "the row", []any{row["principal"], row["target"], row["outcome"], detail["reason"], detail["policies"], detail["trace_id"], detail["request_id"]},
		[]any{"agent", "jira__echo", "served", "allowed", []any{"policy0"}, traceID(7), a.header.Get("X-Request-Id")})
	eventually(t, "the span is stored", func() bool { return r.call("GET", "/v1/api/traces/"+traceID(7), nil).status == 200 })
	span := objects(r.get("/traces/" + traceID(7))["spans"])[0]
	expect(t, "the span", []any{span["name"], span["type"], span["parent_span_id"], span["service_name"], span["user_id"], span["input"].(object)["region"]},
		[]any{"tools/call jira__echo", "tool_call", spanID(8), "mcpd-gateway", row["subject"], "eu"})
	child := fmt.Sprintf("00-%s-%s-01", traceID(7), span["span_id"])
	expect(t, "the server's parent, in both places", []any{got.header.Get("Traceparent"), strings.Contains(got.body, child)}, []any{child, true})
	expect(t, "the audit log verifies", r.get("/audit/verify")["intact"], any(true))
}

func TestGatewayRefusesAtEachStepAndTheServerSeesNoCall(t *testing.T) {
	t.Parallel()
	r, server := startRig(t, object{"allowed_origins": []string{"https://app.example.com"}}), startWitness(t)
	r.admit("jira", server.url, `permit(principal in Group::"staff", action, resource);
		forbid(principal, action == Action::"arguments", resource) when { context.args has region && context.args.region == "us" };`, object{"wipe": "DESTRUCTIVE"})
	r.admin("PUT", serverPath("jira")+"/scope-mapping", object{"groups": object{"staff": []string{"project/ABC"}}, "arguments": object{"wait": object{"project": "project"}}}).want(200)
	echo := object{"name": "jira__echo"}
	post := func(body string, headers ...string) answer {
		return r.send(http.DefaultClient, "POST", r.public+"/mcp", r.user, body, headers...)
	}
	credentialIs := func(kind string) answer {
		r.admin("PUT", "/broker/v1/admin/systems/jira", object{"credential": kind}).want(200)
		return r.callTool(r.user, "jira__echo", nil)
	}

	r.callTool("", "jira__echo", nil, "Origin", "https://other.example.com").is("403 origin_not_allowed")
	expect(t, "CORS", r.callTool("", "jira__echo", nil, "Origin", "https://app.example.com").is("401 invalid_token").header.Get("Access-Control-Allow-Origin"), "https://app.example.com")
	for _, filter := range []string{"?sytems=jira", "?tools=", "?access=all", "?systems=a&systems=b", "?tools=%zz"} {
		r.rpc(r.user, "/mcp"+filter, "tools/call", echo).is("400 invalid_filter")
	}
	post(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"jira__echo","name":"jira__wipe"}}`).is("400 -32600")
	post(`[{"jsonrpc":"2.0","id":1,"method":"ping"}]`).is("400 -32600")
	post(`{"jsonrpc":`).is("400 -32700")
	post(strings.Repeat(" ", 4<<20+1)).is("413 too_large")
	post(`{"jsonrpc":"2.0","id":1,"method":"tools/call"}`, "Mcp-Session-Id", "none").is("404 unknown_session")
	post(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, "Mcp-Protocol-Version", "2030-01-01").is("400 -32022")
	post(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, "Mcp-Protocol-Version", stateless).is("400 -32602")
	r.callTool(r.user, "jira__wipe", nil, "Mcp-Name", "jira__echo").is("400 -32020")
	r.callTool(r.user, "jira__echo", object{"region": "eu"}, "Mcp-Param-Region", "us").is("400 -32020")
	r.rpc(r.user, "/mcp", "tasks/get", nil).is("404 -32601")
	r.rpc(r.user, "/mcp?exclude=jira__echo", "tools/call", echo).is("hidden")
	r.callTool(r.user, "jira__echo", object{"region": "us"}, "Mcp-Param-Region", "us").is("tool access_denied")
	r.callTool(r.user, "jira__echo", object{"Region": "us"}).is("tool access_denied")
	for _, project := range []any{"XYZ", nil, 7, []string{"ABC", "XYZ"}} {
		r.callTool(r.user, "jira__wait", object{"project": project}).is("tool access_denied")
	}
	r.callTool(r.user, "jira__wipe", nil).is("tool authenticator_required")
	expect(t, "connect_url", credentialIs("user-secret").is("tool credential_required").toolRefusal()["connect_url"], any(r.public+"/portal/connections/jira"))
	credentialIs("service-account").is("tool credential_unavailable")
	for _, key := range []string{`{"value": "cut off`, `{"value": ""}`, `{"value": "k", "expires_at": "2020-01-01T00:00:00Z"}`} {
		r.writeServiceAccount("jira", key)
		credentialIs("service-account").is("tool credential_unavailable")
	}
	r.admin("DELETE", "/broker/v1/admin/systems/jira", nil).want(204)
	r.callTool(r.user, "jira__echo", nil).is("tool credential_unavailable")
	expect(t, "calls that the server saw", len(server.calls()), 0)

	r.writeServiceAccount("jira", `{"value": "key-9", "expires_at": "2100-01-01T00:00:00Z"}`)
	credentialIs("service-account").is("ok")
	for status, verdict := range map[int]string{401: "tool credential_unavailable", 307: "tool server_unavailable", 404: "tool server_unavailable", 500: "tool server_unavailable"} {
		before := len(server.calls())
		server.set(func() { server.status = status })
		r.callTool(r.user, "jira__echo", nil).is(verdict)
		expect(t, "a call is neither repeated nor redirected", len(server.calls()), before+1)
	}
}

func TestGatewayRateLimit(t *testing.T) {
	t.Parallel()
	r, server := startRig(t, object{"calls_per_minute": 2}), startWitness(t)
	r.admit("jira", server.url, permitAll, nil)
	r.callTool(r.user, "jira__echo", nil).is("ok")
	r.callTool(r.token(object{"azp": "other-agent"}), "jira__echo", nil).is("ok")
	if r.callTool(r.user, "jira__echo", nil).is("429 rate_limited").header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	r.callTool(r.token(object{"sub": "bob"}), "jira__echo", nil).is("ok")
	expect(t, "calls", len(server.calls()), 3)
}

func TestGatewayGivesOneAnswerForUnknownAndForbiddenTools(t *testing.T) {
	t.Parallel()
	r, server := startRig(t, nil), startWitness(t)
	r.admit("jira", server.url, `permit(principal, action == Action::"call", resource) when { resource.name != "wipe" };
		@id("no-bob") forbid(principal == User::"bob", action, resource);
		forbid(principal == User::"eve", action, resource) when { context.mfa_age > 60 };`, nil)
	r.admin("PUT", serverPath("jira")+"/tools/wait/kill-switch", object{"reason": "test"}).want(200)
	r.admin("POST", "/admin/v1/servers", object{"system": "wiki", "url": server.url}).want(201)
	r.admin("PUT", "/broker/v1/admin/systems/wiki", object{"credential": "none"}).want(200)
	r.connect("wiki", object{"trust": "plain"})
	r.approveTools("wiki", nil) // and never a policy

	cases := [][3]string{
		{"ada", "jira__nothing", "unknown_tool"}, {"ada", "nowhere__echo", "unknown_tool"}, {"ada", "jira__wipe", "no_permit"}, {"bob", "jira__echo", "forbidden"},
		{"eve", "jira__echo", "policy_error"}, {"ada", "jira__wait", "kill_switch"}, {"ada", "wiki__echo", "not_approved"},
	}
	var first http.Header
	for _, tc := range cases {
		a := r.callTool(r.token(object{"sub": tc[0]}), tc[1], object{"region": "eu"}).is("hidden") // with no Mcp-Param header, which would give a known tool away
		a.header.Del("X-Request-Id")
		if a.header.Del("Date"); first == nil {
			first = a.header
		}
		expect(t, "headers", a.header, first)
		expect(t, "explain", r.admin("POST", "/admin/v1/explain", object{"sub": tc[0], "client": "agent", "tool": tc[1]}).json()["reason"], any(tc[2]))
	}
	for i, row := range r.auditRows("gateway_call", len(cases)) {
		expect(t, "the true reason", []any{row["outcome"], row["detail"].(object)["reason"]}, []any{"refused", cases[i][2]})
	}
	expect(t, "listed", r.listed(r.user, "/mcp"), []string{"jira__echo"})
	for _, method := range []string{"server/discover", "tools/list", "prompts/list", "prompts/get"} {
		ask := func(system string) string { return string(r.rpc(r.user, "/s/"+system+"/mcp", method, nil).body) }
		expect(t, method+" of a forbidden system and of an unknown one", ask("wiki"), ask("nowhere"))
	}
	expect(t, "an unsaved policy", r.admin("POST", "/admin/v1/explain", object{"sub": "ada", "client": "agent", "tool": "wiki__echo", "policies": `@id("all") ` + permitAll}).json(),
		object{"allowed": true, "reason": "allowed", "policies": []any{"all"}})
	expect(t, "calls", len(server.calls()), 0)
}

// events is an open stream.
type events struct {
	t     *testing.T
	lines *bufio.Scanner
	io.Closer
}

func (r *rig) stream(method, token string, body any, headers ...string) events {
	r.t.Helper()
	response := r.open(&http.Client{Timeout: patience}, method, r.public+"/mcp", token, body, headers...)
	r.t.Cleanup(func() { _ = response.Body.Close() })
	expect(r.t, "a stream's headers", []string{response.Header.Get("Content-Type"), response.Header.Get("X-Accel-Buffering")}, []string{"text/event-stream", "no"})
	return events{r.t, bufio.NewScanner(response.Body), response.Body}
}

func (r *rig) streamRPC(token, method string, params object) events {
	r.t.Helper()
	body, headers := statelessRequest(method, params)
	return r.stream("POST", token, body, headers...)
}

// next checks that the next message holds a text or, given none, that the stream ends.
func (e events) next(text string) events {
	e.t.Helper()
	for e.lines.Scan() {
		if data, ok := strings.CutPrefix(e.lines.Text(), "data: "); ok {
			if text == "" || !strings.Contains(data, text) {
				e.t.Fatalf("the stream sent %s, want %q", data, text)
			}
			return e
		}
	}
	if text != "" || e.lines.Err() != nil {
		e.t.Fatalf("the stream ended (%v), want %q", e.lines.Err(), text)
	}
	return e
}

func (s *witness) awaitCancel(t *testing.T) {
	t.Helper()
	select {
	case <-s.cancelled:
	case <-time.After(patience):
		t.Fatal("the server's call was not cancelled")
	}
}

func (r *rig) initialize(token, path string) string {
	r.t.Helper()
	return r.send(http.DefaultClient, "POST", r.public+path, token, `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}`).is("ok").header.Get("Mcp-Session-Id")
}

func TestGatewayCancelsRunningCalls(t *testing.T) {
	t.Parallel()
	r, server := startRig(t, nil), startWitness(t)
	r.admit("jira", server.url, permitAll, nil)
	wait := object{"name": "jira__wait"}

	must(t, r.streamRPC(r.user, "tools/call", wait).next("notifications/progress").Close())
	server.awaitCancel(t)

	session := r.initialize(r.user, "/mcp")
	running := r.stream("POST", r.user, object{"jsonrpc": "2.0", "id": "a", "method": "tools/call", "params": wait}, "Mcp-Session-Id", session).next("notifications/progress")
	r.send(http.DefaultClient, "POST", r.public+"/mcp", r.user, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"a"}}`, "Mcp-Session-Id", session).want(202)
	running.next("cancelled")
	server.awaitCancel(t)

	listening := r.streamRPC(r.user, "subscriptions/listen", object{"notifications": object{"toolsListChanged": true}}).next("acknowledged")
	running = r.streamRPC(r.user, "tools/call", wait).next("notifications/progress")
	r.admin("PUT", serverPath("jira")+"/kill-switch", object{"reason": "incident"}).want(200)
	running.next("an administrator stopped this call").next("")
	server.awaitCancel(t)
	listening.next("notifications/tools/list_changed")
	r.callTool(r.user, "jira__echo", nil).is("hidden")

	expect(t, "exit status, with a stream open", r.stop(), 0)
	r.restart("--gateway-call-timeout=200ms")
	r.callTool(r.user, "jira__echo", nil).is("hidden")
	expect(t, "rows, the last of them flushed on SIGTERM", len(r.auditRows("gateway_call", 5)), 5)
	r.admin("DELETE", serverPath("jira")+"/kill-switch", nil).want(204)
	if body := string(r.callTool(r.user, "jira__wait", nil).body); !strings.Contains(body, "did not answer in time") {
		t.Errorf("no timeout: %s", body)
	}
}

func TestGatewaySessionsBelongToOneUserPathAndFilter(t *testing.T) {
	t.Parallel()
	r := startRig(t, nil)
	session := r.initialize(r.user, "/mcp")
	ping := func(token, path string) answer {
		return r.send(http.DefaultClient, "POST", r.public+path, token, `{"jsonrpc":"2.0","id":1,"method":"ping"}`, "Mcp-Session-Id", session)
	}
	ping(r.user, "/mcp").is("ok")
	ping(r.token(object{"sub": "bob"}), "/mcp").is("404 unknown_session")
	ping(r.user, "/mcp?access=read").is("404 unknown_session")
	ping(r.user, "/s/jira/mcp").is("404 unknown_session")

	r.stream("GET", r.token(object{"exp": time.Now().Unix() - 1}), nil, "Mcp-Session-Id", session).next("") // valid by the clocks' allowance, but over
	listening := r.stream("GET", r.user, nil, "Mcp-Session-Id", session)
	for range 99 {
		r.stream("GET", r.user, nil, "Mcp-Session-Id", session)
		r.initialize(r.user, "/mcp")
	}
	r.send(http.DefaultClient, "GET", r.public+"/mcp", r.user, nil, "Mcp-Session-Id", session).is("429 rate_limited")
	r.send(http.DefaultClient, "POST", r.public+"/mcp", r.user, `{"jsonrpc":"2.0","id":0,"method":"initialize"}`).is("429 rate_limited")
	if metrics := string(r.call("GET", "/metrics", nil).body); !strings.Contains(metrics, "mcpd_gateway_open_streams 100\n") {
		t.Error("the streams are not counted")
	}
	r.send(http.DefaultClient, "DELETE", r.public+"/mcp", r.user, nil, "Mcp-Session-Id", session).want(204)
	listening.next("")
	ping(r.user, "/mcp").is("404 unknown_session")
}
