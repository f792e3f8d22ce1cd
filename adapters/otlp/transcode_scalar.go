package otlp

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

var wantedOf = map[fieldType]string{
	traceIDType: "32 hex digits", spanIDType: "16 hex digits", boolType: "true or false",
	varintType: "a whole number", zigzagType: "a whole number", fixedType: "a whole number",
	timeType: "nanoseconds since 1970", doubleType: "a number",
}

func (t *transcoder) scalar(f *fieldSchema) error {
	raw, err := t.json.ReadValue()
	if err == nil && !t.appendScalar(f, raw) {
		return t.mustBe(wantedOf[f.is])
	}
	return err
}

// anyScalar writes an attribute's value. One that is not of its declared type is kept as what it is.
func (t *transcoder) anyScalar(f *fieldSchema) error {
	raw, err := t.json.ReadValue()
	if err == nil && !t.appendScalar(f, raw) {
		t.appendUntyped(raw)
	}
	return err
}

// bareValue writes an attribute's value that came with no type around it.
func (t *transcoder) bareValue() error {
	raw, err := t.json.ReadValue()
	if err == nil {
		t.appendUntyped(raw)
	}
	return err
}

func (t *transcoder) appendUntyped(raw jsontext.Value) {
	number := anyString
	switch kind := raw.Kind(); {
	case kind == 't', kind == 'f':
		number = anyBool
	case kind == '0' && bytes.ContainsAny(raw, ".eE"):
		number = anyDouble
	case kind == '0':
		number = anyInt
	}
	if !t.appendScalar(anyValueSchema.byNumber(number), raw) {
		t.appendScalar(anyValueSchema.byNumber(anyString), raw) // as text, a number too large keeps every digit
	}
}

// appendScalar writes raw as the field f, and reports whether it could.
func (t *transcoder) appendScalar(f *fieldSchema, raw jsontext.Value) bool {
	text, wire := t.text(raw), f.is.wire()
	tagged := protowire.AppendTag(t.protobuf, f.number, wire)
	if wire == protowire.BytesType {
		content, ok := parseBytes(f.is, text)
		if ok {
			t.protobuf = protowire.AppendBytes(tagged, content)
		}
		return ok
	}
	bits, ok := parseBits(f.is, string(text))
	switch {
	case ok && wire == protowire.VarintType:
		t.protobuf = protowire.AppendVarint(tagged, bits)
	case ok:
		t.protobuf = protowire.AppendFixed64(tagged, bits)
	}
	return ok
}

func parseBytes(is fieldType, text []byte) ([]byte, bool) {
	switch is {
	case traceIDType:
		return parseID(text, 16)
	case spanIDType:
		return parseID(text, 8)
	case bytesType:
		return parseBase64(text)
	default:
		return text, true
	}
}

// parseID reads hex, as OTLP asks, a UUID, or base64, as plain protobuf JSON has it.
func parseID(text []byte, size int) ([]byte, bool) {
	digits := bytes.ReplaceAll(text, []byte("-"), nil)
	if len(bytes.TrimLeft(digits, "0")) == 0 {
		return nil, true
	}
	id, err := hex.AppendDecode(nil, digits)
	if err != nil || len(id) != size {
		if decoded, ok := parseBase64(text); ok && len(decoded) == size {
			return decoded, true
		}
	}
	return id, err == nil
}

func parseBase64(text []byte) ([]byte, bool) {
	encoding := base64.RawStdEncoding
	if bytes.ContainsAny(text, "-_") {
		encoding = base64.RawURLEncoding
	}
	decoded, err := encoding.AppendDecode(nil, bytes.TrimRight(text, "="))
	return decoded, err == nil
}

func parseBits(is fieldType, text string) (uint64, bool) {
	switch is {
	case boolType:
		truth, err := strconv.ParseBool(text)
		return protowire.EncodeBool(truth), err == nil
	case enumType, severityType:
		return parseEnum(is, text), true
	case doubleType:
		if text == "null" { // in a list, JavaScript's way to write Infinity
			return math.Float64bits(math.Inf(1)), true
		}
		number, ok := value.AsFloat(value.String(text))
		return math.Float64bits(number), ok
	case zigzagType:
		number, ok := parseInt(text)
		return protowire.EncodeZigZag(number), ok
	case timeType:
		return parseTime(text)
	default:
		number, ok := parseInt(text)
		return uint64(number), ok
	}
}

func parseInt(text string) (int64, bool) {
	if number, err := strconv.ParseInt(text, 10, 64); err == nil {
		return number, true
	}
	if !strings.HasPrefix(text, "{") {
		return value.AsInt(value.String(text))
	}
	// Some JavaScript exporters write a 64-bit number as its two halves.
	budget := value.Budget(4)
	halves, _ := value.ParseWithin(text, &budget)
	low, hasLow := value.AsInt(value.At(halves, "low"))
	high, hasHigh := value.AsInt(value.At(halves, "high"))
	return high<<32 | int64(uint32(low)), hasLow && hasHigh
}

func parseTime(text string) (uint64, bool) {
	if nanos, ok := parseInt(text); ok || text == "" {
		return uint64(nanos), true
	}
	moment, err := time.Parse(time.RFC3339Nano, text)
	return uint64(moment.UnixNano()), err == nil
}

var enumValues = map[string]uint64{"ok": statusOK, "error": statusError, "delta": deltaTemporality, "cumulative": cumulativeTemporality}

// parseEnum reads a number or a name, with or without its prefix. An unknown name is 0, which means unspecified.
func parseEnum(is fieldType, text string) uint64 {
	if number, err := strconv.ParseUint(text, 10, 32); err == nil {
		return number
	}
	name := strings.ToLower(text[strings.LastIndexByte(text, '_')+1:])
	if is != severityType {
		return enumValues[name]
	}
	level := slices.Index(signal.Levels, strings.TrimRight(name, "234"))
	return uint64(max(level*severitiesPerLevel+1, 0))
}
