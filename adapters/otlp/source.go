package otlp

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/mcpd/mcpd/domain/value"
)

// maxValueDepth bounds recursion. It is beyond the depth at which redaction cuts, and uses the same mark.
const (
	maxValueDepth = 64
	tooDeep       = value.String("[too deeply nested]")
)

// source reads the strings and values of one message. They all share one copy
// of it, which costs one allocation and keeps no other part of the request alive.
type source struct {
	message []byte
	copied  string
}

func newSource(message []byte) *source { return &source{message, string(message)} }

func (s *source) text(f field) string {
	if len(f.bytes) == 0 {
		return ""
	}
	text := s.copied[offset(s.message, f.bytes):][:len(f.bytes)]
	if !utf8.ValidString(text) {
		return strings.ToValidUTF8(text, "\uFFFD")
	}
	return text
}

func (f field) id() string {
	var digits [32]byte
	return string(hex.AppendEncode(digits[:0], f.bytes))
}

// attributes reads the KeyValues that message holds under number.
func (s *source) attributes(message []byte, number protowire.Number) value.Object {
	return s.members(message, number, 0)
}

func (s *source) members(message []byte, number protowire.Number, depth int) value.Object {
	count := 0
	for f := range fields(message) {
		if f.number == number {
			count++
		}
	}
	if count == 0 {
		return nil
	}
	members := make(value.Object, 0, count)
	for f := range fields(message) {
		if f.number == number {
			members = append(members, s.member(f.bytes, depth))
		}
	}
	return members
}

func (s *source) member(keyValue []byte, depth int) value.Member {
	member := value.Member{Value: value.Null{}}
	for f := range fields(keyValue) {
		switch f.number {
		case 1:
			member.Key = s.text(f)
		case 2:
			member.Value = s.value(f.bytes, depth)
		}
	}
	return member
}

// value reads an AnyValue. An empty one is Null.
func (s *source) value(anyValue []byte, depth int) value.Value {
	if depth >= maxValueDepth {
		return tooDeep
	}
	var v value.Value = value.Null{}
	for f := range fields(anyValue) {
		switch f.number {
		case anyString:
			v = value.String(s.text(f))
		case anyBool:
			v = value.Bool(f.bits != 0)
		case anyInt:
			v = value.Int(int64(f.bits))
		case anyDouble:
			v = value.Float(f.float())
		case anyArray:
			v = s.array(f.bytes, depth+1)
		case anyObject:
			v = s.members(f.bytes, 1, depth+1)
		case anyBytes:
			v = bytesValue(f.bytes)
		}
	}
	return v
}

// bytesValue gives base64, except for serialised data, whose named fields base64 would hide from redaction.
func bytesValue(content []byte) value.String {
	isControl := func(r rune) bool { return r < ' ' && r != '\n' && r != '\r' && r != '\t' }
	if utf8.Valid(content) && bytes.ContainsAny(content, `"'`) && bytes.ContainsAny(content, ":=") && !bytes.ContainsFunc(content, isControl) {
		return value.String(content)
	}
	return value.String(base64.StdEncoding.EncodeToString(content))
}

func (s *source) array(message []byte, depth int) value.Array {
	items := value.Array{}
	for f := range fields(message) {
		if f.number == 1 {
			items = append(items, s.value(f.bytes, depth))
		}
	}
	return items
}

func readScope(message []byte) value.Object {
	s := newSource(message)
	var name, version value.String
	for f := range fields(message) {
		switch f.number {
		case 1:
			name = value.String(s.text(f))
		case 2:
			version = value.String(s.text(f))
		}
	}
	return value.Object(nil).With("name", name).With("version", version).With("attributes", s.attributes(message, 3))
}
