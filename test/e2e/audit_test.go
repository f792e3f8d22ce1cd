package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
)

// auditField joins one field of the rows that a query of the audit log finds.
func (d *daemon) auditField(query, field string, headers ...string) string {
	d.t.Helper()
	var values []string
	for _, row := range d.list("/audit?"+query, headers...) {
		values = append(values, fmt.Sprint(row[field]))
	}
	return strings.Join(values, " ")
}

func TestAuditRowsAreFoundByEachField(t *testing.T) {
	t.Parallel()
	d := startTenants(t, "--trusted-proxy-cidr=127.0.0.1/32", "--trusted-identity-header=X-Person")
	d.storeSample("acme", 1)
	d.get("/spans", append(tenantHeader("acme", "read"), "X-Person", "ann")...)
	d.get("/logs?project=acme", tenantHeader("top", "read")...)
	d.call("GET", "/v1/api/spans?project=acme", nil, tenantHeader("beta", "read")...).want(403)
	d.call("DELETE", "/v1/api/subjects/"+url.PathEscape(accessSample(1).user()), nil, tenantHeader("acme", "admin")...).want(200)

	admin := tenantHeader("acme", "admin")
	third := url.QueryEscape(d.auditField("seq=3", "at", admin...))
	for query, want := range map[string]string{
		"":                   "4 3 2 1",
		"seq=2":              "2",
		"action=list_spans":  "3 1",
		"outcome=refused":    "3",
		"subject=ann":        "1",
		"key_name=top+read":  "2",
		"from=" + third:      "4 3",
		"to=" + third:        "2 1",
		"subject=ann&seq=2":  "",
		"action=no_such_one": "",
		"principal=" + keyPrincipal(tenantKey("beta", "read")):                           "3",
		"target=" + url.QueryEscape(accessSample(1).user()):                              "4",
		"target=" + d.auditField("seq=4", "target", admin...):                            "4",
		"target=" + traceID(1) + "&action=list_logs":                                     "2",
		"limit=3&cursor=" + fmt.Sprint(d.get("/audit?limit=3", admin...)["next_cursor"]): "1",
	} {
		if got := d.auditField(query, "seq", admin...); got != want {
			t.Errorf("?%s finds the rows %q, want %q", query, got, want)
		}
	}
}

func TestFilteringTheAuditLogByATraceFindsEveryReadOfIt(t *testing.T) {
	t.Parallel()
	d := start(t)
	served, other := accessSample(0xabc), accessSample(0xdef)
	d.ingest(served.batch())
	var want []string
	for _, op := range sampledOperations(t) {
		if op.Method != "GET" || op.Audit == "none" {
			continue
		}
		for _, trigger := range append([]string{""}, op.AuditWhen...) {
			body := d.call("GET", served.address(op, map[string]string{trigger: ""}), nil).want(200).body
			if strings.Contains(string(body), served.trace()) && (op.AuditWhen == nil || trigger != "") {
				want = slices.Insert(want, 0, op.Audit)
			}
		}
	}
	d.ingest(other.batch())
	d.get("/spans?trace_id=" + other.trace())
	d.get("/spans?name=nothing")

	for _, spelling := range []string{served.trace(), strings.ToUpper(served.trace())} {
		if got := d.auditField("target="+spelling, "action"); got != strings.Join(want, " ") || !strings.Contains(got, "list_spans") {
			t.Errorf("%s was read by %q, want %q", spelling, got, want)
		}
	}
	if got := d.auditField("target="+other.trace(), "action"); got != "list_spans" {
		t.Errorf("the other trace was read by %q", got)
	}
}

func TestReadsAreServedWhileTheAuditStoreFails(t *testing.T) {
	t.Parallel()
	d := start(t, "--log-format=json", "--read-key=reader")
	reader := keyHeader("reader")
	wantFailures := func(n int) {
		t.Helper()
		if line := fmt.Sprintf("\nmcpd_audit_write_failures_total %d\n", n); !strings.Contains(string(d.call("GET", "/metrics", nil).body), line) {
			t.Errorf("/metrics lacks %q", line)
		}
	}
	d.ingest(accessSample(1).batch())
	d.get("/spans", reader...)
	wantFailures(0)

	// The head is written last, so the row before it has to be rolled back.
	alterFile(t, d.dir, "mcpd.audit.db", "CREATE TRIGGER broken BEFORE INSERT ON audit_heads BEGIN SELECT RAISE(ABORT, 'the disk is full'); END")
	if len(objects(d.get("/traces/"+traceID(1), reader...)["spans"])) != 1 || len(d.list("/logs", reader...)) != 1 {
		t.Error("a read came back without its data")
	}
	wantFailures(2)
	for _, fields := range []string{
		`"action":"get_trace","target":"` + traceID(1) + `"`,
		`"action":"list_logs","target":"","trace_ids":["` + traceID(1) + `"],"outcome":"served"`,
		`"project":"default","principal":"` + keyPrincipal("reader") + `"`,
		"the disk is full",
	} {
		if !strings.Contains(d.log(), fields) {
			t.Errorf("the log lacks %s:\n%s", fields, d.log())
		}
	}

	alterFile(t, d.dir, "mcpd.audit.db", "DROP TRIGGER broken")
	d.get("/scores", reader...)
	wantFailures(2)
	if verdict := d.get("/audit/verify", reader...); verdict["intact"] != true || d.auditField("", "action", reader...) != "list_scores list_spans" {
		t.Errorf("after the store recovered: %v", verdict)
	}
}

func TestOnlyATrustedProxyNamesTheSubject(t *testing.T) {
	t.Parallel()
	const header, here, elsewhere = "--trusted-identity-header=x-person", "--trusted-proxy-cidr=127.0.0.0/8", "--trusted-proxy-cidr=192.0.2.0/24"
	for name, c := range map[string]struct {
		flags []string
		want  string
	}{
		"trusted":          {[]string{header, elsewhere, here}, "ann@example.com"},
		"untrusted":        {[]string{header, elsewhere}, ""},
		"the header alone": {[]string{header}, ""},
		"the range alone":  {[]string{here}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := start(t, c.flags...)
			for _, claimed := range []string{"192.0.2.7", "127.0.0.1", "192.0.2.7, 192.0.2.8", ""} {
				request, err := http.NewRequestWithContext(t.Context(), "GET", d.url+"/v1/api/spans", nil)
				must(t, err)
				request.Header = http.Header{
					"X-Person":        {"the client's own claim", "ann@example.com"},
					"X-Forwarded-For": {claimed}, "X-Real-Ip": {claimed}, "Forwarded": {"for=" + claimed},
				}
				response, err := http.DefaultClient.Do(request)
				must(t, err)
				must(t, response.Body.Close())
				if rows := d.list("/audit"); response.StatusCode != 200 || rows[0]["subject"] != c.want || rows[0]["principal"] != "anonymous" {
					t.Errorf("forwarded for %q: status %d, row %v, want the subject %q", claimed, response.StatusCode, rows[0], c.want)
				}
			}
		})
	}
}

func TestTheAuditChainHoldsUnderLoadAndAcrossRestarts(t *testing.T) {
	t.Parallel()
	const readers, reads = 4, 15
	flags := []string{"--log-format=json", "--trusted-proxy-cidr=127.0.0.1/32", "--trusted-identity-header=X-Person"}
	d := start(t, flags...)
	d.ingest(accessSample(1).batch())
	var group sync.WaitGroup
	for reader := range readers {
		person := []string{"ann", `Zoë "<z>" \`, "not \xff UTF-8", strings.Repeat("é", 4000)}[reader]
		group.Go(func() {
			for range reads {
				read, readErr := d.try("GET", "/v1/api/spans", nil, "X-Person", person)
				verdict, err := d.try("GET", "/v1/api/audit/verify", nil)
				if readErr != nil || err != nil || read.status != 200 || !strings.Contains(string(verdict.body), `"intact":true`) {
					t.Errorf("read: %d, %v; verdict: %s, %v", read.status, readErr, verdict.body, err)
				}
			}
		})
	}
	group.Wait()
	d.kill()

	d = startIn(t, d.dir, nil, flags...)
	d.get("/logs")
	verdict := d.get("/audit/verify")
	if verdict["intact"] != true || verdict["rows"] != float64(readers*reads+1) {
		t.Fatalf("after kill -9: %v", verdict)
	}
	d.stop()
	last := objects(verdict["heads"])[0]
	head := fmt.Sprintf(`"msg":"audit head","project":"default","writer":%q,"seq":%d,"hash":%q`, last["writer"], readers*reads+1, last["hash"])
	if !strings.Contains(d.log(), head) {
		t.Errorf("the log lacks %s:\n%s", head, d.log())
	}
}

func TestAReadOfARecordThatNamesOnlyASpanIsFoundByItsTrace(t *testing.T) {
	t.Parallel()
	d := start(t)
	d.ingest(personBatch(1, "ann")) // its score names only a span
	d.get("/scores")
	d.streamedLines("/v1/api/export?from=2026-03-02") // the records, without the spans
	d.get("/logs")
	d.streamedLines("/v1/api/export")
	for trace, want := range map[int]string{1: "4 3 2 1", 2: "2 1"} {
		if got := d.auditField("target="+traceID(trace), "seq"); got != want {
			t.Errorf("trace %d finds the rows %q, want %q", trace, got, want)
		}
	}
}
