package e2e

import (
	"bytes"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestErasureReportsAndRemovesExactlyWhatTheAccessRequestShowed(t *testing.T) {
	t.Parallel()
	const ann = "ann@example.com"
	d, elsewhere := startErasing(t, t.TempDir(), "--project=checkout"), []string{"X-Mcpd-Project", "elsewhere"}
	d.ingest(personBatch(1, ann))
	d.ingest(personBatch(1, ann), elsewhere...)
	d.ingest(personBatch(2, "bob"))
	d.ingest(object{
		"spans":    []object{span(3, 1, object{"session_id": "chat"})},
		"logs":     []object{{"message": "signed in", "user_id": ann}},
		"feedback": []object{{"trace_id": traceID(2), "comment": "rude", "author_id": ann}},
	})
	before, beforeElsewhere := d.streamedLines("/v1/api/export"), d.streamedLines("/v1/api/export", elsewhere...)

	shown := d.streamedLines(subjectRoute(ann))
	foretold := d.call("GET", subjectRoute(ann)+"?counts_only=true", nil).want(200).json()
	fx.Equal(t, "signals after both requests", d.streamedLines("/v1/api/export"), before)
	report := d.eraseSubject(ann)
	wantText(t, fmt.Sprint(foretold["note"]), "Nothing was changed")
	wantText(t, fmt.Sprint(report["note"]), "was removed", `1 trace naming nobody`, `"chat"`, "Forwarded copies, exports and backups")
	for _, got := range []object{foretold, report} {
		delete(got, "note")
		fx.Equal(t, "report", asJSONText(got), asJSONText(object{
			"project": "checkout", "traces": 1, "spans": 2, "logs": 2, "metrics": 1, "scores": 1, "feedback": 2, "deleted": 9,
			"runs_erased": 0, "runs_in_flight": 0, "dataset_items_erased": 0, "aspect_notes_erased": 1, "datasets": []string{},
			"deletes_pending": false, "unmatchable_identifiers": 0, "unsearched_keys": 0, "unattributed_traces": 1,
		}))
	}
	fx.Equal(t, "lines shown", len(shown), 9)
	fx.Equal(t, "what was shown and what is left", sortedJSON(append(shown, d.streamedLines("/v1/api/export")...)), sortedJSON(before))
	fx.Equal(t, "the other project", d.streamedLines("/v1/api/export", elsewhere...), beforeElsewhere)
	fx.Equal(t, "users", columnOf(d.list("/users"), "user_id"), []string{digest(erasureKey, "bob")})
	fx.Equal(t, "traces found", shortIDs(d.list("/traces?q=parcel"), "trace_id"), "2")
	fx.Equal(t, "a second access request", d.streamedLines(subjectRoute(ann)), nil)
	wantSoundStore(t, d.dir)
}

func TestAnErasureThatFindsNothingSaysWhatThatShows(t *testing.T) {
	t.Parallel()
	d := startErasing(t, t.TempDir())
	d.ingest(object{"spans": []object{span(1, 1, nil)}})
	report := d.eraseSubject("ann")
	wantValues(t, report, object{"deleted": 0})
	wantText(t, fmt.Sprint(report["note"]), "Nothing in this project is attributed to anyone")

	d.storePerson(2, "bob")
	report = d.eraseSubject("ann")
	wantValues(t, report, object{"deleted": 0})
	wantText(t, fmt.Sprint(report["note"]), "No stored identifier matched under the keys searched", "does not show", "No rows were written under another key")
	d.call("DELETE", "/v1/api/subjects/", nil).want(404)
	fx.Equal(t, "signals", d.heldKinds(), map[string]int{"span": 2})
}

func TestAnyIDCanBeErasedAndNoOtherWithIt(t *testing.T) {
	t.Parallel()
	ids := []string{
		"team/ann", "team%2Fann", "team//ann", "team/ann/", "/", ".", "..", "a/../b", "ann@example.com", "Ann@example.com", "100%", "%", "a#b", "a?b=c&d", "a+b", "a b",
		" a b ", "a;b", "*", "o'brien\"", `dom\ann`, "a\nb", "Zoë", "Zoe\u0308", "山田太郎", "محمد", "🙂", "sha256:ann", strings.Repeat("é", 512),
	}
	for _, flags := range [][]string{{"--redact-key=" + erasureKey}, {"--no-redact"}} {
		d := start(t, flags...)
		var spans []object
		for i, id := range ids {
			spans = append(spans, span(i+1, 1, object{"user_id": id}))
		}
		d.ingest(object{"spans": spans})
		for i, id := range ids {
			fx.Equal(t, "traces shown for "+id, columnOf(d.streamedLines(subjectRoute(id)), "trace_id"), []string{traceID(i + 1)})
			fx.Equal(t, "rows erased for "+id, d.eraseSubject(id)["deleted"], any(2.0))
		}
		fx.Equal(t, "signals left", d.heldKinds(), nil)
	}
}

func TestErasureUnderRotatedKeys(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for i, key := range []string{"first-key", "second-key", erasureKey} {
		d := startIn(t, dir, nil, "--redact-key="+key)
		d.storePerson(i+1, "ann")
		d.storePerson(i+11, "bob")
		d.stop()
	}
	d := startErasing(t, dir, "--redact-key-previous=second-key")
	report := d.eraseSubject("ann")
	wantValues(t, report, object{"traces": 2, "unsearched_keys": 1, "unmatchable_identifiers": 0})
	wantText(t, fmt.Sprint(report["note"]), "under another key", "--redact-key-previous")
	wantValues(t, d.eraseSubject("ann", "X-Mcpd-Project", "unused"), object{"unsearched_keys": 0})
	// A digest matches under the key that made it, and cannot be hashed again under another.
	wantValues(t, d.eraseSubject(digest("first-key", "bob")), object{"traces": 1, "unsearched_keys": 2})
	wantValues(t, d.eraseSubject(digest(erasureKey, "bob")), object{"traces": 1})
	d.stop()

	d = startErasing(t, dir, "--redact-key-previous=first-key", "--redact-key-previous=second-key")
	wantValues(t, d.eraseSubject("ann"), object{"traces": 1, "unsearched_keys": 0})
	fx.Equal(t, "traces left", shortIDs(d.list("/traces"), "trace_id"), "c")
}

func TestErasureWhereClearAndHashedIDsAreMixed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	d := startIn(t, dir, nil, "--no-redact")
	d.storePerson(1, "ann")
	d.ingest(object{"feedback": []object{{"trace_id": traceID(9), "comment": "no", "author_id": "ann"}}})
	d.stop()

	d = startErasing(t, dir)
	d.storePerson(2, "ann")
	d.storePerson(3, "bob")
	report := d.eraseSubject("ann")
	wantValues(t, report, object{"traces": 1, "unmatchable_identifiers": 3, "unsearched_keys": 0})
	wantText(t, fmt.Sprint(report["note"]), "rows may remain", "under the earlier setting", "--no-redact")
	d.stop()

	d = startIn(t, dir, nil, "--no-redact")
	report = d.eraseSubject("ann")
	wantValues(t, report, object{"traces": 1, "feedback": 1, "unmatchable_identifiers": 2, "unsearched_keys": 1})
	wantText(t, fmt.Sprint(report["note"]), "rows may remain", "with redaction on")
	wantValues(t, d.eraseSubject(digest(erasureKey, "bob")), object{"traces": 1, "unmatchable_identifiers": 0})
}

func TestLateSignalsOfAnErasedTraceAreRefusedAcrossARestart(t *testing.T) {
	t.Parallel()
	const reason = "its trace was erased"
	d := startErasing(t, t.TempDir())
	d.storePerson(1, "ann")
	d.eraseSubject("ann")
	d.kill()

	d = startErasing(t, d.dir)
	result := d.call("POST", "/v1/ingest", object{
		"spans": []object{span(1, 2, nil), span(2, 1, object{"user_id": "ann"})}, "logs": []object{{"trace_id": traceID(1), "message": "late"}},
	}).want(200).json()
	wantValues(t, result, object{"rejected_count": 2})
	for _, rejection := range objects(result["rejected"]) {
		wantText(t, asJSONText(rejection), reason, "24 hours", `"index":0`)
	}
	late := fmt.Sprintf(`{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":%q,"spanId":%q,"name":"late","startTimeUnixNano":"1"}]}]}]}`, traceID(1), spanID(3))
	wantText(t, string(d.call("POST", "/v1/traces", late).want(200).body), "rejectedSpans", reason)
	wantText(t, string(d.call("POST", "/v1/api/scores", object{"trace_id": traceID(1), "name": "fit", "value": 1}).want(400).body), reason)
	fx.Equal(t, "traces of the signals held", shortIDs(d.streamedLines("/v1/api/export"), "trace_id"), "2")
}

func TestNeitherAuditNorLogNamesTheErasedPerson(t *testing.T) {
	t.Parallel()
	const id = "quokka/wombat@example.com"
	d := startErasing(t, t.TempDir(), "--log-level=debug")
	d.storePerson(1, id)
	d.streamedLines(subjectRoute(id))
	d.call("GET", subjectRoute(id)+"?counts_only=perhaps", nil).want(400)
	d.call("PUT", subjectRoute(id), nil).want(405)
	d.call("DELETE", "/v1/api/subjects/"+id, nil).want(404)
	d.eraseSubject(id)

	rows := d.list("/audit?target=" + url.QueryEscape(id))
	fx.Equal(t, "actions", columnOf(rows, "action"), []string{"erase_subject", "export_subject"})
	for _, row := range rows {
		wantValues(t, row, object{"target": digest(erasureKey, id), "trace_ids": []string{traceID(1)}, "outcome": "served"})
	}
	d.stop()
	written := d.written()
	fx.Equal(t, "the digest and the id are on disk", []bool{bytes.Contains(written, []byte(digest(erasureKey, id))), bytes.Contains(written, []byte("wombat"))}, []bool{true, false})
}

func TestDeletingOneTrace(t *testing.T) {
	t.Parallel()
	d, route := startErasing(t, t.TempDir()), "/v1/api/traces/"+traceID(0xa)
	d.ingest(personBatch(2, "ann"))
	others := d.streamedLines("/v1/api/export")
	d.ingest(personBatch(0xa, "ann"))

	d.call("DELETE", route+"?project=other", nil).want(404)
	deletion := d.call("DELETE", "/v1/api/traces/"+strings.ToUpper(traceID(0xa)), nil).want(200).json()
	fx.Equal(t, "answer", deletion, object{"deleted": 8.0, "deletes_pending": false})
	fx.Equal(t, "signals left", d.streamedLines("/v1/api/export"), others)
	for _, gone := range []string{route, "/v1/api/traces/nonsense"} {
		d.call("DELETE", gone, nil).want(404)
	}
	fx.Equal(t, "audited", d.auditField("action=delete_trace", "target"), traceID(0xa))
	d.ingest(personBatch(0xa, "ann"))
	wantValues(t, d.get("/traces/"+traceID(0xa)), object{"spans.0.input": "where is my parcel"})
}

func TestAnExportIsAuditedByItsTracesOrElseItsFilter(t *testing.T) {
	t.Parallel()
	const many, ann = 1200, "quokka@example.com"
	d := startErasing(t, t.TempDir())
	var spans []object
	for n := 1; n <= many; n++ {
		spans = append(spans, span(n, 1, object{"user_id": ann, "session_id": "wombat", "input": "numbat", "tags": []string{fmt.Sprint("lot", n/3)}}))
	}
	d.ingest(object{"spans": spans, "scores": []object{{"trace_id": traceID(1), "name": "fit", "value": 1}}})
	newestRow := func() object { return d.list("/audit?limit=1")[0] }

	fx.Equal(t, "a small export", slices.Sorted(slices.Values(columnOf(d.streamedLines("/v1/api/export?tag=lot0"), "signal"))), []string{"score", "span", "span"})
	wantValues(t, newestRow(), object{"action": "export", "trace_ids": []string{traceID(1), traceID(2)}})

	fx.Equal(t, "lines of a large export", len(d.streamedLines("/v1/api/export?session_id=wombat&q=numbat&from=2026-01-01&user_id="+ann)), many+1)
	wantValues(t, newestRow(), object{"action": "export", "trace_ids": []string{"*"}, "target": fmt.Sprintf(
		"filter: from=2026-01-01T00:00:00Z q=%s session_id=%s user_id=%s", digest(erasureKey, "numbat"), digest(erasureKey, "wombat"), digest(erasureKey, ann))})

	fx.Equal(t, "lines of a large access request", len(d.streamedLines(subjectRoute(ann))), many+1)
	wantValues(t, newestRow(), object{"action": "export_subject", "trace_ids": []string{"*"}, "target": digest(erasureKey, ann)})

	fx.Equal(t, "rows for a trace in all three", d.auditField("target="+traceID(1), "seq"), "3 2 1")
	fx.Equal(t, "rows for a trace in the large ones", d.auditField("target="+traceID(500), "seq"), "3 2")
	d.call("GET", "/v1/api/export?from=yesterday", nil).want(400)
}
