package forward

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"

	"github.com/mcpd/mcpd/adapters/otlp"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

func objectOf(text string) value.Object { return must(value.Parse(text)).(value.Object) }

// secondHand is a stored signal as a second mcpd stores it.
func secondHand(s signal.Signal) signal.Signal {
	i := map[signal.Kind]otlp.Service{signal.KindLog: otlp.Logs, signal.KindMetric: otlp.Metrics}[s.Kind()]
	body := must(services[i].encode([]entry{{Signal: s, project: shop}}).MarshalProto())
	read := must(otlp.Decode(i, otlp.Protobuf, body))[0]
	stored(read)
	return read
}

func everyField() (c signal.Correlation) {
	for field := range signal.FieldCount {
		c[field] = "the-" + field.String()
	}
	return c
}

var question, reply = value.Array{signal.Message("user", signal.TextPart("Where is it?"))}, value.Array{signal.Message("assistant", signal.TextPart("Here."))}

func generation(s *signal.Span) {
	s.Type, s.Input, s.Output, s.Model, s.Provider, s.ResponseID = signal.ModelGeneration, question, reply, "m-1", "Google", "r1"
	s.Usage, s.Cost = signal.Usage{Input: 100, Output: 50, CachedInput: 60, CacheWrite: 10, Reasoning: 20}, new(signal.Money(1234567))
	s.TimeToFirstToken, s.Correlation = 1001*time.Microsecond, everyField()
}

func TestASecondDaemonReadsTheSameSignal(t *testing.T) {
	span := func(changes ...func(*signal.Span)) signal.Signal {
		s := spanOf(1)
		for _, change := range changes {
			change(s)
		}
		return s
	}
	header := signal.Header{Common: signal.Common{TraceID: traceNumbered(1), SpanID: strings.Repeat("b", 16), Correlation: everyField()}}
	for name, s := range map[string]signal.Signal{
		"a bare span":  span(),
		"a generation": span(generation),
		"a sender that counts the cache apart": span(generation, func(s *signal.Span) {
			s.Origin = &signal.Origin{Scope: objectOf(`{"name": "@traceloop/instrumentation-anthropic"}`)}
		}),
		"attributes with the conventions' names": span(generation, func(s *signal.Span) {
			s.Attributes = objectOf(`{"gen_ai.input.messages": "cut o", "gen_ai.request.model": "m", "gen_ai.usage.input_tokens": 30, "session.id": "another"}`)
		}),
		"a wrapper with usage": span(generation, func(s *signal.Span) { s.Type, s.LendsOutput = signal.AgentRun, true }),
		"text that looks like JSON": span(func(s *signal.Span) {
			s.Type, s.Input, s.Output = signal.ToolCall, value.String(`{"a": 1}`), value.String("42")
		}),
		"empty payloads": span(func(s *signal.Span) { s.Input, s.Output = value.String(""), value.Array{} }),
		"a failure": span(func(s *signal.Span) {
			s.Error = &signal.Error{Type: "Timeout", Message: "too slow", Stack: "at line 1"}
		}),
		"a failure with no words": span(func(s *signal.Span) { s.Failed = true }),
		"a handled exception": span(func(s *signal.Span) {
			s.Events = []signal.Event{{Name: "exception", Timestamp: noon, Attributes: objectOf(`{"exception.type": "Busy"}`)}, {Name: "untimed"}}
		}),
		"labels and links": span(func(s *signal.Span) {
			s.ParentSpanID, s.Tags = strings.Repeat("c", 16), []string{"a, b", "c"}
			s.Metadata = objectOf(`{"id": 123456789012345678901234567890, "email": "someone@example.com", "api_key": "k", "user_id": "customer-17"}`)
			s.Correlation[signal.UserID] = "customer-17"
			s.Attributes = objectOf(`{"z": [1, 2.5, null, {"b": true}], "a": "é"}`)
			s.Links = []signal.Link{{TraceID: traceNumbered(2), SpanID: strings.Repeat("d", 16), Attributes: objectOf(`{"why": "retry"}`)}}
		}),
		"a log":                    &signal.Log{Header: header, Level: "warn", Message: "slow", Fields: objectOf(`{"ms": 900, "request_id": "the-request_id"}`)},
		"a log with no message":    &signal.Log{Level: "fatal", Fields: objectOf(`{"a": 1}`)},
		"a content log":            &signal.Log{Header: header, Message: "gen_ai.user.message", Fields: objectOf(`{"content": "Where is it?"}`), Input: question},
		"a gauge":                  &signal.Metric{Header: header, Name: "load", Unit: "1", Value: value.Float(math.Inf(1)), Labels: objectOf(`{"host": "a"}`)},
		"a cumulative counter":     &signal.Metric{Name: "calls", Type: signal.Counter, Cumulative: true, StartedAt: noon, Value: value.Int(math.MaxInt64)},
		"a counter that goes down": &signal.Metric{Name: "open", Type: signal.Counter, Value: value.Float(-1.5)},
		"a histogram": &signal.Metric{Header: header, Name: "wait", Histogram: &signal.Histogram{
			Count: 3, Sum: 4.5, Min: new(0.5), Max: new(3.0), Bounds: []float64{1}, Counts: []int64{2, 1},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			stored(s)
			s.Base().Project = shop.Name()
			if diff := cmp.Diff(s, secondHand(s), cmpopts.IgnoreFields(signal.Common{}, "Origin", "ReceivedAt")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestALogKeepsMessagesThatItsFieldsDoNotHold(t *testing.T) {
	log := &signal.Log{Message: "model call", Input: question, Output: reply}
	stored(log)
	if read := secondHand(log).(*signal.Log); !cmp.Equal(read.Input, question) || !cmp.Equal(read.Output, reply) {
		t.Errorf("read %+v", read)
	}
}

func TestAVeryWideObjectArrivesWhole(t *testing.T) {
	s := spanOf(1)
	for n := range 3 * mostOrderedMembers {
		s.Attributes = s.Attributes.With(fmt.Sprint("k", n), value.Int(int64(n)))
	}
	stored(s)
	inAnyOrder := cmpopts.SortSlices(func(a, b value.Member) bool { return a.Key < b.Key })
	if diff := cmp.Diff(s.Attributes, secondHand(s).(*signal.Span).Attributes, inAnyOrder); diff != "" {
		t.Error(diff)
	}
}

func TestOtherBackendsFindTheConventionsNames(t *testing.T) {
	s := spanOf(1)
	generation(s)
	s.Attributes = objectOf(`{"long": 123456789012345678901234567890}`)
	s.Origin = &signal.Origin{Resource: objectOf(`{"host.name": "a", "mcpd.project": "as-sent"}`), Scope: objectOf(`{"name": "lib", "version": "1"}`)}
	resource := encodeSpans(entriesOf(shop, stored(s))).(ptraceotlp.ExportRequest).Traces().ResourceSpans().At(0)
	if diff := cmp.Diff(map[string]any{
		"host.name": "a", "mcpd.project": "shop",
		"service.name": "the-service_name", "service.version": "the-service_version", "deployment.environment.name": "the-environment",
	}, resource.Resource().Attributes().AsRaw()); diff != "" {
		t.Error(diff)
	}
	scope := resource.ScopeSpans().At(0)
	got := scope.Spans().At(0).Attributes().AsRaw()
	got["scope"] = scope.Scope().Name() + " " + scope.Scope().Version()
	for name, want := range map[string]any{
		"gen_ai.operation.name": "chat", "gen_ai.request.model": "m-1", "gen_ai.usage.input_tokens": int64(100),
		"gen_ai.input.messages": `[{"role":"user","parts":[{"type":"text","content":"Where is it?"}]}]`,
		"user.id":               s.Correlation[signal.UserID], "session.id": "the-session_id",
		"long": "123456789012345678901234567890", "scope": "lib 1",
	} {
		if got[name] != want {
			t.Errorf("%s is %v, want %v", name, got[name], want)
		}
	}
}
