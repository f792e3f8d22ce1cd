package conventions_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/otlp/conventions"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// attributesOf reads lines of name=text. Every value is a string, as counts often are on the wire.
func attributesOf(lines string) (attributes value.Object) {
	for line := range strings.Lines(lines) {
		if name, text, ok := strings.Cut(strings.TrimSpace(line), "="); ok {
			attributes = append(attributes, value.Member{Key: name, Value: value.String(text)})
		}
	}
	return attributes
}

func jsonOf(v value.Value) string { return string(value.Append(nil, v)) }

// brief writes JSON without its quotes, and a text part as <text>, so that expectations can be read.
// A string that still holds JSON shows by its backslashes.
func brief(v value.Value) string {
	text := jsonOf(v)
	for {
		before, rest, found := strings.Cut(text, `{"type":"text","content":"`)
		if !found {
			return strings.ReplaceAll(text, `"`, "")
		}
		text = before + "<" + strings.Replace(rest, `"}`, ">", 1)
	}
}

// fields names what a test expects of a span. Those that it leaves out are not compared.
type fields map[string]string

func describe(s *signal.Span) fields {
	var kept, events []string
	for _, attribute := range s.Attributes {
		kept = append(kept, attribute.Key)
	}
	for _, event := range s.Events {
		events = append(events, event.Name)
	}
	described := fields{
		"type": string(s.Type), "model": s.Model, "provider": s.Provider, "response": s.ResponseID, "tool": s.Tool,
		"usage": fmt.Sprint(s.Usage), "first token": s.TimeToFirstToken.String(), "lends": fmt.Sprint(s.LendsOutput),
		"input": brief(s.Input), "output": brief(s.Output), "metadata": brief(s.Metadata), "tags": strings.Join(s.Tags, " "),
		"kept": strings.Join(kept, " "), "events": strings.Join(events, " "), "failed": fmt.Sprint(s.Failed),
	}
	if s.Cost != nil {
		described["cost"] = fmt.Sprint(s.Cost.USD())
	}
	if s.Error != nil {
		described["error"] = fmt.Sprint(*s.Error)
	}
	for field := range signal.FieldCount {
		described[field.String()] = s.Correlation[field]
	}
	return described
}

type spanCase struct {
	attributes, scope string
	root              bool
	events            []signal.Event
	status            conventions.Status
	want              fields
}

func (tc spanCase) mapped() *signal.Span {
	span := &signal.Span{}
	span.Origin = &signal.Origin{Scope: attributesOf("name=" + cmp.Or(tc.scope, "test"))}
	span.StartedAt, span.Attributes, span.Events = time.Unix(0, 0), attributesOf(tc.attributes), tc.events
	if !tc.root {
		span.ParentSpanID = "1112131415161718"
	}
	conventions.NewMapper().Span(span, tc.status)
	return span
}

func checkSpans(t *testing.T, cases map[string]spanCase) {
	t.Helper()
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			got := describe(tc.mapped())
			for field, want := range tc.want {
				if got[field] != want {
					t.Errorf("%s:\n got %s\nwant %s", field, got[field], want)
				}
			}
		})
	}
}

func event(name, attributes string) signal.Event {
	return signal.Event{Name: name, Attributes: attributesOf(attributes)}
}
