package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestGatewayAuditsAdministrationAndReads(t *testing.T) {
	t.Parallel()
	r, server := startRig(t, nil, "--redact-key=pepper"), startWitness(t)
	r.admit("jira", server.url, permitAll, nil)
	r.admin("PUT", serverPath("jira")+"/tools/wipe/kill-switch", object{"reason": "incident"}).want(200)
	r.send(r.portal, "DELETE", r.internal+serverPath("jira"), "no token", nil).is("401 invalid_token")
	r.asUser("ada", "DELETE", serverPath("jira"), nil).is("403 not_admin")
	r.rpc(r.user, "/s/jira/mcp", "prompts/list", nil).is("ok")

	read := r.auditRows("gateway_read", 1)[0] // the last to be written
	expect(t, "the read", []any{read["principal"], read["target"], read["detail"].(object)["method"]}, []any{"agent", "jira", "prompts/list"})
	var got []string
	for _, row := range r.auditRows("gateway_admin", 1) {
		who := map[any]string{digest("pepper", "root"): "root", digest("pepper", "ada"): "ada"}[row["subject"]]
		got = append(got, fmt.Sprint(who, " ", row["outcome"], " ", row["detail"].(object)["operation"], " on ", row["target"]))
	}
	expect(t, "the rows", got, []string{
		"root served PUT /broker/v1/admin/systems/:system on jira",
		"root served POST /admin/v1/servers on jira",
		"root served POST /admin/v1/servers/:system/connection/approve on jira",
		"root served POST /admin/v1/servers/:system/tools/approve on jira",
		"root served PUT /admin/v1/servers/:system/policies on jira",
		"root served POST /admin/v1/servers/:system/policies/approve on jira",
		"root served PUT /admin/v1/servers/:system/tools/:tool/kill-switch on jira__wipe",
		"ada refused DELETE /admin/v1/servers/:system on jira",
	})
}

func TestGatewayKeepsACallersTextOutOfAuditRowsAndSpansNames(t *testing.T) {
	t.Parallel()
	r := startRig(t, nil, "--redact-values=card")
	key := "ghp_" + strings.Repeat("a1B", 12)
	for _, name := range []string{"jira__serach", "mail ada@example.com", "jira__" + key, "4242424242424242"} {
		r.callTool(r.user, name, nil).is("hidden")
	}
	r.rpc(r.user, "/s/ada@example.com/mcp", "prompts/list", nil).is("ok")
	r.asUser("ada", "DELETE", serverPath("ada@example.com"), nil).is("403 not_admin")

	want := []string{"jira__serach", "[redacted]", "[redacted]", "[redacted:card]"}
	expect(t, "the calls' targets", columnOf(r.auditRows("gateway_call", 4), "target"), want)
	expect(t, "the others'", columnOf(append(r.auditRows("gateway_read", 1), r.auditRows("gateway_admin", 1)...), "target"), want[1:3])
	eventually(t, "the spans are stored", func() bool { return len(r.list("/traces")) == 4 })
	spans := asJSONText(r.streamedLines("/v1/api/export"))
	for text, kept := range map[string]bool{"tools/call jira__serach": true, "example.com": false, key: false, "4242424242424242": false} {
		expect(t, "the spans hold "+text, strings.Contains(spans, text), kept)
	}
}
