package redaction

import (
	"strings"
	"unicode/utf8"

	"github.com/mcpd/mcpd/domain/signal"
)

const (
	maskMarker  = "[redacted]"
	depthMarker = "[too deeply nested]"
	ellipsis    = "…"
)

// conceal returns what a scalar is stored as under the rules of c, or as a user's id if c has none.
func (p *pass) conceal(text string, c class) string {
	switch {
	case text != "" && markerLength(text) == len(text):
		return text
	case c&masked != 0, c&(partialled|hashed) == partialled|hashed:
		return maskMarker
	case IsDigest(text), isPartial(text):
		return text
	case c&partialled != 0:
		return partial(signal.CleanText(text)) // an escape may have stood for any byte
	}
	return p.identifier(text)
}

func partial(text string) string {
	const longestMasked = 6
	if utf8.RuneCountInString(text) <= longestMasked {
		return maskMarker
	}
	head, tail := 0, len(text)
	for range 2 {
		_, first := utf8.DecodeRuneInString(text[head:])
		_, last := utf8.DecodeLastRuneInString(text[:tail])
		head, tail = head+first, tail-last
	}
	return text[:head] + ellipsis + text[tail:]
}

func isPartial(text string) bool {
	return len(text) <= 5*utf8.UTFMax && utf8.RuneCountInString(text) == 5 && []rune(text)[2] == '…'
}

var markers = []string{maskMarker, depthMarker, Secrets.marker(), Email.marker(), Card.marker(), IBAN.marker()}

// markerLength measures the marker that text starts with, if it does.
func markerLength(text string) int {
	if at(text, 0) == '[' {
		for _, marker := range markers {
			if strings.HasPrefix(text, marker) {
				return len(marker)
			}
		}
	}
	return 0
}
