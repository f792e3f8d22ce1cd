package signalfile_test

import (
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/mcpd/mcpd/adapters/otlp"
	"github.com/mcpd/mcpd/adapters/signalfile"
)

func TestRecords(t *testing.T) {
	const span, log = `{"signal":"span"}`, `{"signal":"log"}`
	traces, logs, metrics := request(t, otlp.Traces, true, []int{1}), request(t, otlp.Logs, true, []int{1}), request(t, otlp.Metrics, true, []int{1})
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(span + "\r\n" + log)
	long := `{"signal":"span","input":"` + strings.Repeat("secret", limit) + `"}`
	twoLines := gzipped(span + "\n" + log + "\n")

	for name, tc := range map[string]struct {
		file string
		want []string // the start of each line of the outline
	}{
		"nothing":                      {" \n\r\n", nil},
		"a BOM, CRLF and blank lines":  {"\uFEFF\r\n" + span + "\r\n\r\n  " + log, []string{"f:2 span", "f:4 log"}},
		"a blank line is not protobuf": {"\n{\n  \"signal\": \"log\"\n}", []string{"f:2 log"}},
		"UTF-16 from PowerShell":       {utf16, []string{"f:1 span", "f:2 log"}},
		"files joined with their BOMs": {"\uFEFF" + span + "\n\uFEFF" + log, []string{"f:1 span", "f:2 log"}},
		"a list of records":            {"[\n  " + span + ",\n  " + log + "\n]\n", []string{"f:2 span", "f:3 log"}},
		"gzip in several members":      {gzipped(span+"\n") + gzipped(log), []string{"f:1 span", "f:2 log"}},
		"services mixed":               {`{"resourceSpans":[]}` + "\n" + `{"resource_logs":[],"resourceMetrics":[]}` + "\n{}", []string{"f:1 traces", "f:2 logs", "f:2 metrics"}},
		"a native batch": {
			"{\"spans\": [\n {},\n 7\n], \"logs\": null, \"scores\": 1,\n\"aspect_notes\": [{}]}",
			[]string{"f:2: spans[0] span", "f:3: spans[1] ! it is not a JSON object", "f:1 ! scores must be a list", "f:5: aspect_notes[0] aspect_note"},
		},

		"a line cut in a string":  {span + "\n{\"secret\":\"sec\n" + log, []string{"f:1 span", "f:2 ! invalid JSON at byte 14", "f:3 log"}},
		"a line cut after colon":  {"{\"secret\":\n" + span + "\n" + log, []string{"f:1 ! the JSON is cut off", "f:2 span", "f:3 log"}},
		"a last line cut":         {span + "\n{\"secret\":[1,", []string{"f:1 span", "f:2 ! the JSON is cut off"}},
		"other text between":      {"secret\n42\n" + span, []string{"f:1 ! it is not a JSON object", "f:2 ! it is not a JSON object", "f:3 span"}},
		"an object of other keys": {`{"secret":1,"spans":[]}` + "\n" + span, []string{"f:1 ! it is not an OTLP request", "f:2 span"}},
		"a line over the limit":   {long + "\n" + log, []string{"f:1 ! the record is over 16384 bytes", "f:2 log"}},
		"a fault in pretty print": {
			"{\n  \"spans\": [\n    {secret},\n    {}\n  ]\n}\n" + log,
			[]string{"f:1 ! invalid JSON on line 3; lines 1 to 6 are skipped", "f:7 log"},
		},
		"gzip without its end": {twoLines[:len(twoLines)-4], []string{"f:1 span", "f:2 log", "f ! it cannot be read to its end"}},
		"Parquet":              {"PAR1\x15\x00", []string{"f ! a Parquet file"}},

		"protobuf spans":         {traces, []string{"f traces"}},
		"protobuf logs, no time": {zstded(logs), []string{"f logs"}},
		"protobuf metrics":       {gzipped(metrics), []string{"f metrics"}},
		"protobuf cut off":       {traces[:len(traces)-3], []string{"f ! invalid or cut-off"}},
		"protobuf over limit":    {strings.Repeat(traces, limit), []string{"f ! the record is over"}},
		"prefixed messages": {
			prefixed(traces, "", zstded(logs), zstded(`{"resourceMetrics":[]}`), metrics),
			[]string{"f: message 1 traces", "f: message 3 logs", "f: message 4 metrics", "f: message 5 metrics"},
		},
		"bad prefixed messages": {
			prefixed(zstded(long), long, "\x0a\x7fsecret", `{"secret`, logs) + prefixed(traces)[:9],
			[]string{
				"f: message 1 ! the record is over", "f: message 2 ! the record is over", "f: message 3 ! invalid or cut-off",
				"f: message 4 ! invalid JSON", "f: message 5 logs", "f: message 6 ! the file ends",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := outline(strings.NewReader(tc.file))
			if !slices.EqualFunc(got, tc.want, strings.HasPrefix) || strings.Contains(strings.Join(got, ""), "secret") {
				t.Errorf("got %q, want %q", got, tc.want)
			}
		})
	}
}

func TestAFileOfAnotherKindIsGivenUp(t *testing.T) {
	got := outline(strings.NewReader(strings.Repeat("a,b\n", 1000)))
	if len(got) != 21 || !strings.Contains(got[20], "neither JSON nor OTLP protobuf") {
		t.Errorf("%d problems, the last %q", len(got), got[len(got)-1])
	}
}

func TestPythonsBareNumbersAreQuotedOutsideStrings(t *testing.T) {
	const bare, quoted = `NaN,-Infinity,Infinity,-1,"\" NaN \\",`, `"NaN","-Infinity","Infinity",-1,"\" NaN \\",`
	file := `{"cut in a string` + "\n" + `{"a":[` + strings.Repeat(bare, 200) + `0]}`
	var last string
	for document := range signalfile.NewReader(limit).Documents(iotest.OneByteReader(strings.NewReader(file))) {
		last = string(document.Body)
	}
	if last != `{"a":[`+strings.Repeat(quoted, 200)+`0]}` {
		t.Errorf("got %.200s", last)
	}
}

func TestWithoutKeepsAllElseAsWritten(t *testing.T) {
	document := signalfile.Document{Body: []byte("{\"sign\\u0061l\": \"span\",\n \"a\": {\n\"project\": 12345678901234567890123,\r\n \"project\": \"\\u00e9 \xff\"}, \"project\": \"p\", \"b\": 1.50}")}
	want := "{\"a\":{\"project\":12345678901234567890123,\"project\":\"\\u00e9 \xff\"},\"b\":1.50}"
	if got := string(document.Without("signal", "project")); got != want || document.Text("project") != "p" {
		t.Errorf("got %s and the project %q", got, document.Text("project"))
	}
}
