package redaction_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// allSignals puts text in every field that rules cover, and a would-be secret in those that they leave alone.
func allSignals(text, user string) []signal.Signal {
	const label = `token='label'`
	object := value.Object{{Key: "a", Value: value.String(text)}}
	common := signal.Common{
		Correlation: signal.Correlation{signal.UserID: user, signal.SessionID: label},
		Origin:      &signal.Origin{Resource: object, Scope: object},
	}
	header := signal.Header{Common: common}
	return []signal.Signal{
		&signal.Span{Common: common, Outline: signal.Outline{Name: label}, Payload: signal.Payload{
			Input: value.String(text), Output: object, Attributes: object, Metadata: object,
			Error:  &signal.Error{Type: text, Message: text, Stack: text},
			Events: []signal.Event{{Name: label, Attributes: object}},
			Links:  []signal.Link{{Attributes: object}},
		}},
		&signal.Log{Header: header, Message: label, Fields: object, Input: value.Array{object}, Output: value.Array{object}},
		&signal.Metric{Header: header, Labels: object},
		&signal.Score{Header: header, Reason: text, Metadata: object},
		&signal.Feedback{Header: header, Value: value.String(text), Comment: text, AuthorID: user, Metadata: object},
		&signal.Note{Header: header, Text: text},
	}
}

func TestBatchCoversEveryPayloadField(t *testing.T) {
	for name, tc := range map[string]struct {
		redactor   *redaction.Redactor
		text, user string
	}{
		"on":  {standard, "token='[redacted]' \uFFFD", digestUnder(testKey, "ann")},
		"off": {off, "token='abc' \uFFFD", "ann"},
	} {
		t.Run(name, func(t *testing.T) {
			batch := tc.redactor.Batch(append(allSignals("token='abc' \x00", "ann"), &signal.Unreadable{}))
			got := []signal.Signal{batch.Spans()[0]}
			for _, record := range batch.Records() {
				got = append(got, record)
			}
			if diff := cmp.Diff(allSignals(tc.text, tc.user), got); diff != "" || batch.Len() != len(got) {
				t.Errorf("%d signals: %s", batch.Len(), diff)
			}
		})
	}
}

func TestBatchReplacesASharedOriginOnce(t *testing.T) {
	signals := allSignals("customer-7731", "")
	signals[3].Base().Correlation[signal.UserID] = "customer-7731"
	sent := signals[0].Base().Origin
	standard.Batch(signals)
	stored := signals[0].Base().Origin
	if got := value.Text(stored.Resource.Get("a")); got != digestUnder(testKey, "customer-7731") || stored != signals[5].Base().Origin {
		t.Errorf("the origin holds %q, or is no longer shared", got)
	}
	if value.Text(sent.Resource.Get("a")) != "customer-7731" {
		t.Error("the origin that other batches may share was changed")
	}
}

func TestForms(t *testing.T) {
	for name, tc := range map[string]struct {
		batch redaction.Batch
		want  string
	}{
		"a user":    {standard.Batch(allSignals("", "ann")[:1]), standard.Fingerprints()[0]},
		"an author": {standard.Batch([]signal.Signal{&signal.Feedback{AuthorID: "ann"}}), standard.Fingerprints()[0]},
		"a digest":  {standard.Batch(allSignals("", standard.Identifier("ann"))[:1]), redaction.PrehashedForm},
		"nobody":    {standard.Batch(allSignals("", "")), ""},
		"off":       {off.Batch(allSignals("", "ann")), redaction.ClearForm},
	} {
		if got := strings.Join(tc.batch.Forms(), " "); got != tc.want {
			t.Errorf("%s: %q, want %q", name, got, tc.want)
		}
	}
}

func TestMessagesAndEventNames(t *testing.T) {
	message := func(r *redaction.Redactor) func(*testing.T, string) string {
		return func(_ *testing.T, text string) string {
			log := &signal.Log{Message: text}
			r.Batch([]signal.Signal{log})
			return log.Message
		}
	}
	full := strings.Repeat("a", maxText)
	cleaned := cases{"cleaned": {"a\x00\xff", "a\uFFFD\uFFFD"}}
	bounded := cases{"cleaned": cleaned["cleaned"], "bounded": {full + "b", full + "… [1 bytes truncated]"}}
	cleaned.run(t, message(off))
	bounded.run(t, message(standard))
	bounded.run(t, func(_ *testing.T, name string) string {
		span := &signal.Span{Payload: signal.Payload{Events: []signal.Event{{Name: name}}}}
		return standard.Batch([]signal.Signal{span}).Spans()[0].Events[0].Name
	})
	cases{
		"detectors but no rules": {`bob@example.com token="a b" {"user_id":"ann"}`, `[redacted:email] token="[redacted:secrets]" {"user_id":"ann"}`},
	}.run(t, message(detecting))
}

func TestCopiesOfAKnownUser(t *testing.T) {
	for user, cs := range map[string]cases{
		"customer-7731": {
			"under any key":      {`{"x":"customer-7731","y":["customer-7731","customer-77310"]}`, `{"x":"#<customer-7731>","y":["#<customer-7731>","customer-77310"]}`},
			"in other notations": {`["f(x='customer-7731')","/?c=customer-7731&n=1"]`, `["f(x='#<customer-7731>')","/?c=#<customer-7731>&n=1"]`},
			"encoded twice":      {`["\"customer-7731\""]`, `["\"#<customer-7731>\""]`},
			"a rule comes first": {`{"token":"customer-7731","email":"customer-7731"}`, `{"token":"[redacted]","email":"cu…31"}`},
		},
		"Ann Lee": {"with whitespace": {`{"user":"Ann Lee"}`, `{"user":"#<Ann Lee>"}`}},
		"42": {
			"a small number names a person": {`{"customer":{"no":42},"author":"42"}`, `{"customer":{"no":"#<42>"},"author":"#<42>"}`},
			"a small number counts":         {`{"max_tokens":42,"user_tokens":42,"x":"42"}`},
		},
		"assistant": {"a plain word": {`{"role":"assistant","userName":"assistant"}`, `{"role":"assistant","userName":"#<assistant>"}`}},
		"77310042":  {"a long number": {`{"x":77310042}`, `{"x":"#<77310042>"}`}},
	} {
		cs.run(t, func(t *testing.T, document string) string {
			span := &signal.Span{Payload: signal.Payload{Input: parse(t, document), Output: value.String(document)}}
			span.Correlation[signal.UserID] = user
			feedback := &signal.Feedback{AuthorID: user, Comment: document}
			other := &signal.Note{Text: document}
			standard.Batch([]signal.Signal{span, feedback, other})
			stored := encode(span.Input)
			if value.Text(span.Output) != stored || feedback.Comment != stored {
				t.Errorf("as strings: %s and %s", span.Output, feedback.Comment)
			}
			if other.Text != redactText(standard, document) {
				t.Errorf("another user's signal holds %s", other.Text)
			}
			return stored
		})
	}
}

// modelCall is a span of about 3 KB and 60 values: prose, JSON in a string, and two fields to redact.
func modelCall(b *testing.B) signal.Span {
	prose := func(sentences int) string {
		return strings.Repeat(`The order left our "north" depot on Monday, and it's due in 3 days. `, sentences)
	}
	result := fmt.Sprintf(`{"count":2,"items":[{"id":1,"title":"Wok","amount":12.5,"note":%s},{"id":2,"title":"Pan","note":%s,"email":"ann.7@example.com"}]}`,
		quote(prose(2)), quote(prose(2)))
	call := signal.ToolCallPart("call_1", "search_orders", parse(b, `{"query":"where is my order","limit":5,"api_key":"abcdef"}`))
	span := signal.Span{Payload: signal.Payload{
		Input: value.Array{
			signal.Message("system", signal.TextPart(prose(16))),
			signal.Message("user", signal.TextPart(prose(3)), signal.TextPart(prose(10))),
			signal.Message("assistant", call),
			signal.Message("tool", signal.ToolResponsePart("call_1", value.String(result))),
		},
		Output: value.Array{signal.Message("assistant", signal.TextPart(prose(6)))},
		Attributes: parse(b, `{"gen_ai.operation.name":"chat","gen_ai.provider.name":"openai","gen_ai.request.model":"gpt-4o",
			"gen_ai.request.temperature":0.2,"gen_ai.request.max_tokens":4096,"gen_ai.response.model":"gpt-4o","gen_ai.response.id":"resp_1",
			"gen_ai.usage.input_tokens":812,"gen_ai.usage.output_tokens":96,"gen_ai.response.finish_reasons":["stop"]}`).(value.Object),
	}}
	span.Origin = &signal.Origin{Resource: parse(b, `{"service.name":"assistant"}`).(value.Object)}
	return span
}

func BenchmarkBatch(b *testing.B) {
	for name, r := range map[string]*redaction.Redactor{"rules": standard, "detectors": detecting} {
		b.Run(name, func(b *testing.B) {
			sent, spans := modelCall(b), make([]signal.Span, 64)
			signals := make([]signal.Signal, len(spans))
			b.ReportAllocs()
			for b.Loop() {
				for i := range spans {
					spans[i], signals[i] = sent, &spans[i]
				}
				spans[0].Correlation[signal.UserID] = "user-0042"
				r.Batch(signals)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(spans)), "ns/span")
		})
	}
}

func BenchmarkHostileRuns(b *testing.B) {
	for _, run := range hostileRuns {
		text := strings.Repeat(run, 8*maxText/len(run))
		b.Run(run, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				redactText(detecting, text)
			}
		})
	}
}

func TestTagsAndEventNamesAreCovered(t *testing.T) {
	span := &signal.Span{
		Common:  signal.Common{Correlation: signal.Correlation{signal.UserID: "cust-7731"}},
		Outline: signal.Outline{Tags: []string{"bob@example.com", "cust-7731", "env:prod", "token='a'", "token='b'", "user:cust-7731"}},
		Payload: signal.Payload{Events: []signal.Event{{Name: "mailed bob@example.com"}}},
	}
	detecting.Batch([]signal.Signal{span})
	want := withDigests("[redacted:email] env:prod #<cust-7731> token='[redacted]' user:#<cust-7731>")
	if got := strings.Join(span.Tags, " "); got != want {
		t.Errorf("tags:\n got %s\nwant %s", got, want)
	}
	if got := span.Events[0].Name; got != "mailed [redacted:email]" {
		t.Errorf("the event is named %q", got)
	}
}
