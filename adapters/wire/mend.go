package wire

import (
	"bytes"
	"iter"

	"github.com/mcpd/mcpd/domain/signal"
)

// maxDepth lies far deeper than redaction goes, and well short of what parsers and encoders refuse.
const maxDepth = 1000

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
				if depth++; depth == maxDepth+1 {
					deepFrom = i
				}
			case '}', ']':
				if depth--; depth == maxDepth && !yield(repair{deepFrom, i + 1, `"[too deeply nested]"`}) {
					return
				}
			case 'N', 'I', '-':
				if word := bareNumbers[c]; depth <= maxDepth && bytes.HasPrefix(body[i:], []byte(word)) {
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

// mend returns body itself when it needs no repair.
func mend(body []byte) ([]byte, error) {
	var mended []byte
	copied, count := 0, 0
	for r := range repairs(body) {
		if count++; count > signal.MaxValues { // each is a value, and makes the text longer
			return nil, errTooManyValues
		}
		mended = append(append(mended, body[copied:r.start]...), r.with...)
		copied = r.end
	}
	if count == 0 {
		return body, nil
	}
	return append(mended, body[copied:]...), nil
}

// offsetAsSent turns a place in the mended body into the same place in body.
func offsetAsSent(body []byte, offset int) int {
	for r := range repairs(body) {
		if offset < r.start+len(r.with) {
			return min(offset, r.start)
		}
		offset += r.end - r.start - len(r.with)
	}
	return offset
}
