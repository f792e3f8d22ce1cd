package signalfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// prefixSize is that of the big-endian length that the Collector's file exporter puts before each message.
const prefixSize = 4

var errMessageCutOff = errors.New("the file ends in the middle of this message")

// isProtobuf tells a request from text that begins with a blank line: the tag of field 1 is a line
// feed too. The tag of field 2, which comes with the first attribute or scope, is in no text.
func isProtobuf(head []byte) bool {
	const field1, field2 = 0x0a, 0x12
	return len(head) > 0 && head[0] == field1 && bytes.IndexByte(head[:min(len(head), headSize)], field2) >= 0
}

// isLengthPrefixed relies on a length below 128 MiB beginning with a byte that no text does.
func isLengthPrefixed(head []byte) bool {
	if len(head) < prefixSize || head[0] >= 8 {
		return false
	}
	first := head[prefixSize:]
	return binary.BigEndian.Uint32(head) == 0 || isProtobuf(first) || isCompressed(first) || bytes.HasPrefix(first, []byte("{"))
}

func (r *Reader) wholeMessage(yield func(Document, error) bool) {
	body, err := r.window.Peek(r.window.Size())
	if err == nil {
		yield(Document{}, tooLarge(r.window.Size()))
		return
	}
	yield(Document{Protobuf: true, Body: body}, nil)
}

func (r *Reader) prefixedMessages(yield func(Document, error) bool) {
	for number := 1; ; number++ {
		if _, err := r.window.Peek(1); err != nil {
			return
		}
		body, err := r.nextMessage()
		document := Document{Place: Place{Message: number}, Protobuf: !bytes.HasPrefix(body, []byte("{")), Body: body}
		if !yield(document, err) {
			return
		}
	}
}

func (r *Reader) nextMessage() ([]byte, error) {
	var size uint32
	if err := binary.Read(r.window, binary.BigEndian, &size); err != nil {
		return nil, errMessageCutOff
	}
	limit := r.window.Size()
	if int64(size) > int64(limit) {
		if _, err := io.CopyN(io.Discard, r.window, int64(size)); err != nil {
			return nil, errMessageCutOff
		}
		return nil, tooLarge(limit)
	}
	body, err := r.window.Peek(int(size))
	_, _ = r.window.Discard(len(body))
	switch {
	case err != nil:
		return nil, errMessageCutOff
	case isCompressed(body):
		return inflateMessage(body, limit)
	}
	return body, nil
}

// inflateMessage undoes the file exporter's compression, which is of each message alone.
func inflateMessage(packed []byte, limit int) (body []byte, err error) {
	inflated, err := inflate(bytes.NewReader(packed))
	if err == nil {
		defer inflated.Close()
		body, err = io.ReadAll(io.LimitReader(inflated, int64(limit)+1))
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("it cannot be decompressed: %w", err)
	case len(body) > limit:
		return nil, tooLarge(limit)
	}
	return body, nil
}
