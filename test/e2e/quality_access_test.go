package e2e

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/spec"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// isOfQuality is true of the operations that need an id which the daemon gives out, or a second scope.
func isOfQuality(op spec.Operation) bool { return op.Owner != "" || op.AlsoScope != "" }

const makerKey = "holds-read-and-write-in-acme"

func startWithMaker(t *testing.T) *daemon {
	config := tenantConfig()
	for _, list := range []string{"read_keys", "write_keys"} {
		acme := valueAt(config, "projects.acme").(object)
		acme[list] = append(acme[list].([]object), object{"name": "acme maker", "key": makerKey})
	}
	d := start(t, "--config", configFile(t, config))
	d.storeSample("acme", 1)
	for n := range 3 {
		d.made("/traces/"+traceID(1)+"/aspect-notes", note(n+1, "goal", "Track a parcel"), keyHeader(makerKey)...)
	}
	return d
}

// aimAt makes in acme what an operation needs, and returns a request that succeeds, with the id that it is about.
func (d *daemon) aimAt(op spec.Operation) (address string, body any, id string) {
	maker := keyHeader(makerKey)
	bodies := map[string]object{
		"monitor": {"name": "m", "metric": "cost", "threshold": 1}, "objective": {"name": "o", "target": 0.9}, "scoring_rule": {"name": "r", "scorers": scorers("no_error")},
	}
	dataset := fmt.Sprint(d.call("POST", "/v1/api/datasets", object{"name": "cases"}, maker...).json()["id"])
	d.made("/datasets/"+dataset+"/items", object{"id": "a", "input": "q", "expected": "a"}, maker...)
	results := object{"items": []object{{"item_id": "a", "output": "a"}}}
	switch id = dataset; op.Owner {
	case "experiment":
		id = d.madeID("/experiments", object{"dataset_id": dataset, "scorers": scorers("exact_match")}, maker...)
		d.made("/experiments/"+id+"/results", results, maker...)
	case "theme":
		id = columnOf(d.list("/themes", maker...), "id")[0]
	case "monitor", "objective", "scoring_rule":
		id = d.madeID("/"+strings.ReplaceAll(op.Owner, "_", "-")+"s", bodies[op.Owner], maker...)
	}
	address = strings.NewReplacer("{item_id}", "a", "/compare", "/compare?baseline="+id+"&candidate="+id).Replace(op.Path)
	if op.Method == "POST" || op.Method == "PUT" {
		body = cmp.Or[any](object{
			"createDataset": object{"name": "cases"}, "addDatasetItems": object{"input": 1}, "replaceDatasetItem": object{"input": 1},
			"captureIntoDataset": object{"trace_id": traceID(1)}, "createExperiment": object{"dataset_id": dataset}, "addExperimentResults": results,
			"setExperimentVerdict": object{"verdict": "passed"}, "evaluateTraces": object{"scorers": scorers("no_error"), "filter": object{}},
		}[op.ID], bodies[cmp.Or(op.Owner, "scoring_rule")])
	}
	return regexp.MustCompile(`\{\w+\}`).ReplaceAllString(address, id), body, id
}

func TestEveryOperationOfQualityWithEveryKey(t *testing.T) {
	t.Parallel()
	d := startWithMaker(t)
	watch, schemas := auditWatch{d, map[string]float64{}}, newSpecChecker(t, spec.JSON)
	for _, op := range slices.DeleteFunc(accessOperations(t), func(op spec.Operation) bool { return !isOfQuality(op) }) {
		readsToo, callers := op.AlsoScope != "" || op.ID == "captureIntoDataset" || op.ID == "addExperimentResults", matrixCallers()
		if readsToo {
			callers = append(callers, matrixCaller{makerKey, "acme", "maker"})
		}
		address, body, id := d.aimAt(op)
		watch.added()
		for _, caller := range callers {
			what := fmt.Sprintf("%s with the key %q", op.ID, caller.key)
			got := d.call(op.Method, address, body, append(keyHeader(caller.key), "X-Mcpd-Project", "acme")...)
			status, message := caller.refusal(op)
			if caller.key == makerKey {
				status = 0
			} else if status == 0 && readsToo {
				status, message = 403, refusalOfScope("read")
			}
			if status == 0 && got.status/100 != 2 || status != 0 && (got.status != status || got.json()["error"] != message) {
				t.Fatalf("%s: %d %.300s, want %d %s", what, got.status, got.body, max(status, 200), message)
			}

			var want []string
			if op.Audit != spec.None && status != 401 {
				want = []string{fmt.Sprintln("acme", op.Audit, map[int]string{0: "served", 403: "refused"}[status], keyPrincipal(caller.key), caller.place, caller.scope)}
			}
			lines, rows := watch.added()
			if fx.Equal(t, "the audit rows of "+what, lines, want); len(rows) > 0 && strings.Contains(op.Path, "{") {
				fx.Equal(t, "the target of "+what, rows[0]["target"], any(id))
			}
			if status == 0 && op.ID != "exportDataset" {
				schemas.check(strings.ToLower(op.Method), op.Path, fmt.Sprint(got.status), got)
			}
			if status == 0 && op.Method == "DELETE" {
				address, body, id = d.aimAt(op)
				watch.added()
			}
		}
	}
}

func TestAKeyCannotTellAnotherProjectsIDFromNone(t *testing.T) {
	t.Parallel()
	d := startWithMaker(t)
	watch := auditWatch{d, map[string]float64{}}
	for _, op := range slices.DeleteFunc(accessOperations(t), func(op spec.Operation) bool { return op.Owner == "" }) {
		address, body, id := d.aimAt(op)
		if !strings.Contains(address+asJSONText(body), id) {
			continue
		}
		ask := func(place, other string) answer {
			return d.call(op.Method, strings.ReplaceAll(address, id, other), strings.ReplaceAll(asJSONText(body), id, other), tenantHeader(place, op.Scope)...)
		}
		watch.added()
		refusal := ask("beta", id).want(403).body
		if _, rows := watch.added(); op.Audit != spec.None {
			fx.Equal(t, "where the refusal of "+op.ID+" is recorded", columnOf(rows, "project"), []string{"acme"})
		}
		fx.Equal(t, "the refusal of "+op.ID, string(refusal), string(ask("beta", "unknown").want(403).body))
		ask("top", "unknown").want(404)
	}
	for place, want := range map[string]bool{"top": true, "acme": true, "beta": false} {
		for _, list := range []string{"/monitors", "/objectives"} {
			fx.Equal(t, place+" sees acme's "+list, len(d.list(list, tenantHeader(place, "read")...)) > 0, want)
		}
	}
}

func TestLookingIntoPayloadsTakesTheReadScopeWhereTheyAre(t *testing.T) {
	t.Parallel()
	d := startWithMaker(t)
	d.storeSample("beta", 2)
	searching := object{"name": "m", "metric": "trace_count", "threshold": 1, "filter": object{"q": "refund"}}
	d.call("POST", "/v1/api/monitors", searching, tenantHeader("acme", "write")...).wantRefusal(403, refusalOfScope("read"))
	d.made("/monitors", searching, keyHeader(makerKey)...)

	capture := "/v1/api/datasets/" + d.madeID("/datasets", object{"name": "cases"}, keyHeader(makerKey)...) + "/capture"
	d.call("POST", capture, object{"trace_id": traceID(2), "project": "beta"}, keyHeader(makerKey)...).wantRefusal(403, refusalOfProject("beta"))
	d.call("POST", capture, object{"trace_id": traceID(2)}, keyHeader(makerKey)...).want(404)
	d.call("POST", "/v1/api/datasets", object{"name": "cases", "project": "beta"}, keyHeader(makerKey)...).want(403)
}

func TestAllEighteenAuditActionsExist(t *testing.T) {
	t.Parallel()
	for action := range strings.FieldsSeq(`get_trace list_spans list_logs list_feedback list_dataset_items capture_into_dataset read_trace_aspect_notes get_theme
		get_theme_flow list_theme_history list_theme_examples delete_trace erase_subject list_runs get_run list_run_events get_step_cause cancel_run`) {
		fx.Equal(t, action, slices.ContainsFunc(accessOperations(t), func(op spec.Operation) bool { return op.Audit == action }), true)
	}
}
