package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAKeyComesInAnyOfThreeWays(t *testing.T) {
	t.Parallel()
	d := start(t, "--read-key=first,with:colon", "--read-key=third")
	for _, key := range []string{"first", "with:colon", "third"} {
		for _, carrier := range keyCarriers(key) {
			d.get("/spans", carrier...)
		}
	}
	for _, key := range []string{"firs", "first1", "FIRST", "first,with:colon", keyPrincipal("first")} {
		for _, carrier := range keyCarriers(key) {
			d.call("GET", "/v1/api/spans", nil, carrier...).wantDenial(401, refusalUnknownKey)
		}
	}
	d.get("/spans", "X-Mcpd-Key", "first", "Authorization", "Bearer the-proxy's-own")
	d.call("GET", "/v1/api/spans?api_key=first", nil, "Cookie", "key=first").wantDenial(401, refusalNoKey)
}

func TestScopesFallBackAndOpenOnesAdmitAnyKey(t *testing.T) {
	t.Parallel()
	score := object{"name": "good", "value": 1, "trace_id": traceID(1)}
	d := start(t, "--ingest-key=sender", "--read-key=reader")
	d.call("POST", "/v1/api/scores", score, keyHeader("sender")...).want(201)
	d.call("POST", "/v1/api/scores", score, keyHeader("reader")...).wantDenial(403, refusalOfScope("write"))
	d.call("DELETE", "/v1/api/subjects/ann", nil, keyHeader("reader")...).want(200)
	d.call("DELETE", "/v1/api/subjects/ann", nil, keyHeader("sender")...).wantDenial(403, refusalOfScope("admin"))

	d = start(t, "--config", configFile(t, object{"projects": object{"acme": object{"read_keys": []string{"reader"}}}}))
	d.ingest(accessSample(1).batch(), keyHeader("unknown")...)
	d.call("GET", "/v1/api/spans?project=other", nil).wantDenial(401, refusalNoKey)
}

func TestAKeyReachesOnlyItsProjects(t *testing.T) {
	t.Parallel()
	both := object{"read_keys": []string{"both"}}
	d := start(t, "--read-key=top", "--config", configFile(t, object{"projects": object{"acme": both, "beta": both}}))
	refusal := func() string {
		return string(d.call("GET", "/v1/api/traces/"+traceID(1)+"?project=gamma", nil, keyHeader("both")...).want(403).body)
	}
	whileEmpty := refusal()
	for _, project := range []string{"acme", "beta", "gamma"} {
		d.ingest(accessSample(1).batch(), "X-Mcpd-Project", project)
	}
	if got := refusal(); got != whileEmpty {
		t.Errorf("the refusal tells that the project exists: %s, before %s", got, whileEmpty)
	}
	for key, want := range map[string]string{"both": "[map[name:acme] map[name:beta]]", "top": "[map[name:acme] map[name:beta] map[name:gamma]]"} {
		if got := fmt.Sprint(d.list("/projects", keyHeader(key)...)); got != want {
			t.Errorf("the key %s lists %s", key, got)
		}
	}
	d.call("GET", "/v1/api/spans", nil, keyHeader("both")...).wantDenial(403, refusalOfProject("default"))
	d.call("GET", "/v1/api/spans?project=ACME", nil, keyHeader("both")...).wantDenial(403, refusalOfProject("ACME"))
	d.call("GET", "/v1/api/spans", nil, "X-Mcpd-Key", "both", "X-Mcpd-Project", "gamma").wantDenial(403, refusalOfProject("gamma"))
	d.call("GET", "/v1/api/spans?project=acme&project=gamma", nil, keyHeader("both")...).want(400)
	if got := d.list("/spans?project=beta", "X-Mcpd-Key", "both", "X-Mcpd-Project", "gamma"); got[0]["project"] != "beta" {
		t.Errorf("the parameter should win over the header: %v", got)
	}
}

func TestIngestChecksEachSignal(t *testing.T) {
	t.Parallel()
	d := startTenants(t)
	sender := tenantHeader("acme", "ingest")
	batch := accessSample(1).batch()
	batch["spans"] = []object{span(1, 1, nil), span(2, 1, object{"project": "beta"}), span(3, 1, object{"project": "acme"})}
	result := d.call("POST", "/v1/ingest", batch, sender...).want(200).json()
	want := []object{
		{"signal": "span", "index": 1, "reason": refusalOfProject("beta")},
		{"signal": "score", "index": 0, "reason": refusalOfScope("write")},
		{"signal": "feedback", "index": 0, "reason": refusalOfScope("write")},
		{"signal": "aspect_note", "index": 0, "reason": refusalOfScope("write")},
	}
	rejected := objects(result["rejected"])
	slices.SortFunc(rejected, func(a, b object) int { return strings.Compare(fmt.Sprint(b["signal"]), fmt.Sprint(a["signal"])) })
	if result["accepted"] != 4.0 || fmt.Sprint(rejected) != fmt.Sprint(want) {
		t.Errorf("native: %v", result)
	}

	named := strings.Replace(accessSample(4).otlp(), `{"scopeSpans"`, `{"resource": {"attributes": [{"key": "mcpd.project", "value": {"stringValue": "beta"}}]}, "scopeSpans"`, 1)
	partial, _ := d.call("POST", "/v1/traces", named, sender...).want(200).json()["partialSuccess"].(object)
	if fmt.Sprint(partial["rejectedSpans"]) != "1" || !strings.Contains(fmt.Sprint(partial["errorMessage"]), refusalOfProject("beta")) {
		t.Errorf("OTLP: %v", partial)
	}
	score := object{"project": "beta", "name": "good", "value": 1, "trace_id": traceID(1)}
	d.call("POST", "/v1/api/scores?project=acme", score, tenantHeader("acme", "write")...).wantDenial(403, refusalOfProject("beta"))

	for path, want := range map[string]int{"/spans?project=acme": 2, "/scores?project=acme": 0, "/spans?project=beta": 0, "/scores?project=beta": 0} {
		if got := d.list(path, tenantHeader("top", "read")...); len(got) != want {
			t.Errorf("%s holds %v", path, got)
		}
	}
}

// Each body is finished only after the answer, so a daemon that waited for it could not give one.
func TestTheKeyIsCheckedBeforeTheBodyIsRead(t *testing.T) {
	t.Parallel()
	d := startTenants(t)
	part := strings.Repeat("x", 0x4000)
	for _, op := range accessOperations(t) {
		if op.Method != "POST" {
			continue
		}
		for begun, rest := range map[string]string{
			"Content-Length: 32768\r\n\r\n" + part:                       part,
			"Transfer-Encoding: chunked\r\n\r\n4000\r\n" + part + "\r\n": "4000\r\n" + part + "\r\n0\r\n\r\n",
		} {
			connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(d.url, "http://"))
			must(t, err)
			must(t, connection.SetDeadline(time.Now().Add(patience/2)))
			answers := bufio.NewReader(connection)
			exchange := func(text string, want int) (closed bool) {
				_, err := io.WriteString(connection, text)
				must(t, err)
				response, err := http.ReadResponse(answers, nil)
				must(t, err)
				if must(t, response.Body.Close()); response.StatusCode != want {
					t.Errorf("%s, %.17s: status %d, want %d", op.ID, begun, response.StatusCode, want)
				}
				return response.Close
			}
			if closed := exchange("POST "+accessSample(1).address(op, nil)+" HTTP/1.1\r\nHost: localhost\r\n"+begun, 401); !closed {
				exchange(rest+"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n", 200) // the unread body is not taken for a request
			}
			must(t, connection.Close())
		}
	}
}
