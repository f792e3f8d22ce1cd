package ingest_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/sqlstore"
	"github.com/mcpd/mcpd/app/ingest"
	"github.com/mcpd/mcpd/domain/admission"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/scope"
	"github.com/mcpd/mcpd/domain/signal"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestABadSignalIsRejectedInItsPlaceAndCostsNoOther(t *testing.T) {
	d := newDaemon(t)
	result := d.send(t, fx.Span(1, 1), fx.Log("a", 0, 0, 0, ""), fx.Span(2, 1, fx.Named("")),
		&signal.Unreadable{Of: signal.KindLog, Reason: "not an object"}, fx.Span(3, 1), fx.Score("s", 1, "", 1))
	fx.Equal(t, "rejections", rejections(result), []string{"span 1: name is missing", "log 1: not an object", "score 0: name is missing"})
	fx.Equal(t, "summary", result.Summary(), "span 1: name is missing (and 2 more)")
	fx.Equal(t, "accepted", result.Accepted, 3)
	fx.Equal(t, "stored", tracesOf(d.spans(t, "shop")), []int{1, 3})
	fx.Equal(t, "counted", d.counted, meter{"span accepted": 2, "span rejected": 1, "log accepted": 1, "log rejected": 1, "score rejected": 1})
}

func TestAThousandRejectionsAreListedAndAllAreCounted(t *testing.T) {
	var signals []signal.Signal
	for range 1002 {
		signals = append(signals, fx.Span(1, 0))
	}
	result := newDaemon(t).send(t, append(signals, fx.Span(1, 1))...)
	fx.Equal(t, "listed, counted and accepted", []int{len(result.Rejected), result.RejectedCount, result.Accepted}, []int{1000, 1002, 1})
	fx.Equal(t, "the last index", result.Rejected[999].Index, 999)
}

func TestIDsAndTimesAreFilledIn(t *testing.T) {
	d := newDaemon(t)
	d.send(t, &signal.Log{}, fx.Log("given", 0, 0, 0, ""))
	fx.Equal(t, "logs", fx.Map(d.records(t, signal.KindLog), func(r signal.Record) signal.Header { return *r.Head() }), []signal.Header{
		{Common: signal.Common{Project: "shop", ReceivedAt: d.now}, ID: "given", Timestamp: fx.At(0)},
		{Common: signal.Common{Project: "shop", ReceivedAt: d.now}, ID: "made-1", Timestamp: d.now},
	})
}

func TestASignalsOwnProjectComesBeforeTheRequests(t *testing.T) {
	d := newDaemon(t)
	result := d.send(t, fx.Span(1, 1), fx.Span(2, 1, in("lab")), fx.Span(3, 1, in("bad\nname")))
	fx.Equal(t, "shop", tracesOf(d.spans(t, "shop")), []int{1})
	fx.Equal(t, "lab", tracesOf(d.spans(t, "lab")), []int{2})
	fx.Equal(t, "rejections", rejections(result), []string{"span 2: a project's name is 1 to 128 bytes of text with no control characters"})
}

func TestAKeyWritesOnlyWhereAndWhatItMay(t *testing.T) {
	ring := scope.NewKeyring(nil, map[string]scope.Keys{
		"shop": {scope.Ingest: {{Secret: "shop-ingest"}}, scope.Write: {{Secret: "shop-write"}}},
		"lab":  {scope.Ingest: {{Secret: "lab-ingest"}}},
	})
	d := newDaemon(t)
	d.caller = ring.Identify("shop-ingest")
	fx.Equal(t, "rejections", rejections(d.send(t, fx.Span(1, 1), fx.Span(2, 1, in("lab")), fx.Score("s", 1, "tone", 1))),
		[]string{`span 1: that key does not reach the project "lab"`, "score 0: that key is not valid for writing"})

	d.caller = ring.Identify("lab-ingest")
	if _, err := d.try(t, fx.Span(3, 1)); !fault.Is(err, fault.Forbidden) {
		t.Errorf("a request for another's project: error %v, want forbidden", err)
	}
	fx.Equal(t, "shop", tracesOf(d.spans(t, "shop")), []int{1})
	fx.Equal(t, "lab", d.spans(t, "lab"), nil)
	fx.Equal(t, "scores", d.records(t, signal.KindScore), nil)
}

func TestLogsAreSampledWithTheirTrace(t *testing.T) {
	d := newDaemon(t)
	d.policies["shop"] = admission.Policy{SampleRate: 0.5}
	var want []int
	sampledOut := 0
	for n := 1; n <= 40; n++ {
		if d.policies["shop"].Keeps(fx.TraceID(n)) {
			want = append(want, n)
		}
		sampledOut += d.send(t, fx.Log("", n, 0, time.Duration(n), "")).SampledOut + d.send(t, fx.Span(n, 1)).SampledOut
	}
	fx.Equal(t, "spans", tracesOf(d.spans(t, "shop")), want)
	fx.Equal(t, "logs", tracesOf(d.records(t, signal.KindLog)), want)
	fx.Equal(t, "sampled out", sampledOut, 2*(40-len(want)))
}

func TestOnlyWhatFollowsATraceIsSampled(t *testing.T) {
	d := newDaemon(t)
	d.policies["shop"] = admission.Policy{SampleRate: 0}
	result := d.send(t, fx.Span(1, 1), fx.Log("a", 1, 0, 0, ""), fx.Log("b", 0, 0, 0, ""), fx.Delta("m", 0, 1), fx.Score("s", 1, "tone", 1), fx.Span(1, 1, in("lab")))
	fx.Equal(t, "result", result, ingest.Result{Accepted: 4, SampledOut: 2})
	fx.Equal(t, "counted", d.counted, meter{"span sampled_out": 1, "log sampled_out": 1, "log accepted": 1, "metric accepted": 1, "score accepted": 1, "span accepted": 1})
}

func TestARequestOverOneLimitStoresAndSpendsNothing(t *testing.T) {
	d := newDaemon(t)
	d.policies["shop"], d.policies["lab"] = admission.Policy{SampleRate: 1, Limit: 2}, admission.Policy{SampleRate: 1, Limit: 1}
	d.send(t, fx.Span(1, 1), fx.Span(2, 1))
	_, err := d.try(t, fx.Span(3, 1), fx.Span(3, 1, in("lab")))
	if !fault.Is(err, fault.RateLimited) || fault.From(err).RetryAfter != 500*time.Millisecond {
		t.Fatalf("error %#v, want to be told to wait half a second", err)
	}
	d.send(t, fx.Span(4, 1, in("lab")))
	d.now = d.now.Add(fault.From(err).RetryAfter)
	d.send(t, fx.Span(5, 1))
	fx.Equal(t, "shop", tracesOf(d.spans(t, "shop")), []int{1, 2, 5})
	fx.Equal(t, "lab", tracesOf(d.spans(t, "lab")), []int{4})
}

func TestCallsArePriced(t *testing.T) {
	d := newDaemon(t)
	d.send(t, fx.Span(1, 1, fx.Call("large", 100, 10)), fx.Span(1, 2, fx.Call("large", 100, 10), fx.Costing(7)),
		fx.Span(1, 3, fx.Call("large", 100, 10), fx.Costing(0)), fx.Span(1, 4, fx.Call("unknown", 100, 10)))
	fx.Equal(t, "costs", fx.Map(d.spans(t, "shop"), func(s *signal.Span) *signal.Money { return s.Cost }),
		[]*signal.Money{new(signal.Money(300)), new(signal.Money(7)), new(signal.Money(300)), nil})
}

func TestTheStoreGetsOnlyWhatWasRedacted(t *testing.T) {
	d := newDaemon(t)
	d.send(t, fx.Span(1, 1, fx.With(signal.UserID, "ann@example.com"), fx.Input(fx.JSON(`{"password":"hunter2","city":"Lima"}`))),
		&signal.Log{Fields: fx.Object(`{"api_key":"hunter2"}`)})
	span := d.spans(t, "shop")[0]
	fx.Equal(t, "input", span.Input, fx.JSON(`{"password":"[redacted]","city":"Lima"}`))
	fx.Equal(t, "the user is a digest", redaction.IsDigest(span.Correlation[signal.UserID]), true)
	fx.Equal(t, "fields", d.records(t, signal.KindLog)[0].(*signal.Log).Fields, fx.Object(`{"api_key":"[redacted]"}`))
}

func TestNothingIsAcceptedWhileTheStoreIsDown(t *testing.T) {
	closed, err := sqlstore.Open(t.Context(), filepath.Join(t.TempDir(), "mcpd.db"))
	fx.NoError(t, err)
	fx.NoError(t, closed.Close())
	d := newDaemon(t)
	d.Store = closed
	if result, err := d.try(t, fx.Span(1, 1)); !fault.Is(err, fault.Unavailable) || result.Accepted != 0 || len(d.counted) != 0 {
		t.Errorf("result %+v, error %v, counted %v", result, err, d.counted)
	}
}
