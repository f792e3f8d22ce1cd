package e2e

import (
	"fmt"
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
