package trace

import (
	"cmp"
	"iter"

	"github.com/mcpd/mcpd/domain/signal"
)

// Served is a trace with its spans, as ServeAll gives them.
type Served struct {
	*Trace
	Spans []*signal.Span
}

// Only returns the one trace that was opened, or ErrNotFound.
func Only(opened []Served, err error) (*Trace, []*signal.Span, error) {
	if err != nil || len(opened) == 0 {
		return nil, nil, cmp.Or[error](err, ErrNotFound)
	}
	return opened[0].Trace, opened[0].Spans, nil
}

// spansAtOnce bounds the payloads that are in memory together, but for a single trace that has more.
const spansAtOnce = 256

// OpenInBatches yields what open returns for the ids of a few traces at a time. An error ends the sequence.
func OpenInBatches(traces []*Trace, open func(traceIDs []string) ([]Served, error)) iter.Seq2[Served, error] {
	return func(yield func(Served, error) bool) {
		for rest := traces; len(rest) > 0; {
			var ids []string
			for spans := int64(0); len(rest) > 0 && (spans == 0 || spans+rest[0].SpanCount <= spansAtOnce); rest = rest[1:] {
				ids, spans = append(ids, rest[0].ID), spans+max(rest[0].SpanCount, 1)
			}
			batch, err := open(ids)
			if err != nil {
				yield(Served{}, err)
				return
			}
			for _, served := range batch {
				if !yield(served, nil) {
					return
				}
			}
		}
	}
}

// Split groups spans by trace, and keeps the order of both.
func Split(spans []*signal.Span) (traces [][]*signal.Span) {
	places := map[string]int{}
	for _, span := range spans {
		at, known := places[span.TraceID]
		if !known {
			at = len(traces)
			places[span.TraceID], traces = at, append(traces, nil)
		}
		traces[at] = append(traces[at], span)
	}
	return traces
}
