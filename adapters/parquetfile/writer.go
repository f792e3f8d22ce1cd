// Package parquetfile writes an export as one flat Parquet table.
package parquetfile

import (
	"io"

	"github.com/parquet-go/parquet-go"
)

// rowGroupBytes is how much of an export a row group covers. A group is held in memory, compressed, until it is whole.
const rowGroupBytes = 32 << 20

// Writer turns the lines of an export into rows.
type Writer struct {
	table    *parquet.GenericWriter[row]
	unstored int
}

// NewWriter returns a Writer whose output is a Parquet file once it is closed.
func NewWriter(output io.Writer) *Writer {
	options := []parquet.WriterOption{parquet.Compression(&parquet.Zstd), parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain)}
	for _, column := range payloadColumns() {
		// Bounds would copy whole payloads into the footer, which stays in memory to the end.
		options = append(options, parquet.SkipPageBounds(column), parquet.SkipPageStatistics(column))
	}
	return &Writer{table: parquet.NewGenericWriter[row](output, options...)}
}

// WriteLine adds the signal of one line.
func (w *Writer) WriteLine(line []byte) error {
	r, err := readRow(line)
	if err != nil {
		return err
	}
	if _, err := w.table.Write([]row{r}); err != nil {
		return err
	}
	if w.unstored += len(line); w.unstored < rowGroupBytes {
		return nil
	}
	w.unstored = 0
	return w.table.Flush()
}

// Close writes the last row group and the footer. It leaves the output open.
func (w *Writer) Close() error { return w.table.Close() }

func payloadColumns() []string {
	columns := []string{"message", "error_message", "error_stack", "reason", "comment", "text"}
	for _, field := range parquet.SchemaOf(row{}).Fields() {
		if field.Leaf() && field.Type().String() == "JSON" {
			columns = append(columns, field.Name())
		}
	}
	return columns
}
