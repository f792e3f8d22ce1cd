package e2e

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// agent answers from a table of shell patterns.
func agent(t *testing.T, table string) []string {
	return []string{"--", "sh", writeFile(t, t.TempDir(), "agent.sh", `case "$(cat)" in `+table+` esac`)}
}

func (d *daemon) eval(command []string, flags ...string) outcome {
	d.t.Helper()
	return d.client("eval", slices.Concat([]string{"--dataset=regressions", "--scorer=contains:ignore_case=true"}, flags, command)...)
}

func TestACapturedFailureBecomesARegressionGate(t *testing.T) {
	onEachBackend(t, func(t *testing.T, flags ...string) {
		d := start(t, flags...)
		d.ingest(object{"spans": []object{exchange(1, "Can I return sale boots?", "No.", object{"status": "error"})}})
		id := d.madeID("/datasets", object{"name": "regressions"})
		captured := d.made("/datasets/"+id+"/capture", object{"trace_id": traceID(1), "expected": "store credit"})
		wantValues(t, captured, object{"input": "Can I return sale boots?", "expected": "store credit", "source_trace_id": traceID(1)})
		wantValues(t, d.made("/datasets/"+id+"/items", "id;input;expected\r\nwindow;How long?;30 days\r\nzip;Is a zip covered?;two years\r\n"), object{"added": 2})

		good := agent(t, `*boots*) echo "Yes, for Store Credit.";; *long*) echo "30 days.";; *) echo "Maybe.";;`)
		bad := agent(t, `*boots*) echo "No.";; *long*) echo "30 days.";; *) echo "For two years.";;`)
		d.eval(good, "--name=v1").wantExit(t, 0, "3 cases", "no baseline", "0.667", "Passed.")
		d.eval(bad, "--name=v2").wantExit(t, 1, `Against "v1"`, "1 better, 1 worse, 1 the same", "-2.484 to +2.484",
			"Worse: "+fmt.Sprint(captured["id"]), "Yes, for Store Credit.", "1.000 to 0.000", "failed: 1 case got worse")

		runs := d.list("/experiments?dataset_id=" + id)
		fx.Equal(t, "verdicts", columnOf(runs, "verdict"), []string{"failed", "passed"})
		compare := fmt.Sprintf("/experiments/compare?baseline=%s&candidate=%s&limit=2", runs[1]["id"], runs[0]["id"])
		page := d.get(compare)
		wantValues(t, page, object{
			"worse": 1, "scores.0.pairs": 3, "scores.0.difference": 0, "duration_ms.pairs": 3, "items.1.change": "better",
			"items.0.item.source_trace_id": traceID(1), "items.0.baseline.output": "Yes, for Store Credit.", "items.0.candidate.output": "No.",
		})
		fx.Equal(t, "the next page", columnOf(d.list(fmt.Sprint(compare, "&cursor=", page["next_cursor"])), "item_id"), []string{"window"})

		d.eval(bad).wantExit(t, 1, `Against "v1"`) // a run that failed is no baseline
		wantValues(t, d.call("DELETE", "/v1/api/datasets/"+id, nil).want(200).json(), object{"deleted": 1 + 3 + 3*(1+3)})
		fx.Equal(t, "experiments left", len(d.list("/experiments")), 0)
	})
}

func TestWhatFailsAnEval(t *testing.T) {
	t.Parallel()
	d := start(t)
	d.eval(agent(t, "")).wantExit(t, 1, `no dataset "regressions"`)
	id := d.madeID("/datasets", object{"name": "regressions"})
	d.eval(agent(t, "")).wantExit(t, 1, "no cases")
	d.made("/datasets/"+id+"/items", `{"id":"a","input":{"q":"a"},"expected":"yes"} {"id":"b","input":"b","expected":"yes"}`)

	right, half := agent(t, `'{"q":"a"}'|b) echo yes;;`), agent(t, `b) echo "no luck in $MCPD_CASE_ID" >&2; exit 3;; *) echo yes;;`)
	d.eval(agent(t, `*) exit 1;;`)).wantExit(t, 1, "the command failed on every case")
	d.eval(agent(t, `*) exec sleep 60;;`), "--timeout=50ms").wantExit(t, 1, "it took over 50ms")
	d.eval(half, "--min-score=0.6").wantExit(t, 1, "exit status 3: no luck in b", "the mean of contains is below 0.6")
	d.eval(right, "--scorer=tool_called:tool=pay").wantExit(t, 1, "tool_called could not score 2 cases")
	d.eval(right, "--name=right", `--scorer=regex:pattern=^y.{1,2}$,as=short`).wantExit(t, 0, "short     1.000")
	d.eval(half, "--fail-on=mean").wantExit(t, 1, "the mean of contains fell by 0.5")
	d.eval(half, "--fail-on=significant").wantExit(t, 0)
	d.eval(agent(t, `*) echo no;;`), "--fail-on=significant", "--baseline=right").wantExit(t, 1, "more than chance explains")
	d.eval(right, "--baseline=missing").wantExit(t, 1, `no experiment "missing"`)
	d.eval(right, "--scorer=exact").wantExit(t, 2, `no scorer is named "exact"`)
	d.eval([]string{"--", "./no-such-agent"}).wantExit(t, 1, "no-such-agent")
}

func TestARunWithOtherScorersIsNoBaseline(t *testing.T) {
	t.Parallel()
	d := start(t)
	d.made("/datasets/"+d.madeID("/datasets", object{"name": "regressions"})+"/items", "input,expected\nq,yes\n")
	exact, wordy := agent(t, `*) echo yes;;`), agent(t, `*) echo yes indeed;;`)
	d.eval(exact, "--name=strict", "--scorer=exact_match").wantExit(t, 0)
	d.eval(exact, "--name=loose").wantExit(t, 0, `Against "strict"`)
	d.client("eval", append([]string{"--dataset=regressions", "--scorer=no_error"}, exact...)...).wantExit(t, 0, "no baseline")
	d.eval(wordy, "--scorer=exact_match").wantExit(t, 1, `Against "strict"`, "1 case got worse")
	d.eval(wordy, "--scorer=token_f1").wantExit(t, 0, `Against "loose"`)
}

func TestEvalScoresTheTraceThatTheCommandSends(t *testing.T) {
	t.Parallel()
	d := start(t)
	d.made("/datasets/"+d.madeID("/datasets", object{"name": "regressions"})+"/items", "input,expected\nq,record\n")
	sent := asJSONText(span(0, 1, object{"signal": "span", "trace_id": "'$MCPD_TRACE_ID'", "type": "tool_call", "name": "pay", "cost_usd": 0.25}))
	d.eval(agent(t, `*) echo '`+sent+`' | `+binary+` import -;;`), "--scorer=tool_called:tool=pay", "--min-score=1").wantExit(t, 0)
	wantValues(t, d.list("/experiments")[0], object{"summary.cost_usd": 0.25})
}

func TestEvalNamesTheTraceOfACaseThatWasErasedWhileItRan(t *testing.T) {
	t.Parallel()
	d := start(t)
	d.ingest(object{"spans": []object{exchange(1, "q", "a", object{"user_id": "ann"})}})
	d.made("/datasets/"+d.madeID("/datasets", object{"name": "regressions"})+"/capture", object{"trace_id": traceID(1)})
	sent := asJSONText(span(0, 1, object{"signal": "span", "trace_id": "'$MCPD_TRACE_ID'"}))
	got := d.eval(agent(t, `*) `+binary+` erase ann && echo '`+sent+`' | `+binary+` import -;;`))
	got.wantExit(t, 0, "the trace "+columnOf(d.list("/traces"), "trace_id")[0]+" may repeat its text")
}

func TestCasesAreRedactedStoredWholeAndExported(t *testing.T) {
	t.Parallel()
	d := start(t)
	id := d.madeID("/datasets", object{"name": "cases"})
	wantValues(t, d.call("POST", "/v1/api/datasets", object{"name": "cases"}).want(200).json(), object{"id": id})
	items := "/datasets/" + id + "/items"
	d.call("POST", "/v1/api"+items, "id,input\na,1\nb,2\na,3\n").wantRefusal(400, "row 4: it has the same id as row 2")
	wantValues(t, d.get("/datasets/"+id), object{"item_count": 0})

	d.made(items, "id,input,password\na/1,=1+1,hunter2\nb,\"{\"\"api_key\"\":\"\"hunter2\"\",\"\"n\"\":9007199254740993}\",\n")
	wantValues(t, d.call("PUT", "/v1/api"+items+"/a%2F1", object{"input": "=2+2", "secret": "hunter2"}).want(200).json(), object{"metadata.secret": "[redacted]"})
	d.call("PUT", "/v1/api"+items+"/c", object{"input": 1}).want(404)
	fx.Equal(t, "the order", columnOf(d.list(items+"?sort=oldest"), "id"), []string{"a/1", "b"})
	fx.Equal(t, "a secret is stored", bytes.Contains(d.written(), []byte("hunter2")), false)

	lines := d.call("GET", "/v1/api/datasets/"+id+"/export", nil).want(200).body
	table := d.call("GET", "/v1/api/datasets/"+id+"/export?format=csv", nil).want(200)
	wantText(t, table.header.Get("Content-Type")+string(table.body), "text/csv", `"'=2+2"`, "9007199254740993")
	wantValues(t, d.made(items, table.body), object{"added": 0, "replaced": 2})
	fx.Equal(t, "the cases once they are read back", d.call("GET", "/v1/api/datasets/"+id+"/export", nil).body, lines)
}

func TestEvaluatingStoresOneScoreOfEachName(t *testing.T) {
	onEachBackend(t, func(t *testing.T, flags ...string) {
		const traces = 1100 // more than is made whole before it is sent
		d := start(t, flags...)
		spans := []object{exchange(1, "q", "Use ghp_q7Zp3KxW9mB2vT5nR8yL4cH6dJ1fG0sA2eUo", object{"user_id": "ann"})}
		for n := 2; n <= traces; n++ {
			spans = append(spans, exchange(n, "q", "fine", nil))
		}
		d.ingest(object{"spans": spans})
		evaluate := func(request object) object { return d.call("POST", "/v1/api/evaluations", request).want(200).json() }
		wantValues(t, evaluate(object{"scorers": scorers("no_leaked_secret", "exact_match"), "trace_ids": []string{traceID(1), traceID(9999)}}), object{
			"traces": 1, "scores.0.value": 0, "scores.0.scorer": "no_leaked_secret", "error_count": 2, "errors.0.name": "exact_match", "errors.1.trace_id": traceID(9999),
		})
		fx.Equal(t, "the audit row", d.auditField("target="+traceID(1), "action"), "evaluate_traces")
		wantValues(t, evaluate(object{"scorers": scorers("no_leaked_secret"), "filter": object{"user_id": "ann"}}), object{"traces": 1})
		wantValues(t, evaluate(object{"scorers": scorers("no_leaked_secret"), "filter": object{}, "limit": 3}), object{"traces": 3})
		fx.Equal(t, "scores", len(objects(evaluate(object{"scorers": scorers("no_leaked_secret"), "filter": object{}})["scores"])), traces)
		fx.Equal(t, "scores of the first", len(d.list("/scores?trace_id="+traceID(1))), 1)
		d.call("POST", "/v1/api/evaluations", object{"scorers": scorers("no_error")}).wantRefusal(400, "either trace_ids or a filter")
	})
}
