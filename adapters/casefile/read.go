// Package casefile reads and writes a dataset's cases as JSON, JSON Lines and CSV. No error quotes a case.
package casefile

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mcpd/mcpd/domain/dataset"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/value"
)

// The names that a case's input and expected output may go by, the likeliest first.
var (
	inputNames    = []string{"input", "inputs", "question", "prompt", "query"}
	expectedNames = []string{"expected", "expected_output", "expected_answer", "reference", "ideal", "ground_truth", "answer", "output", "outputs"}
)

// jsonStart passes over a title such as "[Draft] Cases".
var jsonStart = regexp.MustCompile(`^(\{|\[\s*([^\s\pL\d]|$))`)

var errTooMany = fault.New(fault.TooLarge, "there are over %d cases; send them in parts", dataset.MostItemsAtOnce)

func invalid(format string, args ...any) error { return fault.New(fault.Invalid, format, args...) }

// Read tells the format from the text. Each draft has its place in the file.
func Read(file []byte) (drafts []dataset.Draft, _ error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return nil, invalid("the file is not text; from a spreadsheet, save it as CSV UTF-8")
	}
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	number := 0
	for line := range bytes.Lines(text) {
		if number++; !utf8.Valid(line) {
			return nil, invalid("line %d is not UTF-8; save the file as UTF-8, which spreadsheets call CSV UTF-8", number)
		}
	}
	if start := bytes.TrimSpace(text); jsonStart.Match(start) {
		drafts, err = readJSON(text)
	} else if len(start) > 0 {
		drafts, err = readCSV(text)
	}
	if err == nil && len(drafts) == 0 {
		err = invalid("there are no cases in it")
	}
	return drafts, err
}

// plainName makes "Expected Output" and "expected_output" the same.
func plainName(name string) string {
	return strings.Join(strings.Fields(strings.NewReplacer("_", " ", "-", " ", "\uFEFF", "").Replace(strings.ToLower(name))), "_")
}

// Draft reads one case. The fields that it does not know go into the metadata.
func Draft(place string, v value.Value) (dataset.Draft, error) {
	members, isObject := v.(value.Object)
	if !isObject {
		return dataset.Draft{}, invalid(`%s: a case must be an object, such as {"input": "…", "expected": "…"}`, place)
	}
	names := make([]string, len(members))
	for i, member := range members {
		names[i] = plainName(member.Key)
	}
	return layoutOf(names).draft(place, members)
}

// layout is where each field stands among a case's members, or -1.
type layout struct {
	id, input, expected, metadata, source int
	twice                                 string // a field that stands twice
}

func layoutOf(names []string) (l layout) {
	find := func(wanted ...string) int {
		for _, name := range wanted {
			if at := slices.Index(names, name); at >= 0 {
				if slices.Contains(names[at+1:], name) {
					l.twice = name
				}
				return at
			}
		}
		return -1
	}
	l.id, l.input, l.expected, l.metadata, l.source = find("id"), find(inputNames...), find(expectedNames...), find("metadata"), find("source_trace_id")
	return l
}

func (l layout) draft(place string, members value.Object) (dataset.Draft, error) {
	d := dataset.Draft{Place: place}
	if l.twice != "" {
		return d, invalid("%s: %s is given twice", place, l.twice)
	}
	for i, member := range members {
		object, isObject := member.Value.(value.Object)
		_, isList := member.Value.(value.Array)
		switch {
		case member.Value == nil, member.Value == value.Null{}:
		case i == l.input:
			d.Input = member.Value
		case i == l.expected:
			d.Expected = member.Value
		case (i == l.id || i == l.source) && (isObject || isList):
			return d, invalid("%s: %s must be a string", place, plainName(member.Key))
		case i == l.id:
			d.ID = value.Text(member.Value)
		case i == l.source:
			d.SourceTraceID = value.Text(member.Value)
		case i == l.metadata && isObject:
			d.Metadata = append(d.Metadata, object...)
		default:
			d.Metadata = append(d.Metadata, member)
		}
	}
	if d.Input == nil {
		return d, invalid("%s: it has no input", place)
	}
	return d, nil
}
