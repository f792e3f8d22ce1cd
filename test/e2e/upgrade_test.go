package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

const keptStores = "../testdata/stores"

var keep = flag.String("keep", "", "first write a store of each backend to this new folder of "+keptStores)

func TestTheStoresOfEveryReleaseOpenWhole(t *testing.T) {
	t.Parallel()
	for backend, newStore := range portableStores {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			for _, folder := range keptFolders(t, backend, func(folder string) { keepStore(t, newStore(t), folder) }) {
				store := newStore(t)
				store.load(folder)
				c := store.serve(t)
				wantAnswersAsKept(c.daemon, folder)
				wantWorkToGoOn(c)
			}
		})
	}
}

// keptFolders lists each release's store of one name. With -keep, write first fills a new one.
func keptFolders(t *testing.T, name string, write func(folder string)) []string {
	if *keep != "" {
		folder := filepath.Join(keptStores, *keep, name)
		must(t, os.MkdirAll(filepath.Dir(folder), 0o755))
		must(t, os.Mkdir(folder, 0o755)) // a release's store is never replaced
		write(folder)
	}
	folders, err := filepath.Glob(filepath.Join(keptStores, "*", name))
	if must(t, err); folders == nil {
		t.Fatal("no store is kept")
	}
	return folders
}

// keepStore writes some of everything, and keeps the store with its answers.
func keepStore(t *testing.T, store portableStore, folder string) {
	c := store.serve(t)
	cases := plantCases(c.daemon)
	for trace, person := range map[int]string{11: "cy", 12: "di", 13: "gone"} {
		c.ingest(personBatch(trace, person))
	}
	for id := range 2 { // in pieces, so that the second refers to the first's text
		c.ingest(object{"spans": []object{span(14, id+1, object{"type": "model_generation", "model": "gpt-4o", "usage": object{"input_tokens": 900},
			"input": object{"api_key": "sk-1", "history": inputOf(0, 0)}, "tags": []string{"naïve", "日本語"}})}})
	}
	c.eraseSubject("gone")
	c.made("/scoring-rules", object{"name": "never", "filter": object{"name": "absent"}, "scorers": scorers("no_error")})
	c.made("/monitors", object{"name": "cost", "metric": "cost", "threshold": 9, "filter": object{"name": "absent"}})
	c.define(oneTask)
	finished := c.finish("cy", "in", "out")
	c.awaitTrace(finished)
	c.begin(object{"definition": "one", "input": "waiting"})

	answers := object{}
	for _, route := range []string{
		"/traces?previews=true", "/traces?q=parcel", "/traces?user_id=cy", "/traces/" + traceID(11), "/traces/" + traceID(14), "/logs", "/metrics", "/scores", "/feedback",
		"/users", "/sessions", "/analytics?step=1h&group_by=model&from=2026-03-01T00:00:00Z&to=2026-03-02T00:00:00Z", "/audit?action=erase_subject",
		"/datasets", "/datasets/" + cases.dataset + "/items", "/experiments", "/experiments/" + cases.experiment + "/results", "/themes/" + cases.theme + "/examples",
		"/scoring-rules", "/monitors", "/definitions", "/runs", "/runs/" + finished, "/runs/" + finished + "/events",
	} {
		answers[route] = c.get(route)
	}
	fx.Equal(t, "exit status", c.stop(), 0)
	store.save(folder)
	writeAnswers(t, folder, answers)
}

func writeAnswers(t *testing.T, folder string, answers any) {
	text, err := json.MarshalIndent(answers, "", " ")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(folder, "answers.json"), text, 0o644))
}

func readAnswers(t *testing.T, folder string, into any) {
	text, err := os.ReadFile(filepath.Join(folder, "answers.json"))
	must(t, err)
	must(t, json.Unmarshal(text, into))
}

func wantAnswers(t *testing.T, folder string, answers object, get func(route string, headers ...string) object) {
	for route, kept := range answers {
		if difference := cmp.Diff(kept, withFieldsOf(kept, get(route))); difference != "" {
			t.Errorf("%s: %s has changed:\n%s", folder, route, difference)
		}
	}
}

func wantAnswersAsKept(d *daemon, folder string) {
	var answers object
	readAnswers(d.t, folder, &answers)
	wantAnswers(d.t, folder, answers, d.get)
	wantValues(d.t, d.get("/audit/verify"), object{"intact": true})
}

// withFieldsOf leaves out the fields that later releases have added.
func withFieldsOf(kept, now any) any {
	switch now := now.(type) {
	case object:
		members, _ := kept.(object)
		for name, value := range now {
			if earlier, had := members[name]; had {
				now[name] = withFieldsOf(earlier, value)
			} else {
				delete(now, name)
			}
		}
	case []any:
		items, _ := kept.([]any)
		for i := range min(len(items), len(now)) {
			now[i] = withFieldsOf(items[i], now[i])
		}
	}
	return now
}

func wantWorkToGoOn(c runClient) {
	c.ingest(object{"spans": []object{span(12, 7, object{"input": "an afterthought"})}})
	wantValues(c.t, c.get("/traces?q=afterthought"), object{"items.#": 1, "items.0.span_count": 3})

	lease := c.lease()
	fx.Equal(c.t, "the waiting task's input", lease["input"], any("waiting"))
	c.answer(lease, "complete", object{"output": "done"}).want(200)
	c.awaitStatus(fmt.Sprint(lease["run_id"]), "succeeded")

	wantValues(c.t, c.eraseSubject("ann"), object{"traces": 5, "dataset_items_erased": 1}) // with the trace that replayed her case
	wantValues(c.t, c.eraseSubject("cy"), object{"traces": 2, "runs_erased": 1, "logs": 1})
}
