package redaction

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// literal is a quoted string of JSON, Python or JavaScript within a text.
type literal struct {
	from, to int // its content, still escaped
	end      int // past its closing quote; equal to "to" if it is cut off
	quote    byte
	bytes    bool // Python's b'…', in which \xNN is a byte and not a character
}

// literalAt reads the literal that the quote at i opens.
func literalAt(text string, i int) literal {
	l := literal{from: i + 1, quote: text[i], bytes: at(text, i-1) == 'b'}
	l.to = nextQuote(text, l.from, l.quote)
	l.end = min(l.to+1, len(text))
	return l
}

func (l literal) cutOff() bool { return l.end == l.to }

// escapesOtherQuote reports whether l holds \" within '…' or the reverse, which no encoder writes.
func (l literal) escapesOtherQuote(text string) bool {
	other := byte('"')
	if l.quote == other {
		other = '\''
	}
	for raw := text[l.from:l.to]; ; {
		n := strings.IndexByte(raw, '\\')
		if n < 0 || n+1 == len(raw) {
			return false
		}
		if raw[n+1] == other {
			return true
		}
		raw = raw[n+2:]
	}
}

// nextQuote finds the first quote from i on that is not escaped, or the end of text.
func nextQuote(text string, i int, quote byte) int {
	for {
		n := strings.IndexByte(text[i:], quote)
		if n < 0 {
			return len(text)
		}
		if i += n; !isEscaped(text, i) {
			return i
		}
		i++
	}
}

// previousQuote finds the last quote before i that is not escaped, or -1.
func previousQuote(text string, i int, quote byte) int {
	for i--; i >= 0; i-- {
		if text[i] == quote && !isEscaped(text, i) {
			break
		}
	}
	return i
}

func isEscaped(text string, i int) bool {
	escaped := false
	for ; i > 0 && text[i-1] == '\\'; i-- {
		escaped = !escaped
	}
	return escaped
}

var literalPrefixes = setOf("bruf")

// openingQuote returns the offset of the quote of a literal that starts at i, as in b'…', or -1 if none does.
func openingQuote(text string, i int) int {
	for n := 0; n < 2 && literalPrefixes[at(text, i)]; n++ {
		i++
	}
	if isQuote(at(text, i)) {
		return i
	}
	return -1
}

// literalStart is the reverse of openingQuote.
func literalStart(text string, quote int) int {
	start := quote
	for quote-start < 2 && literalPrefixes[at(text, start-1)] {
		start--
	}
	if isAlphanumeric(at(text, start-1)) {
		return quote
	}
	return start
}

// decode returns the text that l stands for.
func (l literal) decode(text string) string {
	raw := text[l.from:l.to]
	n := strings.IndexByte(raw, '\\')
	if n < 0 {
		return raw
	}
	var decoded strings.Builder
	decoded.Grow(len(raw))
	var room [utf8.UTFMax]byte
	for ; n >= 0; n = strings.IndexByte(raw, '\\') {
		meaning, length := l.unescape(room[:0], raw[n:])
		decoded.WriteString(raw[:n])
		decoded.Write(meaning)
		raw = raw[n+length:]
	}
	decoded.WriteString(raw)
	return decoded.String()
}

// unescape appends the meaning of the escape that raw starts with, and measures it. An unknown escape
// stands for itself. So does one of the other quote, which no encoder writes: it belongs to an inner layer.
func (l literal) unescape(dst []byte, raw string) ([]byte, int) {
	switch c := at(raw, 1); c {
	case l.quote, '\\', '/':
		return append(dst, c), 2
	case 'n', 'r', 't', 'b', 'f':
		return append(dst, "\n\r\t\b\f"[strings.IndexByte("nrtbf", c)]), 2
	case 'x':
		if code, ok := hexAfter(raw, `\x`, 2); ok && l.bytes {
			return append(dst, byte(code&0xff)), 4
		} else if ok {
			return utf8.AppendRune(dst, code), 4
		}
	case 'u':
		if code, ok := hexAfter(raw, `\u`, 4); ok {
			low, _ := hexAfter(raw[6:], `\u`, 4)
			if pair := utf16.DecodeRune(code, low); pair != utf8.RuneError {
				return utf8.AppendRune(dst, pair), 12
			}
			return utf8.AppendRune(dst, code), 6
		}
	case 'U':
		if code, ok := hexAfter(raw, `\U00`, 6); ok {
			return utf8.AppendRune(dst, code), 10
		}
	}
	return append(dst, '\\'), 1
}

func hexAfter(raw, prefix string, length int) (rune, bool) {
	raw, found := strings.CutPrefix(raw, prefix)
	if !found || len(raw) < length {
		return 0, false
	}
	code, err := strconv.ParseUint(raw[:length], 16, 24)
	return rune(code & 0xffffff), err == nil
}

// encode escapes text for a place within l.
func (l literal) encode(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == '\\' || r == rune(l.quote) }) {
		return text
	}
	var encoded []byte
	for _, c := range []byte(text) {
		switch {
		case c < ' ':
			encoded = fmt.Appendf(encoded, `\u%04x`, c)
		case c == '\\' || c == l.quote:
			encoded = append(encoded, '\\', c)
		default:
			encoded = append(encoded, c)
		}
	}
	return string(encoded)
}

// lift turns edits of l's decoded content into edits of text, in place, so that all other bytes keep their spelling.
func (l literal) lift(text string, edits []edit) {
	var room [utf8.UTFMax]byte
	raw, decoded := l.from, 0
	advanceTo := func(offset int) int {
		for decoded < offset {
			if text[raw] != '\\' {
				raw, decoded = raw+1, decoded+1
				continue
			}
			meaning, length := l.unescape(room[:0], text[raw:l.to])
			raw, decoded = raw+length, decoded+len(meaning)
		}
		return raw
	}
	for i, e := range edits {
		edits[i] = edit{advanceTo(e.start), advanceTo(e.end), l.encode(e.text)}
	}
}
