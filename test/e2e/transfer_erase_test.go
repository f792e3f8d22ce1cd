package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestEraseCommandTakesAnyID(t *testing.T) {
	t.Parallel()
	d := start(t, "--redact-key", transferKey)
	for i, id := range []string{"ann@example.com", "a/b/../c", "..", "50%2F+ off?#", "-1", "山田"} {
		d.ingest(object{"spans": []object{span(i+1, 1, object{"user_id": id}), span(i+1, 2, nil)}})
		d.client("erase", "--dry-run", "--", id).wantExit(t, 0, `Would erase 1 trace and 2 spans in the project "default".`)
		d.wantTraceIDs("", fmt.Sprint(i+1))
		d.client("erase", "--", id).wantExit(t, 0, "Erased 1 trace and 2 spans")
		d.wantTraceIDs("", "")
	}
	note := d.call("DELETE", "/v1/api/subjects/nobody", nil).want(200).json()["note"]
	d.client("erase", "nobody").wantExit(t, 0, "Erased nothing", fmt.Sprint(note))
	d.client("erase", "--json", "nobody").wantExit(t, 0, `"deleted":0`)
}

func TestReplayRepeatsErasuresOnOlderData(t *testing.T) {
	t.Parallel()
	const retiredKey = "a-retired-redaction-key"
	earlier := start(t, "--redact-key", retiredKey, "--project", "shop")
	earlier.ingest(object{"spans": []object{span(1, 1, object{"user_id": "ann"})}})
	earlier.stop()
	live := startIn(t, earlier.dir, nil, "--redact-key", transferKey, "--redact-key-previous", retiredKey, "--project", "shop")
	live.ingest(object{"spans": []object{span(2, 1, object{"user_id": "ann"}), span(3, 1, object{"user_id": "bob"}), span(4, 1, nil), span(5, 1, object{"user_id": "ann"})}})
	older := live.exportedFile("older.jsonl")
	live.call("DELETE", "/v1/api/traces/"+traceID(4), nil).want(200)
	live.client("erase", "--dry-run", "bob").wantExit(t, 0)
	live.client("erase", "ann").wantExit(t, 0, "3 traces")

	var pages []string
	for cursor := any(""); cursor != nil; {
		page := live.get(strings.TrimSuffix(fmt.Sprint("/audit?limit=2&cursor=", cursor), "&cursor="))
		pages, cursor = append(pages, asJSONText(page)), page["next_cursor"]
	}
	for name, log := range map[string]string{
		"a whole-project export": live.exportedFile("all.jsonl.gz", "--all"),
		"pages":                  writeFile(t, t.TempDir(), "pages.json", strings.Join(pages, "")),
	} {
		t.Run(name, func(t *testing.T) {
			restored := start(t, "--redact-key", transferKey)
			restored.client("import", older).wantExit(t, 0)
			restored.client("import", "--project", "default", older).wantExit(t, 0)
			restored.ingest(object{"spans": []object{span(6, 1, object{"user_id": "ann", "project": "shop"})}})

			restored.client("erase", "--dry-run", "--replay", log).wantExit(t, 0, "Would repeat 1 erasure and 1 trace deletion.")
			restored.wantTraceIDs("&project=shop", "1 2 3 4 5 6")
			restored.client("erase", "--replay", log).wantExit(t, 0, "Repeated 1 erasure and 1 trace deletion, which removed 10 rows.")
			restored.client("erase", "--replay", log).wantExit(t, 0, "removed 0 rows")
			restored.wantTraceIDs("&project=shop", "3")
			restored.wantTraceIDs("", "1 2 3 4 5")
		})
	}

	live.client("erase", "--replay", older).wantExit(t, 1, "it holds no audit log")
	live.client("erase", "--replay", writeFile(t, t.TempDir(), "first.json", pages[0])).wantExit(t, 0, "older rows are missing")
	refused := asJSONText(object{"action": "erase_subject", "outcome": "refused", "project": "shop", "target": digest(transferKey, "bob")})
	live.client("erase", "--replay", writeFile(t, t.TempDir(), "rows", "{}\n"+refused)).wantExit(t, 1, "rows:1: ", "Repeated 0 erasures")
	live.wantTraceIDs("", "3")
}

func erasureLog(t *testing.T, target string, projects ...string) string {
	var rows []string
	for _, project := range projects {
		rows = append(rows, asJSONText(object{"action": "erase_subject", "outcome": "served", "project": project, "target": target}))
	}
	return writeFile(t, t.TempDir(), "log", strings.Join(rows, "\n"))
}

func TestReplayKeepsToTheProjectThatIsNamed(t *testing.T) {
	t.Parallel()
	d := start(t, "--redact-key", transferKey)
	d.ingest(personBatch(1, "ann"))
	d.ingest(personBatch(1, "ann"), "X-Mcpd-Project", "shop")
	log := erasureLog(t, digest(transferKey, "ann"), "default", "shop", "default")
	d.client("erase", "--project=shop", "--replay", log).wantExit(t, 1,
		`log:1: the removals in the project "default" are not repeated`, "Repeated 1 erasure", "removed 8 rows", "1 problem")
	d.wantTraceIDs("", "1")
	d.wantTraceIDs("&project=shop", "")
}

func TestReplayTellsOfWhatADigestCannotFind(t *testing.T) {
	t.Parallel()
	const warning = "erase those people again by their raw ids"
	log := erasureLog(t, digest(transferKey, "ann"), "default", "default")
	for flag, want := range map[string]int{"--redact-key=" + transferKey: 0, "--redact-key=retired": 1, "--no-redact": 1} {
		earlier := start(t, flag)
		earlier.ingest(object{"feedback": []object{{"trace_id": traceID(1), "comment": "slow", "author_id": "ann"}}})
		earlier.stop()
		d := startIn(t, earlier.dir, nil, "--redact-key", transferKey, "--redact-key-previous=retired")
		if said := d.client("erase", "--replay", log).wantExit(t, 0).stderr; strings.Count(said, warning) != want {
			t.Errorf("after %s, want %d warnings: %q", flag, want, said)
		}
	}
}
