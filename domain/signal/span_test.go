package signal_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/signal"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestNormalizeSpan(t *testing.T) {
	span := &signal.Span{
		Common: signal.Common{TraceID: "0AF76519-16CD-43DD-8448-EB211C80319C", SpanID: "00000000000000AB"},
		Outline: signal.Outline{
			ParentSpanID: "00000000000000ab", Name: strings.Repeat("é", 600), Tool: "not a tool", Tags: []string{"b", "", "a\x00", "b"},
			StartedAt: fx.At(0).In(time.FixedZone("east", 3600)), Usage: signal.Usage{Input: 5, CachedInput: 90, CacheWrite: -1, Output: 2, Reasoning: 3},
		},
		Payload: signal.Payload{Error: &signal.Error{}},
	}
	want := &signal.Span{
		Common: signal.Common{TraceID: "0af7651916cd43dd8448eb211c80319c", SpanID: "00000000000000ab"},
		Outline: signal.Outline{
			Name: strings.Repeat("é", 510) + "…", Type: signal.Generic, Tags: []string{"a\uFFFD", "b"}, Failed: true,
			StartedAt: fx.At(0), EndedAt: fx.At(0), Usage: signal.Usage{Input: 95, CachedInput: 90, Output: 5, Reasoning: 3},
		},
		Payload: span.Payload,
	}
	for _, pass := range []string{"once", "twice"} {
		fx.NoError(t, span.Normalize())
		fx.Equal(t, "normalized "+pass, span, want)
	}
	fx.Equal(t, "zone", span.StartedAt.Location().String(), "UTC")
}

func TestAToolCallIsNamedAfterItsSpanUnlessItSays(t *testing.T) {
	for tool, want := range map[string]string{"": "step", "fetch": "fetch"} {
		span := fx.Span(1, 1, fx.Tool(tool))
		fx.NoError(t, span.Normalize())
		fx.Equal(t, "tool", span.Tool, want)
	}
}

func TestASpanIsRejectedWithItsReason(t *testing.T) {
	for want, fault := range map[string]fx.Option{
		"trace_id is missing":                  func(s *signal.Span) { s.TraceID = strings.Repeat("0", 32) },
		"trace_id must be 32 hex digits":       func(s *signal.Span) { s.TraceID = "abc" },
		"span_id is missing":                   func(s *signal.Span) { s.SpanID = "" },
		"span_id must be 16 hex digits":        func(s *signal.Span) { s.SpanID = "0000000g00000001" },
		"parent_span_id must be 16 hex digits": func(s *signal.Span) { s.ParentSpanID = "root" },
		"name is missing":                      fx.Named(""),
		"type must be one of":                  fx.Typed("llm"),
		"started_at is missing":                func(s *signal.Span) { s.StartedAt = time.Time{} },
		"started_at must lie between":          func(s *signal.Span) { s.StartedAt = time.Unix(-1, 0) },
		"ended_at must lie between":            func(s *signal.Span) { s.EndedAt = time.Date(2263, 1, 1, 0, 0, 0, 0, time.UTC) },
		"user_id is longer than 1024 bytes":    fx.With(signal.UserID, strings.Repeat("u", signal.MaxLabel+1)),
	} {
		expectRejection(t, fx.Span(1, 1, fault), want)
	}
}

func expectRejection(t *testing.T, s signal.Signal, want string) {
	t.Helper()
	if err := s.Normalize(); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error %v, want %q", err, want)
	}
}

func TestMergeTagsKeepsTheSameTagsInEitherOrder(t *testing.T) {
	var tags []string
	for i := range signal.MaxTags + 20 {
		tags = append(tags, fmt.Sprintf("%03d", i))
	}
	fx.Equal(t, "low first", signal.MergeTags(tags[:70], tags[50:]), tags[:signal.MaxTags])
	fx.Equal(t, "high first", signal.MergeTags(tags[50:], tags[:70]), tags[:signal.MaxTags])
}

func TestDollars(t *testing.T) {
	fx.Equal(t, "rounded", signal.Dollars(0.0000000016), new(signal.Money(2)))
	fx.Equal(t, "free", signal.Dollars(0), new(signal.Money(0)))
	for _, impossible := range []float64{-0.01, 1e6, math.NaN(), math.Inf(1)} {
		fx.Equal(t, fmt.Sprint(impossible), signal.Dollars(impossible), nil)
	}
}

func TestALinkIsWrittenAsTheSpanThatItNames(t *testing.T) {
	span := &signal.Span{
		Common:  signal.Common{TraceID: strings.Repeat("1", 32), SpanID: strings.Repeat("1", 16)},
		Outline: signal.Outline{Name: "a", StartedAt: fx.At(0)},
		Payload: signal.Payload{Links: []signal.Link{{TraceID: "0AF76519-16CD-43DD-8448-EB211C80319C", SpanID: "00000000000000AB"}, {TraceID: "Job-7"}}},
	}
	fx.NoError(t, span.Normalize())
	fx.Equal(t, "links", span.Links, []signal.Link{{TraceID: "0af7651916cd43dd8448eb211c80319c", SpanID: "00000000000000ab"}, {TraceID: "Job-7"}})
}
