package forward

import (
	"encoding/hex"
	"strconv"
	"strings"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// mostOrderedMembers bounds the cost of keeping an object's order: pdata searches a map at each insert.
const mostOrderedMembers = 1024

// putObject fills an empty map. Of a repeated key, which OTLP forbids, the last value stays.
func putObject(into pcommon.Map, object value.Object) {
	if len(object) <= mostOrderedMembers {
		into.EnsureCapacity(len(object))
		for _, member := range object {
			putValue(into.PutEmpty(member.Key), member.Value)
		}
		return
	}
	keys, values := make(map[string]any, len(object)), make(map[string]value.Value, len(object))
	for _, member := range object {
		keys[member.Key], values[member.Key] = nil, member.Value
	}
	_ = into.FromRaw(keys) // fails only for a value of an unknown type
	for key, slot := range into.All() {
		putValue(slot, values[key])
	}
}

func putValue(into pcommon.Value, v value.Value) {
	switch v := v.(type) {
	case value.String:
		into.SetStr(string(v))
	case value.Bool:
		into.SetBool(bool(v))
	case value.Number:
		putNumber(into, string(v))
	case value.Object:
		putObject(into.SetEmptyMap(), v)
	case value.Array:
		items := into.SetEmptySlice()
		items.EnsureCapacity(len(v))
		for _, item := range v {
			putValue(items.AppendEmpty(), item)
		}
	}
}

// putNumber writes as text what fits in no 64 bits, such as a long id, rather than round it.
func putNumber(into pcommon.Value, number string) {
	if whole, err := strconv.ParseInt(number, 10, 64); err == nil {
		into.SetInt(whole)
	} else if fraction, err := strconv.ParseFloat(number, 64); err == nil && strings.ContainsAny(number, ".eE") {
		into.SetDouble(fraction)
	} else {
		into.SetStr(number)
	}
}

// asDocument writes a payload as JSON in a string, which every backend can show. Text that no reader would take for JSON stays bare.
func asDocument(v value.Value) value.Value {
	if v == nil {
		return nil
	}
	if text, ok := v.(value.String); ok && text != "" {
		if _, err := value.Parse(text); err != nil {
			return text
		}
	}
	return value.String(value.Append(nil, v))
}

func timestamp(t time.Time) pcommon.Timestamp {
	if t.IsZero() {
		return 0
	}
	return pcommon.NewTimestampFromTime(t)
}

// traceID gives zeros for no id, and for a link's id that is not one.
func traceID(text string) (id pcommon.TraceID) {
	digits, _ := signal.TraceID(text)
	_, _ = hex.Decode(id[:], []byte(digits))
	return id
}

func spanID(text string) (id pcommon.SpanID) {
	digits, _ := signal.SpanID(text)
	_, _ = hex.Decode(id[:], []byte(digits))
	return id
}
