package mcpd

import (
	"encoding"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	maxValueBytes = 4 << 20
	cut           = "[cut]"
	maxDepth      = 64
	valueCost     = 16 // so that a great many small values also use up the room
)

// toJSON follows encoding/json, but never fails and is bounded. What is cut stays valid JSON, so redaction finds its fields.
func toJSON(value any) []byte { return marshal(newSnapshot().of(reflect.ValueOf(value))) }

// snapshot copies values into plain JSON data until its room is used up.
type snapshot struct {
	room, depth int
	enclosing   []reference
}

type reference struct {
	to      reflect.Type
	address uintptr
}

func newSnapshot() *snapshot { return &snapshot{room: maxValueBytes} }

func (s *snapshot) of(v reflect.Value) (copied any) {
	s.room -= valueCost
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	refers := v.Kind() == reflect.Pointer || v.Kind() == reflect.Map || v.Kind() == reflect.Slice
	if !v.IsValid() || refers && v.IsNil() {
		return nil
	}
	if s.depth >= maxDepth {
		return cut
	}
	outer := s.enclosing
	if refers {
		self := reference{v.Type(), v.Pointer()}
		if slices.Contains(outer, self) {
			return "[circular]"
		}
		s.enclosing = append(outer, self)
	}
	s.depth++
	defer func() {
		s.depth, s.enclosing = s.depth-1, outer
		if recover() != nil { // in a method of the value
			copied = placeholder(v)
		}
	}()
	return s.byMethodOrKind(v)
}

func placeholder(v reflect.Value) string { return "[" + v.Type().String() + "]" }

func (s *snapshot) byMethodOrKind(v reflect.Value) any {
	receiver := v
	if v.CanAddr() {
		receiver = v.Addr()
	}
	if !receiver.CanInterface() {
		return s.byKind(v)
	}
	switch value := receiver.Interface().(type) {
	case json.Marshaler:
		if text, err := value.MarshalJSON(); err == nil && json.Valid(text) {
			return s.raw(text)
		}
	case encoding.TextMarshaler:
		if text, err := value.MarshalText(); err == nil {
			return s.text(string(text))
		}
	case error:
		return s.text(value.Error())
	default:
		return s.byKind(v)
	}
	return placeholder(v)
}

func (s *snapshot) byKind(v reflect.Value) any {
	switch kind := v.Kind(); {
	case kind == reflect.String && v.Type() == reflect.TypeFor[json.Number]() && json.Valid([]byte(v.String())):
		return s.raw([]byte(v.String()))
	case kind == reflect.String:
		return s.text(v.String())
	case kind == reflect.Bool:
		return v.Bool()
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return v.Uint()
	case v.CanFloat():
		if f := v.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
			return nonFinite(f)
		}
		return json.Number(strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits()))
	case kind == reflect.Pointer:
		return s.of(v.Elem())
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		return s.bytes(v.Bytes())
	case kind == reflect.Slice || kind == reflect.Array:
		return s.items(v)
	case kind == reflect.Map:
		return s.members(v)
	case kind == reflect.Struct:
		return s.fields(v)
	default:
		return placeholder(v)
	}
}

func nonFinite(f float64) string {
	return strings.NewReplacer("+", "", "Inf", "Infinity").Replace(fmt.Sprint(f))
}

func (s *snapshot) text(text string) string {
	room := max(s.room, 0)
	if s.room -= len(text); len(text) <= room {
		return text
	}
	return strings.ToValidUTF8(text[:room], "") + cut
}

func (s *snapshot) raw(text []byte) any {
	if len(text) <= s.room {
		s.room -= len(text)
		return json.RawMessage(text)
	}
	var parsed any
	_ = json.Unmarshal(text, &parsed) // it is valid
	return s.of(reflect.ValueOf(parsed))
}

func (s *snapshot) bytes(data []byte) string {
	start := data[:min(len(data), max(s.room, 0)+1)]
	if utf8.Valid(data) { // as text, its fields can be redacted
		return s.text(string(start))
	}
	return s.text(base64.StdEncoding.EncodeToString(start))
}

func (s *snapshot) items(v reflect.Value) []any {
	items := []any{}
	for i := range v.Len() {
		if s.room <= 0 {
			return append(items, cut)
		}
		items = append(items, s.of(v.Index(i)))
	}
	return items
}

func (s *snapshot) members(v reflect.Value) object {
	members := object{}
	for key, member := range v.Seq2() {
		if s.room <= 0 {
			members[cut] = cut
			break
		}
		members[fmt.Sprint(s.of(key))] = s.of(member)
	}
	return members
}

func (s *snapshot) fields(v reflect.Value) object {
	members := object{}
	for i := range v.NumField() {
		field, value := v.Type().Field(i), v.Field(i)
		tag := field.Tag.Get("json")
		name, options, _ := strings.Cut(tag, ",")
		switch {
		case tag == "-", strings.Contains(options, "omit") && value.IsZero():
		case field.Anonymous && name == "" && reflect.Indirect(value).Kind() == reflect.Struct:
			promoted, _ := s.of(value).(object)
			for name, member := range promoted {
				if _, shadowed := members[name]; !shadowed {
					members[name] = member
				}
			}
		case field.IsExported() && name == "":
			members[field.Name] = s.of(value)
		case field.IsExported():
			members[name] = s.of(value)
		}
	}
	return members
}
