// Package excerpt shortens a text for a message, and splits no character.
package excerpt

import (
	"strconv"
	"strings"
)

// Of is the text, or that many of its bytes and an ellipsis.
func Of(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "") + "…"
}

// Quoted is the start of a name that a sender chose.
func Quoted(name string) string {
	return strconv.Quote(strings.ToValidUTF8(name[:min(len(name), 64)], ""))
}
