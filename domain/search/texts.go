package search

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// SpanTexts appends what can be searched in a span: its name, input, output and error.
func SpanTexts(texts []string, span *signal.Span) []string {
	texts = appendTexts(appendTexts(append(texts, span.Name), span.Input), span.Output)
	if span.Error != nil {
		texts = append(texts, span.Error.Type, span.Error.Message, span.Error.Stack)
	}
	return texts
}

// LogTexts appends what can be searched in a log: its message, its fields and the messages that it lends a span.
func LogTexts(texts []string, log *signal.Log) []string {
	return appendTexts(appendTexts(appendTexts(append(texts, log.Message), log.Fields), log.Input), log.Output)
}

func appendTexts(texts []string, v value.Value) []string {
	switch v := v.(type) {
	case value.String, value.Number:
		if text := value.Text(v); !isInlineFile(text) {
			texts = append(texts, text)
		}
	case value.Array:
		for _, item := range v {
			texts = appendTexts(texts, item)
		}
	case value.Object:
		if parts, ok := v.Get("parts").(value.Array); ok && v.Get("role") != nil {
			return appendBesideParts(appendParts(texts, parts), v)
		}
		for _, member := range v {
			texts = appendTexts(append(texts, member.Key), member.Value)
		}
	}
	return texts
}

// appendParts leaves out a message's envelope, or "content" and "user" would find every model call.
func appendParts(texts []string, parts value.Array) []string {
	for _, part := range parts {
		members, ok := part.(value.Object)
		if !ok {
			texts = appendTexts(texts, part)
		}
		if value.Text(members.Get("type")) == "blob" {
			continue
		}
		for _, member := range members {
			if member.Key != "type" && member.Key != "id" {
				texts = appendTexts(texts, member.Value)
			}
		}
	}
	return texts
}

// appendBesideParts adds what else a message says, such as a refusal or its reasoning.
func appendBesideParts(texts []string, message value.Object) []string {
	for _, member := range message {
		switch member.Key {
		case "role", "parts", "finish_reason", "id", "response_metadata", "usage_metadata":
		default:
			texts = appendTexts(texts, member.Value)
		}
	}
	return texts
}

func isInlineFile(text string) bool {
	return strings.HasPrefix(text, "data:") && strings.Contains(text[:min(len(text), 100)], ";base64,")
}

// readings yields text and, if it may be serialised JSON, also text with its escapes
// read. Both count, since only a person can tell a line break from a Windows path.
func readings(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if yield(text) && strings.IndexByte(text, '\\') >= 0 {
			yield(unescape(text))
		}
	}
}

// unescape reads escapes however many times they were escaped again.
func unescape(text string) string {
	var read strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		read.WriteString(before)
		if !found {
			return read.String()
		}
		text = strings.TrimLeft(after, `\`)
		if r, rest, ok := cutCodeUnit(text); ok {
			if low, afterLow, ok := cutCodeUnit(strings.TrimLeft(rest, `\`)); ok && utf16.IsSurrogate(r) {
				r, rest = utf16.DecodeRune(r, low), afterLow
			}
			read.WriteRune(r)
			text = rest
			continue
		}
		if text != "" && strings.IndexByte("nrtbf", text[0]) >= 0 {
			text = text[1:]
		}
		read.WriteByte(' ')
	}
}

// escapeSizes has JSON's escape of a character, and Python's other two.
var escapeSizes = [256]int{'u': len("u0000"), 'x': len("x00"), 'U': len("U00000000")}

func cutCodeUnit(text string) (r rune, rest string, ok bool) {
	if text == "" {
		return 0, text, false
	}
	size := escapeSizes[text[0]]
	if size == 0 || len(text) < size {
		return 0, text, false
	}
	n, err := strconv.ParseUint(text[1:size], 16, 21)
	return rune(n), text[size:], err == nil
}
