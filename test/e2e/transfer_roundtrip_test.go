package e2e

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"testing"
)

const transferredUser = "team/ann é+1%@example.com"

// startWithEverySignal holds the captured requests, imported from their files, and the six native signals.
func startWithEverySignal(t *testing.T) *daemon {
	d := start(t, "--redact-key", transferKey)
	captures, err := filepath.Glob("../testdata/corpus/captures/*/0*")
	must(t, err)
	for i := range captures {
		captures[i], err = filepath.Abs(captures[i])
		must(t, err)
	}
	d.client("import", captures...).wantExit(t, 0, "OTLP requests.")
	d.ingest(fullBatch())
	d.ingest(object{"spans": []object{span(2, 1, object{"user_id": transferredUser, "input": json.RawMessage(`{"n":123456789012345678901234567890}`)})}})
	return d
}

func TestImportedCapturesEqualSentOnes(t *testing.T) {
	t.Parallel()
	imported, sent := startWithEverySignal(t), start(t, "--redact-key", transferKey)
	folders, err := filepath.Glob("../testdata/corpus/captures/*")
	must(t, err)
	for _, folder := range folders {
		corpusReplay{daemon: sent, project: "default"}.send(folder)
	}
	captured := slices.DeleteFunc(imported.exportedLines(), func(line object) bool { return line["trace_id"] == traceID(1) || line["trace_id"] == traceID(2) })
	wantSameItems(t, captured, sent.exportedLines(), "received_at")
}

func TestExportImportsIntoAnEmptyDaemon(t *testing.T) {
	t.Parallel()
	source, target := startWithEverySignal(t), start(t, "--redact-key", transferKey)
	file := source.exportedFile("signals.jsonl.gz")
	for range 2 { // the second time stores nothing twice
		target.client("import", file).wantExit(t, 0)
		lines := target.exportedLines()
		wantSameItems(t, lines, source.exportedLines(), "received_at")
		wantSameItems(t, target.list("/traces?limit=1000"), source.list("/traces?limit=1000"), "received_at")
		if kinds := slices.Compact(columnOf(lines, "signal")); len(kinds) != 6 {
			t.Errorf("the export holds only %v", kinds)
		}
	}
	opened := target.call("GET", "/v1/api/traces/"+traceID(2), nil).want(200)
	wantText(t, string(opened.body), "123456789012345678901234567890", digest(transferKey, transferredUser))

	target.client("erase", transferredUser).wantExit(t, 0, "Erased 1 trace and 1 span")
	target.call("GET", "/v1/api/traces/"+traceID(2), nil).want(404)
}

func TestWholeProjectExportStandsInForItsStore(t *testing.T) {
	t.Parallel()
	retired := start(t, "--redact-key", "a-retired-redaction-key")
	retired.ingest(object{"spans": []object{span(3, 1, object{"user_id": "ann", "project": "shop"})}})
	retired.stop()
	source := startIn(t, retired.dir, nil, "--redact-key", transferKey, "--project", "shop")
	source.ingest(fullBatch())
	source.ingest(object{"spans": []object{span(4, 1, object{"user_id": "bob"})}})
	source.client("erase", "bob").wantExit(t, 0)
	file := source.exportedFile("shop.jsonl.zst", "--all")

	target := start(t, "--redact-key", transferKey, "--admin-key", "the-admin-key-of-the-target", "--ingest-key", "the-ingest-key-of-the-target")
	admin := []string{"--api-key", "the-admin-key-of-the-target", "--project", "shop"}
	target.client("import", "--api-key", "the-ingest-key-of-the-target", file).wantExit(t, 1, "stopped at", "403")
	for range 2 {
		target.client("import", admin[0], admin[1], file).wantExit(t, 0)
	}

	wantSameItems(t, target.exportedLines(admin...), source.exportedLines())
	wantText(t, target.client("erase", append(admin, "--dry-run", "--json", "ann")...).wantExit(t, 0).stdout, `"unsearched_keys":1`)
	run(t, t.TempDir(), nil, append([]string{"audit", "verify", "--endpoint", target.url}, admin...)...).wantExit(t, 0, "is intact")
	wantSameItems(t, target.list("/audit?project=shop&action=erase_subject", "X-Mcpd-Key", admin[1]), source.list("/audit?action=erase_subject"))
	late := writeFile(t, t.TempDir(), "late.jsonl", exportedSpanLine(4, nil))
	target.client("import", "--api-key", "the-ingest-key-of-the-target", "--project", "shop", late).wantExit(t, 1, "late.jsonl:1: rejected", "erased")

	target.client("import", admin[0], admin[1], "--project", "copy", file).wantExit(t, 1, "the audit log is left out", "1 problem")
	wantSameItems(t, target.exportedLines(admin[0], admin[1], "--project", "copy"), source.exportedLines(), "project")
}
