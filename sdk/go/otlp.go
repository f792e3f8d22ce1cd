package mcpd

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/sdk/instrumentation"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
)

type object = map[string]any

// What every span has is in structs, which encode much faster than maps.
type (
	otlpSpan struct {
		TraceID      string   `json:"traceId"`
		SpanID       string   `json:"spanId"`
		ParentSpanID string   `json:"parentSpanId,omitempty"`
		Name         string   `json:"name"`
		Kind         int      `json:"kind"`
		Start        int64    `json:"startTimeUnixNano,string"`
		End          int64    `json:"endTimeUnixNano,string"`
		Status       object   `json:"status,omitempty"`
		Attributes   []pair   `json:"attributes"`
		Events       []object `json:"events,omitempty"`
		Links        []object `json:"links,omitempty"`
	}
	pair struct {
		Key   attribute.Key `json:"key"`
		Value any           `json:"value"`
	}
	stringValue struct {
		Text string `json:"stringValue"`
	}
)

// OTLP numbers these the other way round from the Go API.
var statusCodes = map[codes.Code]int{codes.Ok: 1, codes.Error: 2}

// encodeSpan gives OTLP JSON. Unless whole, it has no payload.
func encodeSpan(span sdktrace.ReadOnlySpan, attributes []attribute.KeyValue, whole bool) []byte {
	encoded := otlpSpan{
		TraceID: span.SpanContext().TraceID().String(), SpanID: span.SpanContext().SpanID().String(),
		Name: span.Name(), Kind: int(span.SpanKind()), Start: span.StartTime().UnixNano(), End: span.EndTime().UnixNano(),
		Attributes: pairs(attributes, whole),
	}
	if parent := span.Parent(); parent.HasSpanID() {
		encoded.ParentSpanID = parent.SpanID().String()
	}
	if status := span.Status(); status.Code != codes.Unset {
		encoded.Status = object{"code": statusCodes[status.Code], "message": status.Description}
	}
	for _, event := range span.Events() {
		if whole || event.Name == "exception" {
			at := strconv.FormatInt(event.Time.UnixNano(), 10)
			encoded.Events = append(encoded.Events, object{"name": event.Name, "timeUnixNano": at, "attributes": pairs(event.Attributes, whole)})
		}
	}
	for _, link := range span.Links() {
		to := link.SpanContext
		encoded.Links = append(encoded.Links, object{"traceId": to.TraceID().String(), "spanId": to.SpanID().String(), "attributes": pairs(link.Attributes, whole)})
	}
	return marshal(encoded)
}

// encodeOrigin opens a resource and a scope, up to their list of spans.
func encodeOrigin(resource []attribute.KeyValue, scope instrumentation.Scope, whole bool) string {
	named := object{"name": scope.Name, "version": scope.Version}
	return fmt.Sprintf(`{"resource":{"attributes":%s},"scopeSpans":[{"scope":%s,"spans":[`, marshal(pairs(resource, whole)), marshal(named))
}

func encodeRequest(spans []item) []byte {
	byOrigin := map[string][]item{}
	for _, span := range spans {
		byOrigin[span.origin] = append(byOrigin[span.origin], span)
	}
	var resources [][]byte
	for origin, group := range byOrigin {
		resources = append(resources, append(appendItems([]byte(origin), group), "]}]}"...))
	}
	return fmt.Appendf(nil, `{"resourceSpans":[%s]}`, bytes.Join(resources, []byte(",")))
}

func appendItems(text []byte, items []item) []byte {
	for i, next := range items {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(text, next.json...)
	}
	return text
}

func pairs(attributes []attribute.KeyValue, whole bool) []pair {
	list := make([]pair, 0, len(attributes))
	for _, a := range attributes {
		if whole || isKept(string(a.Key)) {
			list = append(list, pair{a.Key, anyValue(a.Value.AsInterface())})
		}
	}
	return list
}

func anyValue(value any) any {
	switch value := value.(type) {
	case string:
		return stringValue{value}
	case bool:
		return object{"boolValue": value}
	case int64:
		return object{"intValue": strconv.FormatInt(value, 10)}
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return object{"doubleValue": nonFinite(value)}
		}
		return object{"doubleValue": value}
	case []byte:
		return object{"bytesValue": value}
	case []string:
		return arrayValue(value)
	case []bool:
		return arrayValue(value)
	case []int64:
		return arrayValue(value)
	case []float64:
		return arrayValue(value)
	case []attribute.Value:
		return arrayValue(value)
	case []attribute.KeyValue:
		return object{"kvlistValue": object{"values": pairs(value, true)}}
	case attribute.Value:
		return anyValue(value.AsInterface())
	default:
		return object{}
	}
}

func arrayValue[T any](items []T) object {
	values := make([]any, len(items))
	for i, next := range items {
		values[i] = anyValue(next)
	}
	return object{"arrayValue": object{"values": values}}
}

// marshal is for the package's own values, which JSON can always hold.
func marshal(value any) []byte {
	text, _ := json.Marshal(value)
	return text
}
