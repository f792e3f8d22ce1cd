package casefile

import (
	"strings"

	"github.com/mcpd/mcpd/domain/dataset"
	"github.com/mcpd/mcpd/domain/value"
)

// CSVHeader begins with the mark by which spreadsheets know UTF-8.
const CSVHeader = "\uFEFFid,input,expected,metadata,source_trace_id\r\n"

func fieldsOf(item dataset.Item) value.Object {
	return value.Object{
		{Key: "id", Value: value.String(item.ID)}, {Key: "input", Value: item.Input.Value()}, {Key: "expected", Value: item.Expected.Value()},
		{Key: "metadata", Value: item.Metadata.Value()}, {Key: "source_trace_id", Value: value.String(item.Link())},
	}
}

// JSONLine is a case as Read takes it back, unchanged.
func JSONLine(item dataset.Item) []byte { return append(value.Append(nil, fieldsOf(item)), '\n') }

// CSVRow quotes every cell, so that a spreadsheet that splits at semicolons cannot find a formula inside one.
func CSVRow(item dataset.Item) []byte {
	var cells []string
	for _, field := range fieldsOf(item) {
		text, isText := field.Value.(value.String)
		cell := strings.TrimSpace(string(text))
		if !isText && field.Value != nil {
			cell = string(value.Append(nil, field.Value))
		}
		if needsApostrophe(cell) {
			cell = "'" + cell
		}
		cells = append(cells, `"`+strings.ReplaceAll(cell, `"`, `""`)+`"`)
	}
	return []byte(strings.Join(cells, ",") + "\r\n")
}

// needsApostrophe is true of a formula, and of one behind apostrophes, so that reading can take off just the one that was added.
func needsApostrophe(cell string) bool {
	return strings.IndexAny(strings.TrimLeft(cell, "'"), "=+-@") == 0
}
