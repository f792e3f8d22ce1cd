package mcpserver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"unicode/utf8"
)

const (
	// maxAnswerBytes is about 12,000 tokens.
	maxAnswerBytes = 40_000
	// contentBytes leaves room for an answer's cursor and notes.
	contentBytes    = maxAnswerBytes - 2000
	leastValueBytes = 80
)

// row is an object of the API. Its values stay as they were served, so big numbers keep their digits.
type row map[string]json.RawMessage

func encode(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // every value here came from JSON
	return bytes.TrimSpace(text.Bytes())
}

func (r row) text(name string) (text string) {
	_ = json.Unmarshal(r[name], &text) // anything else reads as empty
	return text
}

// fit gives the row without its empty fields in at most so many bytes, by cutting its longest values, and says whether it cut any.
func (r row) fit(room int) (json.RawMessage, bool) {
	whole := r.cutAt(-1)
	if len(whole) <= room {
		return whole, false
	}
	for limit := room; limit >= leastValueBytes; limit = limit * 7 / 8 {
		if text := r.cutAt(limit); len(text) <= room {
			return text, true
		}
	}
	return row{"id": r["id"], "trace_id": r["trace_id"], "span_id": r["span_id"], "cut": encode("the other fields")}.cutAt(leastValueBytes), true
}

// cutAt turns each value of more than limit bytes into a string that holds its start. A negative limit cuts none.
func (r row) cutAt(limit int) json.RawMessage {
	shown := row{}
	for name, value := range r {
		switch {
		case len(value) <= len("null") && slices.Contains([]string{"", "null", "[]", "{}", `""`}, string(value)):
		case limit < 0 || len(value) <= limit:
			shown[name] = value
		default:
			start := startOf(value, limit)
			shown[name] = encode(fmt.Sprintf("%s… [cut: %d more bytes]", bytes.TrimPrefix(start, []byte(`"`)), len(value)-len(start)))
		}
	}
	return encode(shown)
}

// startOf is at most size bytes, and splits no character.
func startOf(text []byte, size int) []byte {
	if size >= len(text) {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}

// filling shares the bytes of one answer among rows.
type filling struct {
	room int
	cut  bool // some value was
}

// take gives as many of the first rows as fit. Each has an equal share of what is left, but no less than least.
func (f *filling) take(rows []row, least int) []json.RawMessage {
	taken := []json.RawMessage{}
	for i, r := range rows {
		text, cut := r.fit(max(f.room/(len(rows)-i)-1, least))
		if len(text) >= f.room {
			break
		}
		taken, f.room, f.cut = append(taken, text), f.room-len(text)-1, f.cut || cut
	}
	return taken
}
