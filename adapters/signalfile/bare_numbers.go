package signalfile

import (
	"bytes"

	"golang.org/x/text/transform"
)

// bareNumbers are what Python's json.dumps writes for the floats that JSON lacks, by their first byte.
var bareNumbers = [256][]byte{'N': []byte("NaN"), 'I': []byte("Infinity"), '-': []byte("-Infinity")}

// numberQuoter puts bare numbers in quotes, which is how OTLP and the daemon write them.
type numberQuoter struct{ inString, escaped bool }

func (q *numberQuoter) Reset() { *q = numberQuoter{} }

func (q *numberQuoter) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		if len(dst)-written < len(`"-Infinity"`) {
			return written, read, transform.ErrShortDst
		}
		c := src[read]
		if word, rest := bareNumbers[c], src[read:]; word != nil && !q.inString {
			if bytes.HasPrefix(rest, word) {
				written += copy(dst[written:], `"`+string(word)+`"`)
				read += len(word)
				continue
			}
			if !atEOF && bytes.HasPrefix(word, rest) {
				return written, read, transform.ErrShortSrc
			}
		}
		switch {
		case c == '\n': // no string spans lines, so a broken line leaves the next one alone
			q.Reset()
		case q.escaped:
			q.escaped = false
		case c == '\\':
			q.escaped = q.inString
		case c == '"':
			q.inString = !q.inString
		}
		dst[written] = c
		written, read = written+1, read+1
	}
	return written, read, nil
}
