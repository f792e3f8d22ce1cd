package value

import (
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// Append appends v as compact JSON. An absent value is written as null.
func Append(dst []byte, v Value) []byte { return AppendWith(dst, v, AppendString) }

// AppendWith is Append with the caller's way of writing each String. Keys are written as usual.
func AppendWith(dst []byte, v Value, appendString func(dst []byte, text string) []byte) []byte {
	switch v := v.(type) {
	case Bool:
		return strconv.AppendBool(dst, bool(v))
	case Number:
		return append(dst, v...)
	case String:
		return appendString(dst, string(v))
	case Array:
		dst = append(dst, '[')
		for i, item := range v {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = AppendWith(dst, item, appendString)
		}
		return append(dst, ']')
	case Object:
		dst = append(dst, '{')
		for i, member := range v {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = append(AppendString(dst, member.Key), ':')
			dst = AppendWith(dst, member.Value, appendString)
		}
		return append(dst, '}')
	}
	return append(dst, "null"...)
}

// AppendString appends text as a JSON string.
func AppendString(dst []byte, text string) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // its only error tells that invalid UTF-8 became U+FFFD
	return dst
}
