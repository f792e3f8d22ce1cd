package e2e

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

const annsWord = "zanzibarquokka"

// annsCase is a dataset with a case of Ann's and one of Bob's, an experiment on both, and a theme that only Ann's notes make.
type annsCase struct{ dataset, experiment, theme string }

func plantCases(d *daemon) (p annsCase) {
	var spans, notes []object
	for n := 1; n <= 8; n++ {
		user, text := "ann", "Asks about "+annsWord
		if n > 4 {
			user, text = "bob", "Track a parcel"
		}
		spans, notes = append(spans, exchange(n, text, text, object{"user_id": user})), append(notes, note(n, "goal", text))
	}
	d.ingest(object{"spans": append(spans, exchange(9, annsWord, annsWord, nil)), "aspect_notes": notes}) // the last replays her case
	p.dataset = d.madeID("/datasets", object{"name": "regressions"})
	hers := d.madeID("/datasets/"+p.dataset+"/capture", object{"trace_id": traceID(1), "metadata": object{"why": annsWord}})
	his := d.madeID("/datasets/"+p.dataset+"/capture", object{"trace_id": traceID(5)})
	d.call("PUT", "/v1/api/datasets/"+p.dataset+"/items/"+hers, object{"input": annsWord + ", edited", "expected": annsWord}).want(200)
	p.experiment = d.madeID("/experiments", object{"dataset_id": p.dataset, "scorers": scorers("contains")})
	d.made("/experiments/"+p.experiment+"/results", object{"items": []object{
		{"item_id": hers, "output": annsWord, "trace_id": traceID(9), "scores": []object{{"name": "own", "value": 0.5, "reason": annsWord}}},
		{"item_id": his, "output": "Track a parcel"},
	}})
	themes := d.list("/themes")
	p.theme = columnOf(themes, "id")[slices.Index(columnOf(themes, "label"), "Asks about "+annsWord)]
	return p
}

func (p annsCase) shown(d *daemon) (all string) {
	for _, path := range []string{
		"/datasets/" + p.dataset + "/items", "/datasets/" + p.dataset + "/export", "/experiments/" + p.experiment + "/results",
		"/experiments/compare?baseline=" + p.experiment + "&candidate=" + p.experiment,
		"/themes/" + p.theme + "/examples", "/themes/" + p.theme, "/themes", "/themes/flow", "/export/all",
	} {
		all += string(d.call("GET", "/v1/api"+path, nil).body)
	}
	return all
}

func TestErasureEmptiesCasesResultsAndThemes(t *testing.T) {
	onEachBackend(t, func(t *testing.T, flags ...string) {
		d := startErasing(t, t.TempDir(), flags...)
		p := plantCases(d)
		theirs := d.madeID("/datasets", object{"name": "theirs", "project": "other"})
		d.made("/datasets/"+theirs+"/capture", object{"trace_id": traceID(1), "project": "default"})
		fx.Equal(t, "the source's audit log", d.auditField("target="+theirs, "action"), "capture_into_dataset")
		wantText(t, p.shown(d), annsWord)

		counts := object{"dataset_items_erased": 1, "datasets": []string{"regressions"}, "aspect_notes_erased": 4}
		wantValues(t, d.get("/subjects/ann?counts_only=true"), counts)
		wantText(t, fmt.Sprint(columnOf(d.streamedLines(subjectRoute("ann")), "signal")), "dataset_item experiment_result")
		report := d.eraseSubject("ann")
		wantValues(t, report, counts)
		wantText(t, fmt.Sprint(report["note"]), "Emptied, not deleted: 1 dataset case and 1 experiment result")

		fx.Equal(t, "her word is shown", strings.Contains(p.shown(d), annsWord), false)
		erased := object{"erased": true}
		items := d.get("/datasets/" + p.dataset + "/items?sort=oldest")
		wantValues(t, items, object{
			"items.0.input": erased, "items.0.expected": erased, "items.0.metadata": erased, "items.0.source_trace_id": nil, "items.1.input": "Track a parcel",
		})
		wantValues(t, d.get("/experiments/"+p.experiment), object{
			"summary.results": 2, "summary.scores.0.name": "contains", "summary.scores.0.mean": 1, "summary.scores.1.name": "own", "summary.scores.1.mean": 0.5,
		})
		fx.Equal(t, "themes", columnOf(d.list("/themes"), "label"), []string{"Track a parcel"})
		wantValues(t, d.list("/datasets/" + theirs + "/items")[0], object{"input": "Asks about " + annsWord, "source_project": "default"})

		// A run that read the case before the erasure, and a file that was exported before it, bring nothing back.
		late := object{"item_id": valueAt(items, "items.0.id"), "output": annsWord}
		wantValues(t, d.made("/experiments/"+p.experiment+"/results", object{"items": []object{late}}), object{"items.0.erased": true})
		d.made("/datasets/"+p.dataset+"/items", object{"input": annsWord, "source_trace_id": traceID(1)})
		hers := fmt.Sprint(late["item_id"])
		d.call("PUT", "/v1/api/datasets/"+p.dataset+"/items/"+hers, object{"input": annsWord}).wantRefusal(400, "an erasure has emptied")
		d.call("POST", "/v1/api/datasets/"+p.dataset+"/items", "id,input\n"+hers+","+annsWord).wantRefusal(400, "row 2: an erasure has emptied")
		d.made("/datasets/"+p.dataset+"/items", d.call("GET", "/v1/api/datasets/"+p.dataset+"/export", nil).body)
		fx.Equal(t, "her word came back", strings.Contains(p.shown(d), annsWord), false)
		wantValues(t, d.eraseSubject("ann"), object{"dataset_items_erased": 0, "datasets": []string{}})

		if d.call("DELETE", "/v1/api/datasets/"+theirs, nil).want(200); len(flags) == 0 {
			fx.Equal(t, "the search is blind", bytes.Contains(d.signalBytes(), []byte("Track a parcel")), true)
			d.call("POST", "/v1/api/scrub", nil).want(200)
			fx.Equal(t, "her word is in a file", bytes.Contains(append(d.signalBytes(), d.written()...), []byte(annsWord)), false)
		}
	})
}

func TestErasureFollowsReplaysAndAnAccessRequestShowsThem(t *testing.T) {
	onEachBackend(t, func(t *testing.T, flags ...string) {
		d := startErasing(t, t.TempDir(), flags...)
		d.ingest(object{"spans": []object{
			exchange(1, annsWord, "", object{"user_id": "ann"}), exchange(2, annsWord, "", nil), exchange(3, annsWord, "", nil), exchange(4, "q", "", object{"user_id": "bob"}),
		}, "aspect_notes": []object{note(3, "goal", annsWord)}})
		id := d.madeID("/datasets", object{"name": "regressions"})
		for n := 1; n <= 3; n++ { // each trace is captured, and the next replays it
			item := d.madeID("/datasets/"+id+"/capture", object{"trace_id": traceID(n)})
			d.made("/experiments/"+d.madeID("/experiments", object{"dataset_id": id})+"/results", object{"items": []object{
				{"item_id": item, "output": annsWord, "trace_id": traceID(n + 1)},
			}})
		}
		d.call("DELETE", "/v1/api/traces/"+traceID(2), nil).want(200)

		counts := object{"traces": 2, "spans": 2, "aspect_notes_erased": 1, "dataset_items_erased": 3}
		wantValues(t, d.get("/subjects/ann?counts_only=true"), counts)
		shown := strings.Join(columnOf(d.streamedLines(subjectRoute("ann")), "signal"), " ")
		fx.Equal(t, "spans and cases in "+shown, []int{strings.Count(shown, "span"), strings.Count(shown, "dataset_item")}, []int{2, 3})
		wantValues(t, d.eraseSubject("ann"), counts)
		fx.Equal(t, "her word is left", bytes.Contains(d.call("GET", "/v1/api/export/all", nil).want(200).body, []byte(annsWord)), false)
		fx.Equal(t, "the traces left", columnOf(d.list("/traces"), "trace_id"), []string{traceID(4)})
	})
}

func TestACaseOutlivesItsTraceAndStaysErasable(t *testing.T) {
	onEachBackend(t, func(t *testing.T, flags ...string) {
		d := startErasing(t, t.TempDir(), append(flags, "--retention-days=1", "--retention-interval=100ms")...)
		d.ingest(object{"spans": []object{exchange(1, annsWord, "", object{"user_id": "ann"}), exchange(2, annsWord, "", object{"user_id": "ann"})}})
		id := d.madeID("/datasets", object{"name": "regressions"})
		d.made("/datasets/"+id+"/capture", object{"trace_id": traceID(1)})
		d.made("/datasets/"+id+"/items", object{"input": annsWord, "source_trace_id": traceID(3)})
		d.call("DELETE", "/v1/api/traces/"+traceID(1), nil).want(200)
		d.restoreLines("default", agedLine("span", 2, span(3, 1, object{"user_id": "ann"})))
		eventually(t, "retention has run", func() bool { return len(d.list("/traces")) == 1 })
		fx.Equal(t, "the cases", columnOf(d.list("/datasets/"+id+"/items"), "input"), []string{annsWord, annsWord})

		wantValues(t, d.eraseSubject("ann"), object{"traces": 1, "dataset_items_erased": 2})
		fx.Equal(t, "erased", columnOf(d.list("/datasets/"+id+"/items"), "erased"), []string{"true", "true"})
	})
}

func TestAWholeProjectMovesWithItsDatasetsAndStaysErasable(t *testing.T) {
	onEachBackend(t, func(t *testing.T, flags ...string) {
		from, to := startErasing(t, t.TempDir(), "--webhook-allow-cidr=127.0.0.0/8"), startErasing(t, t.TempDir(), flags...)
		p := plantCases(from)
		from.made("/scoring-rules", object{"name": "all", "scorers": scorers("no_error")})
		from.made("/monitors", object{"name": "cost", "metric": "cost", "threshold": 9, "webhook_url": from.url + "/private-path"})
		from.call("DELETE", "/v1/api/traces/"+traceID(1), nil).want(200)
		file := from.exportedFile("all.jsonl", "--all")
		text, err := os.ReadFile(file)
		must(t, err)
		fx.Equal(t, "the webhook is exported", bytes.Contains(text, []byte("private-path")), false)

		to.client("import", file).wantExit(t, 0)
		for _, path := range []string{"/datasets", "/datasets/" + p.dataset + "/items", "/experiments", "/experiments/" + p.experiment + "/results", "/scoring-rules"} {
			fx.Equal(t, path, to.get(path), from.get(path))
		}
		wantValues(t, to.list("/monitors")[0], object{"name": "cost", "threshold": 9, "webhook_host": nil})
		wantValues(t, to.eraseSubject("ann"), object{"dataset_items_erased": 1})
		fx.Equal(t, "her word is shown", strings.Contains(p.shown(to), annsWord), false)
	})
}

func TestABackupHoldsDatasetsAndExperiments(t *testing.T) {
	t.Parallel()
	d, copied := startErasing(t, t.TempDir()), t.TempDir()
	p := plantCases(d)
	run(t, d.dir, nil, "backup", copied).wantExit(t, 0)
	restored := startErasing(t, copied)
	for _, path := range []string{"/datasets/" + p.dataset + "/items", "/experiments", "/themes"} {
		fx.Equal(t, path, restored.get(path), d.get(path))
	}
}
