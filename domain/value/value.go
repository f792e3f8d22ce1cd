// Package value is the JSON tree that payloads travel in. Unlike maps and
// floats, it keeps the order of keys and every digit of a number.
package value

import (
	"iter"
	"math"
	"strconv"
	"strings"
)

// Value is a Null, Bool, Number, String, Array or Object; nil means absent.
// Subtrees are shared freely, so a value is never changed once it is built.
type Value interface{ isValue() }

type (
	// Null is JSON's null.
	Null struct{}
	// Bool is true or false.
	Bool bool
	// Number is a JSON number as it was written.
	Number string
	// String is text, with no JSON escapes left in it.
	String string
	// Array is a list of values.
	Array []Value
	// Object is a list of members, in the sender's order.
	Object []Member
)

// Member is one key of an Object with its value.
type Member struct {
	Key   string
	Value Value
}

func (Null) isValue()   {}
func (Bool) isValue()   {}
func (Number) isValue() {}
func (String) isValue() {}
func (Array) isValue()  {}
func (Object) isValue() {}

// Int returns n as a Number.
func Int(n int64) Number { return Number(strconv.FormatInt(n, 10)) }

// Float returns f as a Number, or as "NaN", "Infinity" or "-Infinity", which JSON has no numbers for.
func Float(f float64) Value {
	switch {
	case math.IsNaN(f):
		return String("NaN")
	case math.IsInf(f, 1):
		return String("Infinity")
	case math.IsInf(f, -1):
		return String("-Infinity")
	case f != 0 && (math.Abs(f) < 1e-6 || math.Abs(f) >= 1e21):
		return Number(strconv.FormatFloat(f, 'e', -1, 64))
	}
	return Number(strconv.FormatFloat(f, 'f', -1, 64))
}

// Get returns the value of the first member named key, or nil.
func (o Object) Get(key string) Value {
	for i := range o {
		if o[i].Key == key {
			return o[i].Value
		}
	}
	return nil
}

// With appends a member, unless v is absent or an empty String, Array or Object.
func (o Object) With(key string, v Value) Object {
	switch v := v.(type) {
	case nil:
		return o
	case String:
		if v == "" {
			return o
		}
	case Array:
		if len(v) == 0 {
			return o
		}
	case Object:
		if len(v) == 0 {
			return o
		}
	}
	return append(o, Member{key, v})
}

// At follows a path of keys through nested objects. It returns nil where the path ends early.
func At(v Value, path ...string) Value {
	for _, key := range path {
		object, _ := v.(Object)
		v = object.Get(key)
	}
	return v
}

// Text returns the text of a String, Number or Bool, and "" for anything else.
func Text(v Value) string {
	switch v := v.(type) {
	case String:
		return string(v)
	case Number:
		return string(v)
	case Bool:
		return strconv.FormatBool(bool(v))
	}
	return ""
}

// AsFloat reads a number, also one sent as a string. It accepts NaN and the infinities.
func AsFloat(v Value) (float64, bool) {
	text := strings.TrimSpace(Text(v))
	if text == "" {
		return 0, false
	}
	f, err := strconv.ParseFloat(text, 64)
	return f, err == nil
}

// AsInt reads a whole number, also one sent as a string or written like 12.0.
func AsInt(v Value) (int64, bool) {
	text := strings.TrimSpace(Text(v))
	if text == "" {
		return 0, false
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n, true
	}
	if f, ok := AsFloat(v); ok && f == math.Trunc(f) && math.Abs(f) < math.MaxInt64 {
		return int64(f), true
	}
	return 0, false
}

// Leaves yields the text of each String and Number in v, in order.
func Leaves(v Value) iter.Seq[string] {
	return func(yield func(string) bool) { walkLeaves(v, yield) }
}

func walkLeaves(v Value, yield func(string) bool) bool {
	switch v := v.(type) {
	case String:
		return yield(string(v))
	case Number:
		return yield(string(v))
	case Array:
		for _, item := range v {
			if !walkLeaves(item, yield) {
				return false
			}
		}
	case Object:
		for _, member := range v {
			if !walkLeaves(member.Value, yield) {
				return false
			}
		}
	}
	return true
}
