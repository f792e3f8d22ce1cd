package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// codingAgent is the official client, with `mcpd mcp` as its child.
type codingAgent struct {
	t *testing.T
	*mcp.ClientSession
}

func (d *daemon) codingAgent(env ...string) codingAgent {
	d.t.Helper()
	transport := &mcp.CommandTransport{Command: command(d.dir, append(env, "MCPD_ENDPOINT="+d.url), "mcp"), TerminateDuration: patience}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(d.t.Context(), transport, nil)
	must(d.t, err)
	d.t.Cleanup(func() { must(d.t, session.Close()) })
	return codingAgent{d.t, session}
}

func (a codingAgent) text(tool string, arguments object, wantError bool) string {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	must(a.t, err)
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError != wantError || len(text) > 40_000 {
		a.t.Fatalf("%s gave %d bytes, as an error: %v: %.300s", tool, len(text), result.IsError, text)
	}
	return text
}

func (a codingAgent) use(tool string, arguments object) (shown object) {
	a.t.Helper()
	must(a.t, json.Unmarshal([]byte(a.text(tool, arguments, false)), &shown))
	return shown
}

func (a codingAgent) wantRefusal(tool string, arguments object, cause string) {
	a.t.Helper()
	if text := a.text(tool, arguments, true); !strings.Contains(text, cause) {
		a.t.Errorf("%s with %v says %q, want %q", tool, arguments, text, cause)
	}
}

func TestAnMCPClientListsAndCallsEveryTool(t *testing.T) {
	t.Parallel()
	d := start(t)
	d.ingest(object{
		"spans": []object{
			span(1, 1, object{"name": "old", "input": json.RawMessage(`{"id":9007199254740993}`), "duration_ms": 2e7}),
			span(2, 1, object{"name": "new", "started_at": time.Now(), "type": "model_generation", "model": "gpt-4o", "status": "error"}),
		},
		"logs":   []object{{"trace_id": traceID(1), "level": "warn", "message": "slow carrier"}, {"level": "info", "message": "fine"}},
		"scores": []object{{"trace_id": traceID(1), "name": "good", "value": 1}},
	}, "X-Mcpd-Project", "shop")
	agent := d.codingAgent("MCPD_PROJECT=shop")
	var names []string
	for tool, err := range agent.Tools(t.Context(), nil) {
		must(t, err)
		names = append(names, fmt.Sprint(tool.Name, " ", tool.Annotations.ReadOnlyHint))
	}
	wantLines(t, names, "find_traces true", "get_analytics true", "get_span true", "get_trace true", "list_projects true", "read_logs true")

	for _, c := range []struct {
		tool               string
		arguments          object
		list, fields, want string
	}{
		{"find_traces", nil, "items", "name", "name=new name=old"},
		{"find_traces", object{"last": "1h"}, "items", "name", "name=new"},
		{"find_traces", object{"min_duration_ms": 1e7, "previews": true, "status": "ok"}, "items", "name", "name=old"},
		{"find_traces", object{"project": "other"}, "items", "name", ""},
		{"get_trace", object{"trace_id": traceID(1)}, "scores", "name value", "name=good value=1"},
		{"get_analytics", object{"group_by": "model"}, "totals", "group errors", "group=gpt-4o errors=1"},
		{"read_logs", object{"level": "warn"}, "items", "message", "message=slow carrier"},
		{"list_projects", nil, "items", "name", "name=shop"},
	} {
		if got := strings.Join(outline(objects(agent.use(c.tool, c.arguments)[c.list]), nil, c.fields), " "); got != c.want {
			t.Errorf("%s with %v gives %q, want %q", c.tool, c.arguments, got, c.want)
		}
	}
	if text := agent.text("get_span", object{"trace_id": traceID(1), "span_id": spanID(1)}, false); !strings.Contains(text, `{"id":9007199254740993}`) {
		t.Errorf("the input is not as it was sent: %s", text)
	}

	agent.wantRefusal("get_trace", nil, "trace_id")
	agent.wantRefusal("get_trace", object{"trace_id": "../audit"}, "trace_id")
	agent.wantRefusal("get_trace", object{"trace_id": traceID(9)}, "404")
	agent.wantRefusal("get_trace", object{"trace_id": traceID(1), "offset": 2}, "past the trace's 1 spans")
	agent.wantRefusal("get_span", object{"trace_id": traceID(1), "span_id": spanID(9)}, "no such span")
	agent.wantRefusal("find_traces", object{"colour": "red"}, "colour")
	agent.wantRefusal("find_traces", object{"limit": 1000}, "limit")
	agent.wantRefusal("find_traces", object{"from": "yesterday"}, "from")
	agent.wantRefusal("find_traces", object{"from": "2026-01-01", "last": "1d"}, "not both")
	d.stop()
	agent.wantRefusal("find_traces", nil, "is mcpd running there?")
}

func TestMCPReadsAreAuditedAndHeldToTheKeysProject(t *testing.T) {
	t.Parallel()
	d := startTenants(t)
	d.storeSample("acme", 1)
	wanted := object{"trace_id": traceID(1), "project": "acme"}
	d.codingAgent("MCPD_API_KEY="+tenantKey("acme", "read")).use("get_trace", wanted)
	stranger := d.codingAgent("MCPD_API_KEY=" + tenantKey("beta", "read"))
	stranger.wantRefusal("get_trace", wanted, refusalOfProject("acme"))
	stranger.wantRefusal("get_trace", object{"trace_id": traceID(1)}, "404")
	d.codingAgent("MCPD_API_KEY="+tenantKey("acme", "ingest")).wantRefusal("find_traces", nil, refusalOfScope("read"))
	wantLines(t, outline(d.list("/audit?target="+traceID(1), tenantHeader("acme", "admin")...), nil, "action key_name outcome"),
		"action=get_trace key_name=acme read outcome=served", "action=get_trace key_name=beta read outcome=refused")
}

func TestMCPAnswersAreBoundedAndLeadToWhatTheyLeaveOut(t *testing.T) {
	t.Parallel()
	d := start(t)
	long := strings.Repeat(`é "<quoted>" \ `, 6000)
	spans, logs := []object{span(1, 1, object{"input": long})}, []object{}
	for i := 2; i <= 300; i++ {
		spans = append(spans, span(1, i, object{"parent_span_id": spanID(1), "output": long[:3200]}), span(i, 1, object{"started_at": time.Unix(int64(i)*3600, 0)}))
		logs = append(logs, object{"level": "info", "message": long[:3200], "fields": object{"text": long[:3200]}})
	}
	d.ingest(object{"spans": spans, "logs": logs})
	agent := d.codingAgent()
	// follow goes on for as long as an answer gives the next value of an argument.
	follow := func(tool string, arguments object, argument string) (answers []object) {
		for {
			shown := agent.use(tool, arguments)
			answers = append(answers, shown)
			if arguments[argument] = shown["next_"+argument]; arguments[argument] == nil {
				return answers
			}
			if !strings.Contains(fmt.Sprint(shown["left_out"]), "next_"+argument) {
				t.Fatalf("%s does not say how to go on: %v", tool, shown["left_out"])
			}
		}
	}
	wantEachOnce := func(answers []object, list, id string, count int) {
		t.Helper()
		var items []object
		for _, shown := range answers {
			items = append(items, objects(shown[list])...)
		}
		if distinct := len(slices.Compact(outline(items, nil, id))); len(items) != count || distinct != count {
			t.Errorf("%d %s, %d of them distinct, want %d", len(items), list, distinct, count)
		}
	}
	wantEachOnce(follow("get_trace", object{"trace_id": traceID(1)}, "offset"), "spans", "span_id", 300)
	wantEachOnce(follow("read_logs", object{"limit": 40}, "cursor"), "items", "id", 299)

	var text strings.Builder
	for _, shown := range follow("get_span", object{"trace_id": traceID(1), "span_id": spanID(1)}, "offset") {
		text.WriteString(shown["part"].(string))
	}
	var whole object
	if must(t, json.Unmarshal([]byte(text.String()), &whole)); whole["input"] != long {
		t.Errorf("the parts make up another input: %.100q", whole["input"])
	}

	chart := agent.use("get_analytics", object{"step": "1h", "to": "1971-01-01"})
	if omitted := 299 - len(objects(chart["items"])); omitted == 0 || !strings.Contains(fmt.Sprint(chart["left_out"]), fmt.Sprint(omitted, " oldest items")) {
		t.Errorf("%d steps are missing, and it says %v", omitted, chart["left_out"])
	}
	wantLines(t, outline(objects(chart["totals"]), nil, "traces"), "traces=299")
}
