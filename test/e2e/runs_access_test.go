package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/spec"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

var runBodies = object{
	"registerDefinition": oneTask, "startRun": object{"definition": "one", "input": 1}, "signalRun": object{"ok": true},
	"claimSteps": object{}, "completeLease": object{"output": 1}, "failLease": object{"error": "no luck"},
}

// aim makes a run in acme that the operation succeeds on, and returns its id and the operation's address.
func (c runClient) aim(op spec.Operation) (id, address string) {
	id = c.begin(object{"definition": "one", "correlation": object{"user_id": "ann"}})
	var lease object
	if op.ID != "claimSteps" {
		lease = c.lease() // it may be of an earlier run
		id = fmt.Sprint(lease["run_id"])
	}
	if op.ID == "retryRun" {
		c.answer(lease, "fail", object{"error": "no luck", "retryable": false}).want(200)
	}
	return id, strings.NewReplacer("{run_id}", id, "{lease_id}", fmt.Sprint(lease["lease_id"]), "{step}", "work", "{name}", "one").Replace(op.Path)
}

func TestEveryOperationOfRunsWithEveryKey(t *testing.T) {
	t.Parallel()
	d := startTenants(t, "--runs")
	admin, watch, schemas := runClient{d, tenantHeader("acme", "admin")}, auditWatch{d, map[string]float64{}}, newSpecChecker(t, spec.JSON)
	admin.define(oneTask)
	for _, op := range slices.DeleteFunc(accessOperations(t), func(op spec.Operation) bool { return !isOfRuns(op) }) {
		id, address := admin.aim(op)
		for _, caller := range matrixCallers() {
			what := fmt.Sprintf("%s with the key %q", op.ID, caller.key)
			got := d.call(op.Method, address, runBodies[op.ID], append(keyHeader(caller.key), "X-Mcpd-Project", "acme")...)

			status, message := caller.refusal(op)
			if status == 0 && caller.place == "beta" && op.ID == "claimSteps" {
				wantValues(t, got.want(200).json(), object{"leases": []any{}})
			} else if status == 0 && caller.place == "beta" {
				status, message = 403, "that key does not reach a project with such a "
			}
			if status == 0 && got.status/100 != 2 || status != 0 && (got.status != status || !strings.HasPrefix(fmt.Sprint(got.json()["error"]), message)) {
				t.Fatalf("%s: %d %.300s, want %d %s", what, got.status, got.body, max(status, 200), message)
			}

			var want []string
			if op.Audit != spec.None && status != 401 { // under the run's own project, whoever asks
				want = []string{fmt.Sprintln("acme", op.Audit, map[int]string{0: "served", 403: "refused"}[status], keyPrincipal(caller.key), caller.place, caller.scope)}
			}
			lines, rows := watch.added()
			fx.Equal(t, "the audit rows of "+what, lines, want)
			if len(rows) > 0 && op.AnyProject {
				fx.Equal(t, "the target of "+what, rows[0]["target"], any(id))
			}
			if status != 0 {
				schemas.check(strings.ToLower(op.Method), op.Path, "default", got)
				continue
			}
			schemas.check(strings.ToLower(op.Method), op.Path, fmt.Sprint(got.status), got)
			id, address = admin.aim(op)
		}
	}
}

func TestAKeyCannotTellAnotherProjectsRunFromNone(t *testing.T) {
	t.Parallel()
	d := startTenants(t, "--runs")
	acme, beta := runClient{d, tenantHeader("acme", "admin")}, runClient{d, tenantHeader("beta", "admin")}
	acme.define(oneTask)
	for _, op := range accessOperations(t) {
		if !isOfRuns(op) || !op.AnyProject || op.ID == "claimSteps" {
			continue
		}
		id, address := acme.aim(op)
		ask := func(place, address string) answer {
			return d.call(op.Method, address, runBodies[op.ID], tenantHeader(place, op.Scope)...)
		}
		unknown := strings.Replace(address, id, traceID(7), 1)
		fx.Equal(t, "the refusal of "+op.ID, string(ask("beta", address).want(403).body), string(ask("beta", unknown).want(403).body))
		ask("top", unknown).want(404)
	}

	keyed := object{"definition": "one", "idempotency_key": "same"}
	beta.post("/runs", keyed).want(404)
	beta.define(oneTask)
	acme.begin(keyed)
	id := beta.begin(keyed)
	fx.Equal(t, "beta's runs", columnOf(d.list("/runs", tenantHeader("beta", "read")...), "id"), []string{id})
	wantValues(t, beta.lease(), object{"run_id": id, "project": "beta"})
}

func TestAClaimThatNamesAProjectTakesOnlyItsTasks(t *testing.T) {
	t.Parallel()
	d := startTenants(t, "--runs")
	for _, project := range []string{"acme", "beta"} {
		c := runClient{d, tenantHeader(project, "admin")}
		c.define(oneTask)
		c.begin(object{"definition": "one"})
	}
	claim := func(place, project string) answer {
		return d.call("POST", "/v1/api/steps/claim", object{"project": project, "max": 10}, tenantHeader(place, "worker")...)
	}
	fx.Equal(t, "the refusal", claim("beta", "acme").want(403).json()["error"], any(refusalOfProject("acme")))
	claim("top", "a\x00").want(400)
	for _, project := range []string{"beta", "acme"} {
		fx.Equal(t, "projects", columnOf(objects(claim("top", project).want(200).json()["leases"]), "project"), []string{project})
	}
}

func TestFilteringTheAuditLogByARunFindsEveryReadOfIt(t *testing.T) {
	t.Parallel()
	c := startWithRuns(t)
	c.define(oneTask)
	id := c.begin(object{"definition": "one"})
	for _, path := range []string{"", "?status=failed", "/" + id, "/" + id + "/steps", "/" + id + "/events", "/" + id + "/steps/work/cause"} {
		c.get("/runs" + path)
	}
	c.post("/runs/"+id+"/cancel", nil).want(200)
	fx.Equal(t, "actions", c.auditField("target="+id, "action"), "cancel_run get_step_cause list_run_events get_run get_run list_runs")
}
