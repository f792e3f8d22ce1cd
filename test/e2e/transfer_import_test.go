package e2e

import (
	"bytes"
	byteorder "encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"go.opentelemetry.io/collector/pdata/plog/plogotlp"
	"go.opentelemetry.io/collector/pdata/pmetric/pmetricotlp"
)

// requestsOfEachService encodes one span, one log record and one metric point.
func requestsOfEachService(t *testing.T, media string) [][]byte {
	logs, metrics := plogotlp.NewExportRequest(), pmetricotlp.NewExportRequest()
	record := logs.Logs().ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords().AppendEmpty()
	record.SetTimestamp(1772359200e9)
	record.Body().SetStr("a log")
	metric := metrics.Metrics().ResourceMetrics().AppendEmpty().ScopeMetrics().AppendEmpty().Metrics().AppendEmpty()
	metric.SetName("load")
	metric.SetEmptyGauge().DataPoints().AppendEmpty().SetIntValue(1)
	return [][]byte{encodeExport(t, spansExport(1, "step"), media), encodeExport(t, logs, media), encodeExport(t, metrics, media)}
}

func asFileExporterWrites(t *testing.T, compression string, messages [][]byte) (file []byte) {
	for _, message := range messages {
		message = compressBody(t, compression, message)
		file = append(byteorder.BigEndian.AppendUint32(file, uint32(len(message))), message...)
	}
	return file
}

func TestImportReadsFilesAsTheyCome(t *testing.T) {
	t.Parallel()
	shared := start(t)
	asJSON, asProtobuf := requestsOfEachService(t, "application/json"), requestsOfEachService(t, protobufMedia)
	lines := append(bytes.Join(asJSON, []byte("\n")), '\n')
	var pretty bytes.Buffer
	for _, request := range asJSON {
		must(t, json.Indent(&pretty, request, "", "  "))
	}
	batch, err := json.MarshalIndent(object{
		"spans": []object{span(1, 1, nil)}, "logs": []object{{"message": "a log"}}, "metrics": []object{{"name": "load", "kind": "gauge", "value": 1}},
	}, "", "\t")
	must(t, err)

	for name, files := range map[string][][]byte{
		"json-lines":               {lines},
		"bom-crlf-and-blank-lines": {[]byte("\uFEFF\r\n" + strings.ReplaceAll(string(lines), "\n", "\r\n\r\n"))},
		"pretty-printed":           {pretty.Bytes()},
		"gzip":                     {compressBody(t, "gzip", lines)},
		"zstd":                     {compressBody(t, "zstd", lines)},
		"a-request-a-file":         asProtobuf,
		"length-prefixed":          {asFileExporterWrites(t, "", asProtobuf)},
		"length-prefixed-in-gzip":  {compressBody(t, "gzip", asFileExporterWrites(t, "", asProtobuf))},
		"each-message-in-zstd":     {asFileExporterWrites(t, "zstd", asProtobuf)},
		"each-json-in-zstd":        {asFileExporterWrites(t, "zstd", asJSON)},
		"native-batch":             {batch},
	} {
		t.Run(name, func(t *testing.T) {
			d, args := shared.reportingTo(t), []string{"--project", name}
			for _, content := range files {
				args = append(args, writeFile(t, t.TempDir(), "signals", string(content)))
			}
			if said := d.client("import", args...).wantExit(t, 0, "Imported 3 ").stderr; said != "" {
				t.Errorf("off a terminal, standard error got %q", said)
			}
			if kinds := columnOf(d.exportedLines("--project", name), "signal"); !slices.Equal(kinds, []string{"log", "metric", "span"}) {
				t.Errorf("stored %v", kinds)
			}
		})
	}
}

func TestImportNamesEachBadRecordAndGoesOn(t *testing.T) {
	t.Parallel()
	d, dir := start(t), t.TempDir()
	noID := spansExport(9, "private words", "kept")
	exportedSpan(noID, 0).SetSpanID([8]byte{})
	text := writeFile(t, dir, "mixed.jsonl", exportedSpanLine(1, nil)+
		`{"signal":"span","input":"private wor`+"\n\n"+
		`{"signal":"log","message":"fine"}`+"\n"+
		exportedSpanLine(2, object{"started_at": "private words"})+
		`{"signal":"private words"}`+"\n"+
		string(encodeExport(t, noID, "application/json"))+"\n"+
		`{"resourceSpans":"private words"}`+"\n"+
		exportedSpanLine(3, nil))
	protobuf := writeFile(t, dir, "spans.pb", string(asFileExporterWrites(t, "", [][]byte{{}, encodeExport(t, noID, protobufMedia)})))

	result := d.client("import", dir+"/absent", dir, d.exportedFile("table.parquet"), text, protobuf).wantExit(t, 1,
		"absent: no such file", "it is a folder", "table.parquet: a Parquet file is for analysis and cannot be imported",
		"mixed.jsonl:2: invalid JSON", "mixed.jsonl:5: rejected: started_at must be", `mixed.jsonl:6: "signal" must be`,
		"mixed.jsonl:7: rejected: span 0", "mixed.jsonl:8: the daemon answered 400", "spans.pb: message 2: rejected: span 0",
		"Imported 3 records and 2 OTLP requests; 3 records rejected.", "9 problems")
	if strings.Contains(result.stderr, "private") {
		t.Errorf("a payload is quoted:\n%s", result.stderr)
	}
	d.wantTraceIDs("", "1 3 9")
}

func TestImportChoosesTheProject(t *testing.T) {
	t.Parallel()
	d := start(t)
	lines := exportedSpanLine(1, object{"project": "named"}) + exportedSpanLine(2, nil)
	fromStdin := command(t.TempDir(), nil, "import", "--endpoint", d.url, "-")
	fromStdin.Stdin = strings.NewReader(lines)
	must(t, fromStdin.Run())
	d.client("import", "--project", "given", writeFile(t, t.TempDir(), "lines", lines)).wantExit(t, 0)

	d.wantTraceIDs("&project=named", "1")
	d.wantTraceIDs("", "2")
	d.wantTraceIDs("&project=given", "1 2")
}

func TestImportSplitsWhatIsTooLarge(t *testing.T) {
	t.Parallel()
	d, dir := start(t, "--max-body", "65536"), t.TempDir()
	padding := func(i int) string { return strings.Repeat("word ", map[bool]int{false: 2000, true: 20000}[i == 7]) }
	var export strings.Builder
	request := spansExport(1, slices.Repeat([]string{"step"}, 20)...)
	for i := range 20 {
		export.WriteString(exportedSpanLine(i+1, object{"input": padding(i)}))
		exportedSpan(request, i).Attributes().PutStr("padding", padding(i))
	}
	for name, tc := range map[string]struct{ content, problem string }{
		"export":   {export.String(), "export:8: the daemon answered 413"},
		"whole":    {`{"signal":"project","project":"whole"}` + "\n" + export.String(), "whole:9: the daemon answered 413"},
		"json":     {string(encodeExport(t, request, "application/json")), "json:1: one of its signals is too large"},
		"protobuf": {string(encodeExport(t, request, protobufMedia)), "protobuf: one of its signals is too large"},
	} {
		d.client("import", "--project", name, writeFile(t, dir, name, tc.content)).wantExit(t, 1, tc.problem, "--max-body", "1 problem")
		if stored := len(d.list("/spans?project=" + name)); stored != 19 {
			t.Errorf("%s: %d spans are stored, want 19", name, stored)
		}
	}
}

func TestImportTriesAgainWhileTheDaemonIsBusy(t *testing.T) {
	t.Parallel()
	d := start(t)
	target, err := url.Parse(d.url)
	must(t, err)
	var attempts atomic.Int32
	busy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch attempts.Add(1) {
		case 1:
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(429)
		case 2:
			w.WriteHeader(503)
		case 3:
			httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
		default:
			w.Header().Set("Retry-After", "86400")
			w.WriteHeader(429)
			fmt.Fprint(w, `{"error":"come back tomorrow"}`)
		}
	}))
	defer busy.Close()
	file := writeFile(t, t.TempDir(), "lines", exportedSpanLine(1, nil))

	run(t, t.TempDir(), nil, "import", "--endpoint", busy.URL, file).wantExit(t, 0, "Imported 1 record.")
	d.wantTraceIDs("", "1")
	run(t, t.TempDir(), nil, "import", "--endpoint", busy.URL, file).wantExit(t, 1, "stopped at", "lines:1", "come back tomorrow")
}

func TestImportSaysWhatToDoWithAStoreFile(t *testing.T) {
	t.Parallel()
	stopped := start(t)
	stopped.stop()
	start(t).client("import", filepath.Join(stopped.dir, "mcpd.db")).wantExit(t, 1, "it is a SQLite file", "1 problem")
}
