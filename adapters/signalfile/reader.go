// Package signalfile reads files of signals, and tells their form from their content: OTLP in JSON
// or protobuf, native batches and exports, each plain or compressed. No error quotes a file's text.
package signalfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Place is where something begins in its file. The zero Place is the file as a whole.
type Place struct {
	Line    int    // from 1, in text
	Message int    // from 1, among length-prefixed messages
	Item    string // within a native batch, such as "spans[2]"
}

// In words the place as compilers do, so that an editor can jump to it.
func (p Place) In(file string) string {
	if p.Line > 0 {
		file = fmt.Sprintf("%s:%d", file, p.Line)
	}
	if p.Message > 0 {
		file = fmt.Sprintf("%s: message %d", file, p.Message)
	}
	if p.Item != "" {
		file += ": " + p.Item
	}
	return file
}

// Document is one JSON object or one protobuf message. Its Body is valid until the next is read.
type Document struct {
	Place    Place
	Protobuf bool
	Body     []byte
}

// Reader reads one file after another through a buffer of fixed size.
type Reader struct{ window *bufio.Reader }

// NewReader returns a Reader that reports and skips any document of more than limit bytes.
func NewReader(limit int) *Reader { return &Reader{window: bufio.NewReaderSize(nil, limit)} }

var errParquet = errors.New("a Parquet file is for analysis and cannot be imported; export JSON Lines instead (mcpd export -o FILE.jsonl)")

var errSQLite = errors.New("it is a SQLite file; to read a store or its backup, serve it (mcpd --data FILE) and export from that daemon")

// headSize is enough of a file to tell its form.
const headSize = 512

// Documents yields the file's documents in order. An error comes with the Place of what could
// not be read, and reading goes on behind it wherever the form allows.
func (r *Reader) Documents(file io.Reader) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		inflated, err := inflate(file)
		if err != nil {
			yield(Document{}, unreadable(err))
			return
		}
		defer inflated.Close()
		source := &endsOnFailure{source: inflated}
		for document, err := range r.split(bufio.NewReader(source)) {
			if !yield(document, err) {
				return
			}
		}
		if source.failure != nil {
			yield(Document{}, unreadable(source.failure))
		}
	}
}

func (r *Reader) split(content *bufio.Reader) iter.Seq2[Document, error] {
	head, _ := content.Peek(headSize)
	r.window.Reset(content)
	switch {
	case bytes.HasPrefix(head, []byte("PAR1")):
		return func(yield func(Document, error) bool) { yield(Document{}, errParquet) }
	case bytes.HasPrefix(head, []byte("SQLite format 3\x00")):
		return func(yield func(Document, error) bool) { yield(Document{}, errSQLite) }
	case isProtobuf(head):
		return r.wholeMessage
	case isLengthPrefixed(head):
		return r.prefixedMessages
	}
	text := transform.NewReader(content, unicode.BOMOverride(transform.Nop))
	r.window.Reset(transform.NewReader(text, &numberQuoter{}))
	return (&jsonText{window: r.window, line: 1}).documents
}

func unreadable(cause error) error { return fmt.Errorf("it cannot be read to its end: %w", cause) }

func tooLarge(limit int) error {
	return fmt.Errorf("the record is over %d bytes, the most that is read at once; write it as several", limit)
}

// endsOnFailure turns a failure into the end of the input, so that all before it is still read.
type endsOnFailure struct {
	source  io.Reader
	failure error
}

func (e *endsOnFailure) Read(p []byte) (int, error) {
	if e.failure != nil {
		return 0, io.EOF
	}
	n, err := e.source.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		e.failure, err = err, io.EOF
	}
	return n, err
}
