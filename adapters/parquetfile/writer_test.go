package parquetfile

import (
	"bytes"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"

	"github.com/mcpd/mcpd/adapters/wire"
)

func written(t *testing.T, lines ...string) *parquet.File {
	t.Helper()
	var content bytes.Buffer
	writer := NewWriter(&content)
	for _, line := range lines {
		if err := writer.WriteLine([]byte(line)); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	file, err := parquet.OpenFile(bytes.NewReader(content.Bytes()), int64(content.Len()))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestALineBecomesTypedCells(t *testing.T) {
	for line, want := range map[string]map[string]string{
		`{"signal":"span","started_at":"1970-01-01T00:00:01.000002Z","cost_usd":0,"model":null,"output":null,"tags":["a","b"],` +
			`"input":{"n":12345678901234567890,"n":2},"usage":{"input_tokens":7},"error":{"type":"Timeout"}}`: {
			"signal": "span", "timestamp": "1000002", "started_at": "1000002", "cost_usd": "0", "tags": "ab", "error_type": "Timeout",
			"input":        `{"n":12345678901234567890,"n":2}`,
			"input_tokens": "7", "output_tokens": "0", "cached_input_tokens": "0", "cache_write_tokens": "0", "reasoning_tokens": "0",
		},
		`{"signal":"span","input":"text"}`:             {"signal": "span", "input": `"text"`},
		`{"signal":"metric","value":"NaN"}`:            {"signal": "metric", "value": "NaN", "value_json": `"NaN"`},
		`{"signal":"feedback","value":false}`:          {"signal": "feedback", "value": "0", "value_json": "false"},
		`{"signal":"feedback","value":"5"}`:            {"signal": "feedback", "value_json": `"5"`},
		`{"signal":"score","value":0.5,"reason":"ok"}`: {"signal": "score", "value": "0.5", "value_json": "0.5", "reason": "ok"},
	} {
		file := written(t, line)
		rows := make([]parquet.Row, 1)
		if n, err := file.RowGroups()[0].Rows().ReadRows(rows); n != 1 {
			t.Fatal(err)
		}
		cells := map[string]string{}
		for _, cell := range rows[0] {
			if !cell.IsNull() {
				cells[file.Schema().Columns()[cell.Column()][0]] += cell.String()
			}
		}
		if diff := cmp.Diff(want, cells); diff != "" {
			t.Errorf("%s (-want +got):\n%s", line, diff)
		}
	}
}

func TestRowGroupsAreBoundedAndTheFooterHoldsNoPayload(t *testing.T) {
	lines := make([]string, 5)
	for i := range lines {
		lines[i] = fmt.Sprintf(`{"signal":"span","input":"%s"}`, strings.Repeat("x", rowGroupBytes/2))
	}
	if file := written(t, lines...); len(file.RowGroups()) != 3 || file.NumRows() != 5 || file.Size() > 1<<20 {
		t.Errorf("%d rows in %d groups take %d bytes", file.NumRows(), len(file.RowGroups()), file.Size())
	}
}

func TestEveryFieldOfASignalHasAColumn(t *testing.T) {
	schema := written(t).Schema()
	flattened := map[string]string{"usage": "input_tokens", "error": "error_type"}
	for _, signal := range []any{wire.Span{}, wire.Log{}, wire.Metric{}, wire.Score{}, wire.Feedback{}, wire.AspectNote{}} {
		for _, field := range reflect.VisibleFields(reflect.TypeOf(signal)) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			isColumn := func(column parquet.Field) bool { return column.Name() == name || column.Name() == flattened[name] }
			if name != "" && !slices.ContainsFunc(schema.Fields(), isColumn) {
				t.Errorf("%T's %s has no column", signal, name)
			}
		}
	}
}

func TestALineThatIsNoSignalFails(t *testing.T) {
	if err := NewWriter(io.Discard).WriteLine([]byte(`{"signal":"log","timestamp":"secret"}`)); err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("error %v", err)
	}
}
