package casefile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/adapters/lenient"
	"github.com/mcpd/mcpd/domain/dataset"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

const (
	headerWithin = 64 << 10 // bytes, and
	headerRows   = 20       // rows from the top
	mostColumns  = 1000
)

// table is how a file is laid out.
type table struct {
	delimiter rune
	padded    bool // a space follows each delimiter
	skipped   int  // the lines above the header
	rival     int  // the row above the header that could be one too, or 0
	header    []string
	layout
}

func (t table) reader(text []byte) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = t.delimiter, -1, t.padded
	return r
}

// findTable takes for the header the line that names the most fields, under any delimiter. Titles may stand above it.
func findTable(text []byte) (best table, start int, found bool) {
	most, offset, skipped := 0, 0, 0
	for line := range bytes.Lines(text[:min(len(text), headerWithin)]) {
		for _, delimiter := range ",;\t|" {
			t := table{delimiter: delimiter, padded: delimiter != '\t' && bytes.Contains(line, []byte(string(delimiter)+" ")), skipped: skipped}
			t.header, _ = t.reader(line).Read()
			names := make([]string, len(t.header))
			for i, cell := range t.header {
				t.header[i], names[i] = strings.TrimSpace(cell), plainName(cell)
			}
			t.layout = layoutOf(names)
			named := len(slices.DeleteFunc([]int{t.id, t.input, t.expected, t.metadata, t.source}, func(at int) bool { return at < 0 }))
			if t.input >= 0 && named > most {
				// A lone word is a title. Two cells may be the header, and this line one of its cases.
				if t.rival = best.rival; best.skipped < skipped && len(slices.DeleteFunc(slices.Clone(best.header), func(cell string) bool { return cell == "" })) > 1 {
					t.rival = best.skipped + 1
				}
				best, start, most = t, offset, named
			}
		}
		if offset, skipped = offset+len(line), skipped+1; most > 1 || skipped == headerRows {
			break
		}
	}
	return best, start, most > 0
}

func readCSV(text []byte) (drafts []dataset.Draft, _ error) {
	t, start, found := findTable(text)
	if above, _, isJSON := bytes.Cut(text, []byte("\n{")); !found && isJSON {
		return nil, invalid("line 1: JSON Lines can have no title, comment or fence; remove what stands above line %d", bytes.Count(above, []byte("\n"))+2)
	} else if !found {
		return nil, invalid("row 1: no header names a column %s; the file must be CSV with such a header, JSON Lines, or a JSON list", strings.Join(inputNames, ", or "))
	}
	if t.rival > 0 {
		return nil, invalid("row %d: it could be the header, and so could row %d; remove it if it is a title, or else add a column named id", t.rival, t.skipped+1)
	}
	if len(t.header) > mostColumns {
		return nil, invalid("row %d: there are over %d columns", t.skipped+1, mostColumns)
	}
	// A spreadsheet counts empty rows, and a cell with line breaks in it as one row.
	r, breaks, budget := t.reader(text[start:]), 0, value.Budget(signal.MaxValues)
	for {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return drafts, nil
		}
		if misquoted, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, invalid(`row %d: a quote is not closed, or stands inside a cell; put such a cell in quotes, and double each of its own ("")`,
				t.skipped+misquoted.StartLine-breaks)
		}
		line, _ := r.FieldPos(0)
		place := fmt.Sprint("row ", t.skipped+line-breaks)
		for i, cell := range cells {
			breaks, cells[i] = breaks+strings.Count(cell, "\n"), strings.TrimSpace(cell)
		}
		if line == 1 || slices.Equal(cells, t.header) || slices.Max(cells) == "" {
			continue
		}
		draft, err := t.row(place, cells, &budget)
		if err != nil {
			return nil, err
		}
		if drafts = append(drafts, draft); len(drafts) > dataset.MostItemsAtOnce {
			return nil, errTooMany
		}
	}
}

func (t table) row(place string, cells []string, budget *value.Budget) (dataset.Draft, error) {
	members := make(value.Object, min(len(cells), len(t.header)))
	for i, cell := range cells {
		switch {
		case cell == "":
		case i >= len(t.header):
			return dataset.Draft{}, invalid("%s: it has %d cells, and the header %d; put a cell that holds %q in quotes", place, len(cells), len(t.header), t.delimiter)
		case t.header[i] == "" && i == 0 && strings.Trim(cell, "0123456789") == "": // the row numbers of a data frame
		case t.header[i] == "":
			return dataset.Draft{}, invalid("%s: cell %d has no name in the header", place, i+1)
		default:
			members[i] = value.Member{Key: t.header[i], Value: cellValue(cell, i != t.id, budget)}
		}
		if *budget--; *budget < 0 {
			return dataset.Draft{}, lenient.ErrTooManyValues
		}
	}
	return t.draft(place, members)
}

// cellValue is text, unless the cell holds a JSON object or list.
func cellValue(cell string, mayBeJSON bool, budget *value.Budget) value.Value {
	if mayBeJSON && (cell[0] == '{' || cell[0] == '[') {
		if parsed, err := value.ParseWithin(cell, budget); err == nil {
			return parsed
		}
	}
	if cell[0] == '\'' && needsApostrophe(cell) {
		cell = cell[1:]
	}
	return value.String(cell)
}
