// Package lenient mends the JSON that real senders write and a strict parser refuses whole.
package lenient

import (
	"bytes"
	"iter"

	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/signal"
)

// ErrTooManyValues refuses a request that would take too much memory to decode.
var ErrTooManyValues = fault.New(fault.TooLarge, "the body holds over %d values; send smaller batches", signal.MaxValues)

var byteOrderMark = []byte("\uFEFF")

// MaxDepth lies far deeper than redaction goes, and well short of what parsers and encoders refuse.
const MaxDepth = 1000

// repair replaces a part of a body that would make the parser refuse all of it, the other signals included.
type repair struct {
	start, end int
	with       string
}

// bareNumbers are what Python's json.dumps writes for the floats that JSON lacks, by their first byte.
var bareNumbers = [256]string{'N': "NaN", 'I': "Infinity", '-': "-Infinity"}

// repairs leaves every other fault to the parser.
func repairs(body []byte) iter.Seq[repair] {
	return func(yield func(repair) bool) {
		depth, deepFrom := 0, 0
		for i := 0; i < len(body); i++ {
			switch c := body[i]; c {
			case '"':
				i = closingQuote(body, i)
			case '{', '[':
				if depth++; depth == MaxDepth+1 {
					deepFrom = i
				}
			case '}', ']':
				if depth--; depth == MaxDepth && !yield(repair{deepFrom, i + 1, `"[too deeply nested]"`}) {
					return
				}
			case 'N', 'I', '-':
				if word := bareNumbers[c]; depth <= MaxDepth && bytes.HasPrefix(body[i:], []byte(word)) {
					if !yield(repair{i, i + len(word), `"` + word + `"`}) {
						return
					}
					i += len(word) - 1
				}
			}
		}
	}
}

// closingQuote gives the end of body for a string that is cut off.
func closingQuote(body []byte, opening int) int {
	for i := opening; ; {
		n := bytes.IndexByte(body[i+1:], '"')
		if n < 0 {
			return len(body)
		}
		i += n + 1
		backslashes := 0
		for body[i-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return i
		}
	}
}

// Mend drops a byte order mark, quotes a bare NaN or Infinity, and cuts very deep nesting. It copies body only if it must.
func Mend(body []byte) ([]byte, error) {
	body = bytes.TrimPrefix(body, byteOrderMark)
	var mended []byte
	copied, count := 0, 0
	for r := range repairs(body) {
		if count++; count > signal.MaxValues { // each is a value, and makes the text longer
			return nil, ErrTooManyValues
		}
		mended = append(append(mended, body[copied:r.start]...), r.with...)
		copied = r.end
	}
	if count == 0 {
		return body, nil
	}
	return append(mended, body[copied:]...), nil
}

// OffsetAsSent turns a place in what Mend returned into the same place in body.
func OffsetAsSent(body []byte, mended int64) int64 {
	text, offset := bytes.TrimPrefix(body, byteOrderMark), int(mended)
	for r := range repairs(text) {
		if offset < r.start+len(r.with) {
			offset = min(offset, r.start)
			break
		}
		offset += r.end - r.start - len(r.with)
	}
	return int64(len(body) - len(text) + offset)
}
