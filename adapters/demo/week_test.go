package demo

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/prices"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

var someNow = time.Date(2026, 3, 12, 11, 20, 0, 0, time.UTC)

func signalsOf[T signal.Signal](now time.Time) (found []T) {
	for batch := range Week(now) {
		for _, s := range batch {
			if wanted, ok := s.(T); ok {
				found = append(found, wanted)
			}
		}
	}
	return found
}

func pricedSpans(t *testing.T) []*signal.Span {
	t.Helper()
	table, err := prices.Load("")
	if err != nil {
		t.Fatal(err)
	}
	spans := signalsOf[*signal.Span](someNow)
	for _, span := range spans {
		table.Price(span)
	}
	return spans
}

func TestEverySignalIsSoundAndWithinTheWeek(t *testing.T) {
	for _, now := range []time.Time{someNow, time.Date(2026, 12, 28, 0, 0, 0, 0, time.FixedZone("east", 9*3600+1800))} {
		kinds, seen, traces := map[signal.Kind]int{}, map[string]bool{}, 0
		for batch := range Week(now) {
			if len(batch) == 0 || len(batch) > 500 {
				t.Fatalf("a batch of %d", len(batch))
			}
			for _, s := range batch {
				if err := s.Normalize(); err != nil || s.Base().Project != "" {
					t.Fatalf("%+v: %v", s, err)
				}
				kinds[s.Kind()]++
				var id, hangsOn string
				var at time.Time
				switch s := s.(type) {
				case *signal.Span:
					if id, hangsOn, at = s.SpanID, s.ParentSpanID, s.EndedAt; hangsOn == "" {
						seen[s.TraceID] = true
						traces++
					}
				case signal.Record:
					id, hangsOn, at = s.Head().ID, s.Base().TraceID, s.Head().Timestamp
				}
				if seen[id] || hangsOn != "" && !seen[hangsOn] || at.After(now) || at.Before(now.Add(-7*day)) {
					t.Fatalf("repeated, orphaned or outside the week: %+v", s)
				}
				seen[id] = true
			}
		}
		if len(kinds) != len(signal.Kinds) || traces < 2200 || traces > 2800 {
			t.Errorf("%d traces, and %v", traces, kinds)
		}
		t.Log(traces, kinds)
	}
}

func TestTheSameMomentGivesTheSameWeek(t *testing.T) {
	sequence := Week(someNow)
	if !reflect.DeepEqual(slices.Collect(sequence), slices.Collect(sequence)) {
		t.Error("two tellings differ")
	}
}

func TestAReaderMayStopEarly(t *testing.T) {
	batches := 0
	Week(someNow)(func([]signal.Signal) bool {
		batches++
		return false
	})
	if batches != 1 {
		t.Errorf("%d batches came, want 1", batches)
	}
}

func TestEveryBlankIsFilled(t *testing.T) {
	unfilled := regexp.MustCompile(`\{[a-z_]+\}| \| `)
	for _, s := range signalsOf[signal.Signal](someNow) {
		var texts []string
		switch s := s.(type) {
		case *signal.Span:
			texts = slices.Collect(value.Leaves(value.Array{s.Input, s.Output}))
		case *signal.Log:
			texts = slices.Collect(value.Leaves(s.Fields))
		case *signal.Score:
			texts = []string{s.Reason}
		case *signal.Feedback:
			texts = []string{s.Comment}
		case *signal.Note:
			texts = []string{s.Text}
		}
		if text := strings.Join(texts, "\n"); unfilled.MatchString(text) {
			t.Fatalf("%s has a blank or several wordings: %s", s.Kind(), text)
		}
	}
}

func TestOnlyTheLocalModelHasNoPrice(t *testing.T) {
	var total signal.Usage
	types := map[signal.SpanType]bool{}
	for _, span := range pricedSpans(t) {
		types[span.Type] = true
		total.Add(span.Usage, 1)
		if span.Type.IsModelCall() && !span.Failed && (span.Cost == nil) != (span.Model == homegrown.name) {
			t.Fatalf("%s costs %v", span.Model, span.Cost)
		}
	}
	if total.CachedInput == 0 || total.CacheWrite == 0 || total.Reasoning == 0 || len(types) != len(signal.SpanTypes)-1 {
		t.Errorf("usage %+v, types %v", total, types)
	}
}

func TestHistoryGrowsWithinASession(t *testing.T) {
	lengths, longest := map[string]int{}, 0
	for _, span := range signalsOf[*signal.Span](someNow) {
		if span.Model == sonnet.name && !span.Failed {
			session, length := span.Correlation[signal.SessionID], len(span.Input.(value.Array))
			if length <= lengths[session] {
				t.Fatalf("%s went from %d messages to %d", session, lengths[session], length)
			}
			lengths[session], longest = length, max(longest, length)
		}
	}
	if longest < 10 {
		t.Errorf("the longest history has %d messages", longest)
	}
}

// period sums the support agent's turns over some time.
type period struct{ turns, failed, seconds, dollars, scores, scored float64 }

func TestTheIncidentStandsOutAndAReleaseEndsIt(t *testing.T) {
	c := newCalendar(someNow)
	var incident, ordinary period
	periodOf := map[string]*period{}
	for _, span := range pricedSpans(t) {
		if span.Name == supportAgent.name {
			p := &ordinary
			if c.inIncident(span.StartedAt) {
				p = &incident
			}
			periodOf[span.TraceID] = p
			p.turns, p.seconds = p.turns+1, p.seconds+span.Duration().Seconds()
			if span.Failed {
				p.failed++
			}
		}
		if p := periodOf[span.TraceID]; p != nil && span.Cost != nil {
			p.dollars += span.Cost.USD()
		}
		if span.Error != nil && span.Error.Type == carrierTimedOut.kind && span.Correlation[signal.Release] != firstRelease {
			t.Errorf("the carrier timed out in release %s", span.Correlation[signal.Release])
		}
	}
	for _, score := range signalsOf[*signal.Score](someNow) {
		if p := periodOf[score.TraceID]; p != nil {
			p.scores, p.scored = p.scores+score.Value, p.scored+1
		}
	}
	ratio := func(of func(period) float64) float64 { return of(incident) / of(ordinary) }
	for what, holds := range map[string]bool{
		"few turns fail on other days": ordinary.failed > 0 && ordinary.failed/ordinary.turns < 0.05,
		"failures rise":                ratio(func(p period) float64 { return p.failed / p.turns }) > 10,
		"turns take longer":            ratio(func(p period) float64 { return p.seconds / p.turns }) > 4,
		"turns cost more":              ratio(func(p period) float64 { return p.dollars / p.turns }) > 1.2,
		"scores drop":                  ratio(func(p period) float64 { return p.scores / p.scored }) < 0.65,
	} {
		if !holds {
			t.Errorf("not so: %s; incident %+v, otherwise %+v", what, incident, ordinary)
		}
	}
}

func TestMetricsCountTheProductionTraces(t *testing.T) {
	var traces, counted, timed int64
	for _, s := range signalsOf[signal.Signal](someNow) {
		switch s := s.(type) {
		case *signal.Span:
			if s.ParentSpanID == "" && s.Correlation[signal.Environment] == production {
				traces++
			}
		case *signal.Metric:
			if n, _ := value.AsInt(s.Value); s.Type == signal.Counter {
				counted += n
			} else if s.Histogram != nil {
				timed += s.Histogram.Count
			}
		}
	}
	if counted != traces || timed != traces {
		t.Errorf("%d traces, %d counted, %d timed", traces, counted, timed)
	}
}
