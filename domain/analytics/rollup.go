package analytics

import (
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
)

// Unit is what a tally counts.
type Unit string

// The units.
const (
	Traces     Unit = "trace"
	ModelCalls Unit = "model"
	ToolCalls  Unit = "tool"
)

// RolledUpFields are the correlation fields that rollups keep: those with few values, which name no person.
var RolledUpFields = [...]signal.Field{signal.Environment, signal.ServiceName, signal.ServiceVersion, signal.Release}

// RollupKey names one hour's tally.
type RollupKey struct {
	Unit   Unit
	Hour   time.Time
	Name   string                      // of the trace, model or tool
	Fields [len(RolledUpFields)]string // for Traces only
}

// Rollups holds changes to the stored rollups.
type Rollups map[RollupKey]*Tally

// Trace counts a trace in, or out with a sign of -1. A nil trace counts for nothing.
func (r Rollups) Trace(t *trace.Trace, sign int64) {
	if t == nil {
		return
	}
	key := RollupKey{Unit: Traces, Hour: t.StartedAt.Truncate(time.Hour), Name: t.Name}
	for i, field := range RolledUpFields {
		key.Fields[i] = t.Correlation[field]
	}
	tallyAt(r, key).Observe(OfTrace(t), sign)
}

// Span is Trace for a span. Only model calls and tool calls count.
func (r Rollups) Span(n *trace.Node, sign int64) {
	if n == nil {
		return
	}
	if unit, name := unitOf(n); unit != "" {
		tallyAt(r, RollupKey{Unit: unit, Hour: n.StartedAt.Truncate(time.Hour), Name: name}).Observe(OfCall(n), sign)
	}
}

// Merge adds a tally to those of its key.
func (r Rollups) Merge(key RollupKey, tally *Tally) { tallyAt(r, key).Merge(tally) }

func unitOf(n *trace.Node) (Unit, string) {
	switch {
	case n.ServedType().IsModelCall():
		return ModelCalls, n.Model
	case n.Type == signal.ToolCall:
		return ToolCalls, n.Tool
	}
	return "", ""
}

// RolledUp returns the whole hours of the query's window, if rollups can answer for them.
func (q Query) RolledUp() (hours filter.Window, ok bool) {
	rest := q.Filter
	rest.Window = filter.Window{}
	if q.Unit() == Traces {
		rest.Name = ""
		for _, field := range RolledUpFields {
			rest.Correlation[field] = ""
		}
	}
	field, byField := signal.FieldNamed(q.GroupBy)
	if rest != (filter.Traces{}) || q.Step%time.Hour != 0 || byField && !slices.Contains(RolledUpFields[:], field) {
		return hours, false
	}
	hours = filter.Window{From: q.Filter.From.Add(time.Hour - 1).Truncate(time.Hour), To: q.Filter.To.Truncate(time.Hour)}
	return hours, q.Filter.To.IsZero() || hours.From.Before(hours.To)
}
