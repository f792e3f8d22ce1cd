package casefile

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/mcpd/mcpd/domain/dataset"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/value"
)

const (
	cleanCSV   = "id,input,expected,topic\na,\"Où est, \"\"Zoë\"\"?\",Paris,geo\nb,\"two\nlines\",\"{\"\"n\"\":1}\",\n"
	firstLine  = `{"id":"a","input":"Où est, \"Zoë\"?","expected":"Paris","metadata":{"topic":"geo"}}`
	secondLine = `{"id":"b","input":"two\nlines","expected":{"n":1}}`
)

func shown(drafts ...dataset.Draft) (text string) {
	for _, d := range drafts {
		text += string(value.Append(nil, value.Array{value.String(d.ID), d.Input, d.Expected, d.Metadata, value.String(d.SourceTraceID)}))
	}
	return text
}

func TestFilesAsPeopleSaveThemLoadLikeACleanOne(t *testing.T) {
	const want = `["a","Où est, \"Zoë\"?","Paris",{"topic":"geo"},""]["b","two\nlines",{"n":1},{},""]`
	split := func(by string) string {
		return strings.ReplaceAll(strings.ReplaceAll(cleanCSV, ",", by), "est"+by, "est,")
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(split("\t"))
	header, rows, _ := strings.Cut(cleanCSV, "\n")
	for name, file := range map[string]string{
		"clean CSV":           cleanCSV,
		"BOM and CRLF":        "\uFEFF" + strings.ReplaceAll(cleanCSV, "\n", "\r\n"),
		"CR alone":            strings.ReplaceAll(cleanCSV, "\n", "\r"),
		"semicolons":          split(";"),
		"a sep line":          "sep=;\n" + split(";"),
		"Unicode text":        utf16,
		"spaces after commas": split(", "),
		"titles":              "Regression cases, 5\" screens,,\nInput\n\n,,,\n" + cleanCSV,
		"a title in brackets": "[Draft] Cases\n" + cleanCSV,
		"empty rows":          header + "\n\n,,,\n" + rows + ",,,\n \n",
		"no last break":       strings.TrimSuffix(cleanCSV, ",\n"),
		"empty columns":       header + ",,\n" + strings.Replace(rows, "geo", "geo,,", 1),
		"other headings":      "ID, Question ,Expected Output,topic\n" + rows,
		"a repeated header":   strings.Replace(cleanCSV, "geo\n", "geo\n"+header+"\n", 1),
		"a frame's index":     "," + strings.NewReplacer("\na,", "\n0,a,", "\nb,", "\n1,b,").Replace(cleanCSV),
		"JSON Lines":          firstLine + "\n" + secondLine + "\n",
		"untidy JSON Lines":   "\uFEFF\r\n " + firstLine + "\r\n\r\n" + strings.ReplaceAll(secondLine, `,"`, ",\r\n  \""),
		"a list":              "[" + firstLine + ",\n" + secondLine + "]",
		"items":               `{"items": [` + firstLine + "," + secondLine + "]}",
	} {
		if drafts, err := Read([]byte(file)); err != nil || shown(drafts...) != want {
			t.Errorf("%s: %s, error %v", name, shown(drafts...), err)
		}
	}
}

func TestAFileThatCannotBeReadNamesTheRowAndTheCause(t *testing.T) {
	for file, want := range map[string]string{
		" \n":                                         "there are no cases",
		"input,expected\n":                            "there are no cases",
		"text,label\nprivate,b\n":                     "row 1: no header names a column input",
		"PK\x03\x04\x00\x00":                          "not text",
		"input\nfine\ncaf\xe9\n":                      "line 3 is not UTF-8",
		cleanCSV + "\nc,,private\n":                   "row 5: it has no input",
		cleanCSV + "c,private, yes,b,geo\n":           "row 4: it has 5 cells, and the header 4",
		"Title\n" + cleanCSV + "c,\"private\nd,e\n":   "row 5: a quote is not closed",
		"input,,expected\na,private,b\n":              "row 2: cell 2 has no name",
		"input,topic\nprivate,a\nquery,answer\nb,c\n": "row 1: it could be the header, and so could row 3",
		firstLine + ",\n" + secondLine:                "line 1: JSON Lines has no commas",
		"input,Input\na,private\n":                    "row 2: input is given twice",
		firstLine + "\n\n{'input': 'private'}":        "line 3: it is not valid JSON, at character 2",
		firstLine + "\n{\"input\": \"private":         "line 2: the JSON that begins there is not closed",
		"{\"input\": \"private\"\n" + secondLine:      "line 1: the JSON that begins there is invalid at line 2",
		firstLine + "\n\"private\"":                   "line 2: a case must be an object",
		"# private\n\n" + firstLine:                   "no title, comment or fence; remove what stands above line 3",
		`{"items":[{"input":1},{"private":1}]}`:       "items[1]: it has no input",
		"input\n" + strings.Repeat("a\n", 50_001):     "over 50000 cases",
	} {
		if _, err := Read([]byte(file)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "private") {
			t.Errorf("%.60q: %v, want %q", file, err, want)
		}
	}
}

func TestAnExportReadsBackAndHoldsNoFormula(t *testing.T) {
	verbatim, _ := redaction.New(redaction.Config{Off: true})
	text := rapid.StringMatching(`['=+@a"é-][ ,;'="\n\ta]{0,6}[a="]`)
	for seed := range 300 {
		draft := dataset.Draft{ID: "-" + strconv.Itoa(seed), Input: value.String(text.Example(seed)), Expected: value.Array{value.String(text.Example(-seed))}}
		item, err := draft.Item(verbatim, "d", time.Time{})
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range []string{CSVHeader + string(CSVRow(item)), string(JSONLine(item))} {
			if drafts, err := Read([]byte(file)); err != nil || shown(drafts...) != shown(draft) {
				t.Errorf("%q was read as %s, error %v", file, shown(drafts...), err)
			}
		}
		cells, _ := csv.NewReader(bytes.NewReader(CSVRow(item))).Read()
		if slices.ContainsFunc(cells, func(cell string) bool { return strings.IndexAny(cell, "=+-@\t\r") == 0 }) {
			t.Errorf("a formula: %q", cells)
		}
	}
}

func TestAnyTextIsReadOrRefusedCleanly(t *testing.T) {
	file := rapid.StringMatching(`(input|id|expected|items|[,;\t\n\r "'{}\[\]:1]|\x{FEFF}){0,24}`)
	for seed := range 3000 {
		if drafts, err := Read([]byte(file.Example(seed))); err == nil && len(drafts) == 0 || fault.Is(err, fault.Internal) {
			t.Errorf("%q: %v, error %v", file.Example(seed), drafts, err)
		}
	}
}
