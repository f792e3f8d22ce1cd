package contract

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/signal"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// fact is as much of a signal as removal depends on.
type fact struct {
	kind           signal.Kind
	trace, span    int // a span's number belongs to one trace: span/10
	user, author   string
	received, made time.Time
}

// anchor can stand for a trace or a span, since their numbers differ.
func (f fact) anchor() int { return cmp.Or(f.trace, f.span) }

// model restates the rules of removal for one project. It shares no logic with any store.
type model struct {
	facts   map[string]fact // by the name that names gives
	named   map[int][]string
	refused map[int]time.Time
}

func newModel() *model {
	return &model{facts: map[string]fact{}, named: map[int][]string{}, refused: map[int]time.Time{}}
}

func sessionOf(trace int) string { return []string{"", "even", "odd"}[trace%3] }

func (m *model) add(name string, f fact) (refused bool) {
	if f.received.Before(m.refused[f.anchor()]) {
		return true
	}
	if m.facts[name] = f; f.kind == signal.KindSpan && f.user != "" {
		m.named[f.trace] = append(m.named[f.trace], f.user)
	}
	return false
}

// traces gives, for each trace that has spans, when the latest arrived.
func (m *model) traces() map[int]time.Time {
	latest := map[int]time.Time{}
	for _, f := range m.facts {
		if f.kind == signal.KindSpan && f.received.After(latest[f.trace]) {
			latest[f.trace] = f.received
		}
	}
	return latest
}

// owner is the trace that a fact hangs on, or 0.
func (m *model) owner(f fact) int {
	if _, held := m.facts[spanName(f.span/10, f.span)]; f.trace == 0 && held {
		return f.span / 10
	}
	return f.trace
}

func (m *model) remove(goes func(fact) bool) (counts erasure.Counts) {
	traces, left, used := len(m.traces()), map[string]fact{}, map[int]bool{}
	for name, f := range m.facts {
		if goes(f) {
			counts.Count(f.kind)
			continue
		}
		left[name] = f
	}
	for name, f := range left {
		if _, spanLeft := left[spanName(f.span/10, f.span)]; !spanLeft {
			f.trace = m.owner(f)
		}
		left[name], used[f.trace] = f, true
	}
	m.facts = left
	maps.DeleteFunc(m.named, func(trace int, _ []string) bool { return !used[trace] })
	counts.Traces = int64(traces - len(m.traces()))
	return counts
}

func (m *model) erase(person string, until time.Time) erasure.Finding {
	finding, theirs, sessions := erasure.Finding{Unattributed: map[string]int64{}}, map[int]bool{}, map[string]bool{}
	traces := m.traces()
	for _, trace := range slices.Sorted(maps.Keys(m.named)) {
		if slices.Contains(m.named[trace], person) {
			theirs[trace], m.refused[trace] = true, until
			finding.TraceIDs = append(finding.TraceIDs, fx.TraceID(trace))
			if _, held := traces[trace]; held && sessionOf(trace) != "" {
				sessions[sessionOf(trace)] = true
			}
		}
	}
	for trace := range traces {
		if sessions[sessionOf(trace)] && m.named[trace] == nil {
			finding.Unattributed[sessionOf(trace)]++
		}
	}
	for _, f := range m.facts {
		if f.kind == signal.KindSpan && theirs[f.trace] {
			m.refused[f.span] = until
		}
	}
	finding.Counts = m.remove(func(f fact) bool { return theirs[m.owner(f)] || f.user == person || f.author == person })
	return finding
}

func (m *model) deleteTrace(trace int) erasure.Counts {
	return m.remove(func(f fact) bool { return m.owner(f) == trace })
}

func (m *model) sweep(cutoff time.Time) erasure.Counts {
	latest := m.traces()
	return m.remove(func(f fact) bool {
		switch f.kind {
		case signal.KindSpan:
			return latest[f.trace].Before(cutoff)
		case signal.KindLog, signal.KindMetric:
			return f.received.Before(cutoff)
		}
		return f.made.Before(cutoff)
	})
}
