package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

const erasureKey = "erasure-redaction-key"

func startErasing(t *testing.T, dir string, flags ...string) *daemon {
	t.Helper()
	return startIn(t, dir, nil, append([]string{"--redact-key=" + erasureKey}, flags...)...)
}

func subjectRoute(id string) string { return "/v1/api/subjects/" + url.PathEscape(id) }

func (d *daemon) eraseSubject(id string, headers ...string) object {
	d.t.Helper()
	return d.call("DELETE", subjectRoute(id), nil, headers...).want(200).json()
}

// storePerson sends a trace of one span that names the person.
func (d *daemon) storePerson(trace int, id string, headers ...string) {
	d.t.Helper()
	d.ingest(object{"spans": []object{span(trace, 1, object{"user_id": id})}}, headers...)
}

// personBatch is a trace of two spans, with a record of each kind. Only the child span names the person.
func personBatch(trace int, id string) object {
	record := func(fields object) []object {
		fields["id"] = fmt.Sprint("of ", trace)
		if fields["span_id"] == nil {
			fields["trace_id"] = traceID(trace)
		}
		return []object{fields}
	}
	return object{
		"spans": []object{
			span(trace, 10*trace, object{"session_id": "chat", "input": "where is my parcel"}),
			span(trace, 10*trace+1, object{"parent_span_id": spanID(10 * trace), "user_id": id}),
		},
		"logs":         record(object{"message": "looked it up"}),
		"metrics":      record(object{"name": "wait", "value": 1}),
		"scores":       record(object{"name": "fit", "value": 1, "span_id": spanID(10*trace + 1)}),
		"feedback":     record(object{"comment": "thanks"}),
		"aspect_notes": record(object{"aspect": "goal", "text": "find a parcel"}),
	}
}

// streamedLines reads a route that answers in JSON Lines.
func (d *daemon) streamedLines(path string, headers ...string) (lines []object) {
	d.t.Helper()
	a := d.call("GET", path, nil, headers...).want(200)
	wantText(d.t, a.header.Get("Content-Type"), "application/x-ndjson")
	for text := range bytes.Lines(a.body) {
		var line object
		must(d.t, json.Unmarshal(text, &line))
		lines = append(lines, line)
	}
	return lines
}

// heldKinds counts a project's signals of each kind.
func (d *daemon) heldKinds(headers ...string) map[string]int {
	d.t.Helper()
	counts := map[string]int{}
	for _, kind := range columnOf(d.streamedLines("/v1/api/export", headers...), "signal") {
		counts[kind]++
	}
	return counts
}

func sortedJSON(lines []object) []string {
	return slices.Sorted(slices.Values(fx.Map(lines, func(line object) string { return asJSONText(line) })))
}

// agedLine is a line for /v1/api/import that arrived some days ago.
func agedLine(kind string, days float64, fields object) object {
	line := object{"signal": kind, "received_at": daysBefore(days)}
	maps.Copy(line, fields)
	return line
}

func daysBefore(days float64) time.Time {
	return time.Now().Add(-time.Duration(days * float64(24*time.Hour)))
}

func (d *daemon) restoreLines(project string, lines ...object) {
	d.t.Helper()
	body := strings.Join(fx.Map(lines, func(line object) string { return asJSONText(line) }), "\n")
	result := d.call("POST", "/v1/api/import?project="+project, body, "Content-Type", "application/x-ndjson").want(200).json()
	wantValues(d.t, result, object{"rejected_count": 0})
}

func wantSoundStore(t *testing.T, dir string) {
	t.Helper()
	db := openDatabase(t, filepath.Join(dir, "mcpd.db"))
	fx.ExpectSound(t, db)
	must(t, db.Close())
}

// storedRows counts rows in the file itself.
func storedRows(t *testing.T, dir, from string) int {
	t.Helper()
	db := openDatabase(t, filepath.Join(dir, "mcpd.db"))
	defer db.Close()
	return fx.CountRows(t, db, from)
}
