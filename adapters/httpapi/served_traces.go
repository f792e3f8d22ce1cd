package httpapi

import (
	"maps"
	"slices"

	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/signal"
)

// servedTraces collects the traces of the signals that an answer gives out.
type servedTraces struct {
	traces, spans map[string]bool
	bare          []string // the spans of records that name no trace
}

func newServedTraces() *servedTraces {
	return &servedTraces{traces: map[string]bool{}, spans: map[string]bool{}}
}

func (t *servedTraces) add(s signal.Signal) {
	switch c := s.Base(); {
	case c.TraceID != "":
		t.traces[c.TraceID], t.spans[c.SpanID] = true, true
	case c.SpanID != "":
		t.bare = append(t.bare, c.SpanID)
	}
}

// list includes audit.AnyTrace if a record hangs on a trace that the answer does not name, so that no search misses the read.
func (t *servedTraces) list() []string {
	traces := slices.Collect(maps.Keys(t.traces))
	if slices.ContainsFunc(t.bare, func(spanID string) bool { return !t.spans[spanID] }) {
		traces = append(traces, audit.AnyTrace)
	}
	return traces
}
