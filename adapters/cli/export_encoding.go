package cli

import (
	"bufio"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/mcpd/mcpd/adapters/parquetfile"
)

// lineEncoder writes an export's lines in some format, which is whole only after Close.
type lineEncoder interface {
	WriteLine(line []byte) error
	Close() error
}

type compressor func(io.Writer) io.WriteCloser

var compressors = map[string]compressor{
	".gz": func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
	".zst": func(w io.Writer) io.WriteCloser {
		encoder, _ := zstd.NewWriter(w, zstd.WithEncoderConcurrency(1)) // only a bad option fails
		return encoder
	},
}

// compressorFor is nil for a name that asks for none.
func compressorFor(name string) compressor { return compressors[strings.ToLower(filepath.Ext(name))] }

func newLineEncoder(output io.Writer, parquet bool, compress compressor) lineEncoder {
	if parquet {
		return parquetfile.NewWriter(output)
	}
	buffer := bufio.NewWriterSize(output, 64<<10)
	if compress == nil {
		return jsonLines{text: buffer, buffer: buffer}
	}
	return jsonLines{text: compress(buffer), buffer: buffer}
}

type jsonLines struct {
	text   io.Writer // the buffer, or a compressor before it
	buffer *bufio.Writer
}

func (j jsonLines) WriteLine(line []byte) error {
	_, err := j.text.Write(line)
	return err
}

func (j jsonLines) Close() error {
	if compressed, ok := j.text.(io.Closer); ok {
		if err := compressed.Close(); err != nil {
			return err
		}
	}
	return j.buffer.Flush()
}
