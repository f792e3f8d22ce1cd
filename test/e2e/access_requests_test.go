package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/spec"
)

// This file builds a valid request for any operation from the API spec alone.

func accessOperations(t *testing.T) []spec.Operation {
	t.Helper()
	operations, err := spec.Operations()
	must(t, err)
	return operations
}

// sampledOperations are those that succeed on an accessSample. The others need ids that the daemon gives out, and have tests of their own.
func sampledOperations(t *testing.T) []spec.Operation {
	t.Helper()
	return slices.DeleteFunc(accessOperations(t), func(op spec.Operation) bool { return isOfRuns(op) || isOfQuality(op) })
}

// accessSample is a trace of one user, with a signal of each kind, that requests are aimed at.
type accessSample int

func (n accessSample) trace() string { return traceID(int(n)) }
func (n accessSample) user() string  { return fmt.Sprintf("team/person-%d@example.com", n) }

func (n accessSample) batch() object {
	record := func(fields object) []object {
		maps.Copy(fields, object{"id": fmt.Sprint("record-", n), "trace_id": n.trace(), "timestamp": "2026-03-01T10:00:00Z"})
		return []object{fields}
	}
	return object{
		"spans":        []object{span(int(n), 1, object{"user_id": n.user(), "session_id": "chat", "input": "sample question"})},
		"logs":         record(object{"level": "info", "message": "sample"}),
		"metrics":      record(object{"name": "sample", "kind": "gauge", "value": 1}),
		"scores":       record(object{"name": "sample", "value": 1}),
		"feedback":     record(object{"name": "sample", "value": 1}),
		"aspect_notes": record(object{"aspect": "goal", "text": "sample"}),
	}
}

// otlp is OTLP JSON for all three services, each of which passes over the others' part.
func (n accessSample) otlp() string {
	return fmt.Sprintf(`{
		"resourceSpans": [{"scopeSpans": [{"spans": [{"traceId": %q, "spanId": %q, "name": "sent", "startTimeUnixNano": "1772359200000000000", "endTimeUnixNano": "1772359201000000000"}]}]}],
		"resourceLogs": [{"scopeLogs": [{"logRecords": [{"timeUnixNano": "1772359200000000000", "body": {"stringValue": "sent"}}]}]}],
		"resourceMetrics": [{"scopeMetrics": [{"metrics": [{"name": "sent", "gauge": {"dataPoints": [{"timeUnixNano": "1772359200000000000", "asInt": "1"}]}}]}]}]
	}`, n.trace(), spanID(2))
}

func (n accessSample) parameter(p spec.Parameter) string {
	if len(p.Schema.Enum) > 0 {
		return p.Schema.Enum[0]
	}
	return cmp.Or(
		map[string]string{"trace_id": n.trace(), "span_id": spanID(1), "user_id": n.user()}[p.Name],
		map[string]string{"date-time": "2026-03-01T10:00:00Z", "step": "1h"}[p.Schema.Format],
		map[string]string{"boolean": "true", "integer": "1", "number": "1"}[p.Schema.Type],
		"sample")
}

// address gives the required parameters, and those of given that the operation takes. An empty one gets a sample value.
func (n accessSample) address(op spec.Operation, given map[string]string) string {
	path, query := op.Path, url.Values{}
	for _, p := range op.Parameters {
		text, wanted := given[p.Name]
		if text = cmp.Or(text, n.parameter(p)); p.In == "path" {
			path = strings.Replace(path, "{"+p.Name+"}", url.PathEscape(text), 1)
		} else if wanted || p.Required {
			query.Set(p.Name, text)
		}
	}
	return path + "?" + query.Encode()
}

type accessSchema struct {
	Ref        string `json:"$ref"`
	AllOf      []accessSchema
	Properties object
}

func (s accessSchema) properties(named map[string]accessSchema) []string {
	if name, ok := strings.CutPrefix(s.Ref, "#/components/schemas/"); ok {
		return named[name].properties(named)
	}
	names := slices.Collect(maps.Keys(s.Properties))
	for _, part := range s.AllOf {
		names = append(names, part.properties(named)...)
	}
	return names
}

// body fills in the everyday fields of what the operation takes or creates. It is nil if the operation takes none.
func (n accessSample) body(t *testing.T, op spec.Operation) (body any, mediaType string) {
	t.Helper()
	if op.Method == "GET" {
		return nil, "application/json"
	}
	if op.Protocol == "otlp" {
		return n.otlp(), "application/json"
	}
	type message struct {
		Content map[string]struct{ Schema accessSchema }
	}
	var document struct {
		Paths map[string]map[string]struct {
			RequestBody message
			Responses   map[string]message
		}
		Components struct{ Schemas map[string]accessSchema }
	}
	must(t, json.Unmarshal(spec.JSON, &document))
	declared := document.Paths[op.Path][strings.ToLower(op.Method)]
	if len(declared.RequestBody.Content) == 0 {
		return nil, "application/json"
	}
	mediaType = slices.Min(slices.Collect(maps.Keys(declared.RequestBody.Content)))
	shape := accessSchema{AllOf: []accessSchema{declared.RequestBody.Content[mediaType].Schema, declared.Responses["201"].Content[mediaType].Schema}}
	names := shape.properties(document.Components.Schemas)
	fields := object{"name": "sample", "value": 1, "aspect": "goal", "text": "sample", "trace_id": n.trace(), "spans": []object{span(int(n), 2, nil)}}
	maps.DeleteFunc(fields, func(name string, _ any) bool { return !slices.Contains(names, name) })
	return fields, mediaType
}
