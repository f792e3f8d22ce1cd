package otlp_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/otlp"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

func TestJSONAsSendersWriteIt(t *testing.T) {
	const ids = `"traceId":"` + traceID + `","spanId":"` + spanID + `"`
	const start, failed = `"startTimeUnixNano":"1700000000000000000"`, `"status":{"code":2}`
	span := func(members ...string) string {
		return string(jsonRequest(otlp.Traces, "{"+strings.Join(members, ",")+"}"))
	}
	for name, body := range map[string]string{
		"as specified":      span(ids, start, failed),
		"base64 ids":        span(`"traceId":"AQIDBAUGBwgJCgsMDQ4PEA==","spanId":"ERITFBUWFxg"`, start, failed),
		"a UUID":            span(`"traceId":"01020304-0506-0708-090A-0B0C0D0E0F10","spanId":"`+spanID+`"`, start, failed),
		"enums by name":     span(ids, start, `"kind":"SPAN_KIND_CLIENT","status":{"code":"STATUS_CODE_ERROR"}`),
		"an unquoted time":  span(ids, `"startTimeUnixNano":1700000000000000000`, failed),
		"a float time":      span(ids, `"startTimeUnixNano":1.7e18`, failed),
		"a time in halves":  span(ids, `"startTimeUnixNano":{"low":908722176,"high":395812094,"unsigned":true}`, failed),
		"an RFC 3339 time":  span(ids, `"startTimeUnixNano":"2023-11-14T22:13:20Z"`, failed),
		"nulls and unknown": span(ids, start, failed, `"parentSpanId":null,"name":null,"events":null,"endTimeUnixNano":"0","new":{"a":[1]}`),
		"a byte order mark": "\uFEFF" + span(ids, start, failed),
		"snake case": `{"resource_spans":[{"scope_spans":[{"spans":[{"trace_id":"` + traceID + `","span_id":"` + spanID +
			`","start_time_unix_nano":"1700000000000000000",` + failed + `}]}]}]}`,
		"library names": strings.Replace(span(ids, start, failed), `"scopeSpans":[{`, `"instrumentationLibrarySpans":[{"instrumentationLibrary":{},`, 1),
	} {
		t.Run(name, func(t *testing.T) {
			same(t, "span", only[*signal.Span](t, decode(t, otlp.Traces, otlp.JSON, []byte(body))), &signal.Span{
				Common:  signal.Common{TraceID: traceID, SpanID: spanID, Origin: &signal.Origin{}},
				Outline: signal.Outline{Name: "unnamed", Type: signal.Generic, StartedAt: time.Unix(1700000000, 0), Failed: true},
			})
		})
	}
}

func TestAttributeValues(t *testing.T) {
	for given, want := range map[string]string{
		`{"intValue":"9223372036854775807"}`: `9223372036854775807`,
		`{"intValue":-9007199254740993}`:     `-9007199254740993`,
		`{"intValue":18446744073709551615}`:  `"18446744073709551615"`,
		`{"intValue":1.5}`:                   `1.5`,
		`{"intValue":"many"}`:                `"many"`,
		`{"doubleValue":"0.25"}`:             `0.25`,
		`{"doubleValue":"NaN"}`:              `"NaN"`,
		`{"doubleValue":"-Infinity"}`:        `"-Infinity"`,
		`{"doubleValue":null}`:               `null`,
		`{"boolValue":"true"}`:               `true`,
		`{"stringValue":"cut \ud83d"}`:       "\"cut \uFFFD\"",
		`{"stringValue":7}`:                  `"7"`,
		`{"string_value":""}`:                `""`,
		`{"bytesValue":"AQI"}`:               `"AQI="`,
		`{"bytesValue":"eyJhIjoxfQ=="}`:      `"{\"a\":1}"`,
		`{"bytesValue":"ASI6"}`:              `"ASI6"`,
		`{}`:                                 `null`,
		`null`:                               `null`,
		`"bare"`:                             `"bare"`,

		`{"arrayValue":{"values":[{"intValue":1},null,true]}}`:                 `[1,null,true]`,
		`{"kvlistValue":{"values":[{"value":{"boolValue":false},"key":"k"}]}}`: `{"k":false}`,
	} {
		body := jsonRequest(otlp.Traces, `{"attributes":[{"key":"a","value":`+given+`}]}`)
		same(t, given, jsonOf(only[*signal.Span](t, decode(t, otlp.Traces, otlp.JSON, body)).Attributes), `{"a":`+want+`}`)
	}
}

func TestResourceScopeEventsAndLinks(t *testing.T) {
	signals := decode(t, otlp.Traces, otlp.JSON, []byte(`{"resourceSpans":[{"scopeSpans":[{"spans":[
		{"events":[{"name":"retry","timeUnixNano":"5"}],"links":[{"traceId":"`+traceID+`","spanId":"`+spanID+`"}]},
		{"attributes":[{"key":"user.id","value":"bo"}]}],"scope":{"name":"lib","version":"1"}}],
		"resource":{"attributes":[{"key":"mcpd.project","value":"shop"},{"key":"service.name","value":"api"},{"key":"user.id","value":"al"}]}}]}`))
	first, second := only[*signal.Span](t, signals[:1]), only[*signal.Span](t, signals[1:])
	same(t, "project", first.Project, "shop")
	same(t, "inherited", first.Correlation, signal.Correlation{signal.ServiceName: "api", signal.UserID: "al"})
	same(t, "overridden", second.Correlation, signal.Correlation{signal.ServiceName: "api", signal.UserID: "bo"})
	same(t, "one origin", first.Origin == second.Origin, true)
	same(t, "scope", jsonOf(first.Origin.Scope), `{"name":"lib","version":"1"}`)
	same(t, "events", first.Events, []signal.Event{{Name: "retry", Timestamp: time.Unix(0, 5)}})
	same(t, "links", first.Links, []signal.Link{{TraceID: traceID, SpanID: spanID}})
}

func TestUnreadableSignalCostsNoOther(t *testing.T) {
	const gauge = `{"name":"g","gauge":{"dataPoints":[{"asInt":1}]}}`
	good := nest([]byte("name"), 2, 5)
	for name, tc := range map[string]struct {
		service  otlp.Service
		encoding otlp.Encoding
		body     []byte
		reason   string
	}{
		"an id": {otlp.Traces, otlp.JSON, jsonRequest(otlp.Traces, `{}`, `{"traceId":"private!","events":[{}]}`, `{}`),
			"resourceSpans[0].scopeSpans[0].spans[1].traceId must be 32 hex digits"},
		"deep inside": {otlp.Traces, otlp.JSON, jsonRequest(otlp.Traces, `{}`, `{"events":[{"attributes":{"private":[1]}}]}`, `{}`),
			"resourceSpans[0].scopeSpans[0].spans[1].events[0].attributes must be a list"},
		"no object": {otlp.Logs, otlp.JSON, jsonRequest(otlp.Logs, `{}`, `["private"]`, `{}`),
			"resourceLogs[0].scopeLogs[0].logRecords[1] must be an object"},
		"a point": {otlp.Metrics, otlp.JSON, jsonRequest(otlp.Metrics, `{"gauge":{"dataPoints":[{},{"asInt":"private"},{}]}}`),
			"resourceMetrics[0].scopeMetrics[0].metrics[0].gauge.dataPoints[1].asInt must be a whole number"},
		"a metric": {otlp.Metrics, otlp.JSON, jsonRequest(otlp.Metrics, gauge, `{"sum":{"dataPoints":[1,2],"isMonotonic":7}}`, gauge),
			"resourceMetrics[0].scopeMetrics[0].metrics[1].sum.isMonotonic must be true or false"},
		"protobuf": {otlp.Traces, otlp.Protobuf, nest(slices.Concat(good, nest([]byte{0x2a, 0x7f}, 2), good), 1, 2),
			"invalid OTLP protobuf at byte 14"},
	} {
		t.Run(name, func(t *testing.T) {
			var reasons []string
			for _, s := range decode(t, tc.service, tc.encoding, tc.body) {
				reasons = append(reasons, "")
				if unreadable, ok := s.(*signal.Unreadable); ok {
					reasons[len(reasons)-1] = unreadable.Reason
				}
			}
			same(t, "reasons", reasons, []string{"", tc.reason, ""})
		})
	}
}

func TestInvalidRequestGivesThePlace(t *testing.T) {
	for body, want := range map[string]string{
		``:                              "the JSON is cut off at byte 0",
		`{"resourceSpans":[{"private`:   "the JSON is cut off at byte 27",
		`{"resourceSpans":[private]}`:   "invalid JSON at byte 18",
		`{} {}`:                         "invalid JSON at byte 4",
		`["private"]`:                   "the request must be an object",
		`{"resourceSpans":"private"}`:   "resourceSpans must be a list",
		`{"resourceSpans":[{},"hide"]}`: "resourceSpans[1] must be an object",
	} {
		_, err := otlp.Decode(otlp.Traces, otlp.JSON, []byte(body))
		same(t, body, fault.From(err), &fault.Error{Code: fault.Invalid, Message: want})
	}
	_, err := otlp.Decode(otlp.Traces, otlp.Protobuf, []byte("\x0a\x00\x0a\x7fprivate"))
	same(t, "protobuf", fault.From(err), &fault.Error{Code: fault.Invalid, Message: "invalid OTLP protobuf at byte 2"})
}

func TestLimits(t *testing.T) {
	repeat := func(item string, n int) string { return strings.Repeat(item+",", n-1) + item }
	spans := func(n int) []byte { return bytes.Repeat(nest(nil, 2), n) }
	bulkyResource := nest(make([]byte, 1<<20), 1, 1, 1)
	for name, tc := range map[string]struct {
		service  otlp.Service
		encoding otlp.Encoding
		body     []byte
		tooLarge bool
	}{
		"signals at the limit": {otlp.Traces, otlp.Protobuf, nest(spans(signal.MaxSignals), 1, 2), false},
		"signals":              {otlp.Traces, otlp.Protobuf, nest(spans(signal.MaxSignals+1), 1, 2), true},
		"signals in JSON":      {otlp.Logs, otlp.JSON, jsonRequest(otlp.Logs, repeat("{}", signal.MaxSignals+1)), true},
		"broken metrics":       {otlp.Metrics, otlp.Protobuf, nest(bytes.Repeat(nest([]byte{0xff}, 2), signal.MaxSignals+1), 1, 2), true},
		"values":               {otlp.Traces, otlp.Protobuf, nest(bytes.Repeat(nest(nil, 9), signal.MaxValues), 1, 2, 2), true},
		"values in JSON":       {otlp.Logs, otlp.JSON, jsonRequest(otlp.Logs, `{"body":{"arrayValue":{"values":[`+repeat("1", signal.MaxValues)+`]}}}`), true},
		"packed buckets":       {otlp.Metrics, otlp.Protobuf, nest(make([]byte, signal.MaxValues), 1, 2, 2, 10, 1, 8, 2), true},
		"a shared resource":    {otlp.Traces, otlp.Protobuf, nest(slices.Concat(bulkyResource, nest(spans(500), 2)), 1), false},
		"shared too often":     {otlp.Traces, otlp.Protobuf, nest(slices.Concat(bulkyResource, nest(spans(513), 2)), 1), true},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := otlp.Decode(tc.service, tc.encoding, tc.body); fault.Is(err, fault.TooLarge) != tc.tooLarge || err != nil && !tc.tooLarge {
				t.Errorf("error %v; want too large: %v", err, tc.tooLarge)
			}
		})
	}
}

func TestDeepValueIsCut(t *testing.T) {
	const depth = 2000
	var nested []byte
	for range depth {
		nested = nest(nested, 6, 1, 2)
	}
	text := strings.Repeat(`{"kvlistValue":{"values":[{"value":`, depth) + "{}" + strings.Repeat(`}]}}`, depth)
	fromProtobuf := only[*signal.Log](t, decode(t, otlp.Logs, otlp.Protobuf, nest(nested, 1, 2, 2, 5)))
	fromJSON := only[*signal.Log](t, decode(t, otlp.Logs, otlp.JSON, jsonRequest(otlp.Logs, `{"body":`+text+`}`)))
	same(t, "leaves", slices.Collect(value.Leaves(fromProtobuf.Fields)), []string{"[too deeply nested]"})
	same(t, "from JSON", jsonOf(fromJSON.Fields), jsonOf(fromProtobuf.Fields))
}

func TestSignalsDoNotAliasTheBody(t *testing.T) {
	body := agentTraffic(2)
	got, want := decode(t, otlp.Traces, otlp.Protobuf, body), decode(t, otlp.Traces, otlp.Protobuf, bytes.Clone(body))
	clear(body)
	same(t, "signals", got, want)
}

func TestLogRecords(t *testing.T) {
	body := jsonRequest(otlp.Logs,
		`{"timeUnixNano":"1","observedTimeUnixNano":"2","severityNumber":24,"severityText":"info"}`,
		`{"observedTimeUnixNano":"2","severityNumber":"SEVERITY_NUMBER_WARN3"}`,
		`{"timeUnixNano":"3","severityText":"CRITICAL"}`,
		`{"timeUnixNano":"4","severityNumber":99,"severityText":"loud"}`)
	signals := decode(t, otlp.Logs, otlp.JSON, body)
	same(t, "a retry", decode(t, otlp.Logs, otlp.JSON, body), signals)
	digest := only[*signal.Log](t, signals[:1]).ID[:24]
	for i, level := range []string{"fatal", "warn", "fatal", "info"} {
		log := only[*signal.Log](t, signals[i:i+1])
		same(t, "level", log.Level, level)
		same(t, "time", log.Timestamp, time.Unix(0, int64(i+1)))
		same(t, "id", log.ID, fmt.Sprintf("%s%08x", digest, i))
	}
	if other := only[*signal.Log](t, decode(t, otlp.Logs, otlp.JSON, jsonRequest(otlp.Logs, `{}`))); other.ID[:24] == digest {
		t.Error("another request has the same ids")
	}
}

func TestABodyForAnotherRouteIsRefused(t *testing.T) {
	for body, route := range map[string]string{
		string(jsonRequest(otlp.Logs, `{}`)): "/v1/logs", `{"resource_metrics":[]}`: "/v1/metrics", `{"spans":[{}]}`: "/v1/ingest",
	} {
		if _, err := otlp.Decode(otlp.Traces, otlp.JSON, []byte(body)); !fault.Is(err, fault.Invalid) || !strings.HasSuffix(err.Error(), route) {
			t.Errorf("%s: error %v, want one that names %s", body, err, route)
		}
	}
	for _, body := range []string{`{"new":[1]}`, `{"resourceLogs":[],"resourceSpans":[{}]}`} {
		same(t, body, len(decode(t, otlp.Traces, otlp.JSON, []byte(body))), 0)
	}
}
