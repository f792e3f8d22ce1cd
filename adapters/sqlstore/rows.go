package sqlstore

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
)

// Each row type has a list of columns and a fields method in the same order. The
// one list serves inserts and scans, without the reflection that would cost ingest its speed.

type columns []string

func (c columns) String() string { return strings.Join(c, ", ") }

// of qualifies the columns with a table's alias.
func (c columns) of(alias string) string { return alias + "." + strings.Join(c, ", "+alias+".") }

func (c columns) placeholders() string { return strings.Repeat("?, ", len(c)-1) + "?" }

func (c columns) into(table string) string {
	return "INTO " + table + " (" + c.String() + ") VALUES (" + c.placeholders() + ")"
}

func columnOf(field signal.Field) string { return strconv.Quote(field.String()) }

var correlationColumns = func() (c columns) {
	for field := range signal.FieldCount {
		c = append(c, columnOf(field))
	}
	return c
}()

func withCorrelation(fields []any, c *signal.Correlation) []any {
	for i := range c {
		fields = append(fields, (*optional)(&c[i]))
	}
	return fields
}

var usageColumns = columns{"input_tokens", "output_tokens", "cached_input_tokens", "cache_write_tokens", "reasoning_tokens"}

func withUsage(fields []any, u *signal.Usage) []any {
	return append(fields, &u.Input, &u.Output, &u.CachedInput, &u.CacheWrite, &u.Reasoning)
}

var totalsColumns = slices.Concat(columns{"model_calls", "tool_calls", "unpriced_calls", "priced_spans", "cost"}, usageColumns)

func withTotals(fields []any, t *trace.Totals) []any {
	return withUsage(append(fields, &t.ModelCalls, &t.ToolCalls, &t.UnpricedCalls, &t.PricedSpans, &t.Cost), &t.Usage)
}

type traceRow struct {
	id      int64
	revised bool
	trace.Trace
}

var traceColumns = slices.Concat(columns{
	"id", "revised", "trace_id", "name", "started_at", "ended_at", "received_at", "failed", "span_count", "models", "tags",
	"named_by_root", "named_by_start", "named_by_end", "named_by_span", "from_root",
}, totalsColumns, correlationColumns)

func (r *traceRow) fields() []any {
	fields := append(make([]any, 0, len(traceColumns)+2),
		&r.id, &r.revised, &r.ID, &r.Name, (*nanos)(&r.StartedAt), (*nanos)(&r.EndedAt), (*nanos)(&r.ReceivedAt), &r.Failed,
		&r.SpanCount, asJSON[map[string]int64]{&r.Models}, asJSON[[]string]{&r.Tags},
		&r.NamedBy.Root, (*nanos)(&r.NamedBy.StartedAt), (*nanos)(&r.NamedBy.EndedAt), &r.NamedBy.SpanID, &r.FromRoot)
	return withCorrelation(withTotals(fields, &r.Totals), &r.Correlation)
}

type spanRow struct {
	owner, chunk int64 // the ids of its trace and of its payload
	trace.Node
}

var spanColumns = slices.Concat(columns{
	"trace", "chunk", "span_id", "parent_span_id", "name", "type", "started_at", "ended_at", "received_at",
	"failed", "nested", "demoted", "tags", "model", "provider", "response_id", "tool", "cost",
}, usageColumns, correlationColumns)

func (r *spanRow) fields() []any {
	fields := append(make([]any, 0, len(spanColumns)+1),
		&r.owner, &r.chunk, &r.SpanID, (*optional)(&r.ParentSpanID), &r.Name, &r.Type,
		(*nanos)(&r.StartedAt), (*nanos)(&r.EndedAt), (*nanos)(&r.ReceivedAt), &r.Failed, &r.Nested, &r.Demoted,
		asJSON[[]string]{&r.Tags}, (*optional)(&r.Model), (*optional)(&r.Provider), (*optional)(&r.ResponseID), (*optional)(&r.Tool), &r.Cost)
	return withCorrelation(withUsage(fields, &r.Usage), &r.Correlation)
}

type chunkRow struct {
	id   int64
	body []byte
}

func (r *chunkRow) fields() []any { return []any{&r.id, &r.body} }

type recordRow struct {
	kind signal.Kind
	signal.Header
	body []byte
}

var recordColumns = slices.Concat(columns{"project", "kind", "id", "timestamp", "received_at", "trace_id", "span_id", "body"}, correlationColumns)

func (r *recordRow) fields() []any {
	fields := append(make([]any, 0, len(recordColumns)+4), &r.Project, &r.kind, &r.ID, (*nanos)(&r.Timestamp),
		(*nanos)(&r.ReceivedAt), (*optional)(&r.TraceID), (*optional)(&r.SpanID), &r.body)
	return withCorrelation(fields, &r.Correlation)
}

type rollupRow struct {
	project string
	key     analytics.RollupKey
	analytics.Tally
}

var (
	rollupKeyColumns = columns{"project", "unit", "hour", "name", "environment", "service_name", "service_version", `"release"`}
	rollupColumns    = slices.Concat(rollupKeyColumns, columns{"count", "errors", "latency"}, totalsColumns)
)

func (r *rollupRow) keyFields() []any {
	k := &r.key
	return []any{&r.project, &k.Unit, (*nanos)(&k.Hour), &k.Name, &k.Fields[0], &k.Fields[1], &k.Fields[2], &k.Fields[3]}
}

func (r *rollupRow) fields() []any {
	return withTotals(append(r.keyFields(), &r.Count, &r.Errors, (*latency)(&r.Latency)), &r.Totals)
}

// single is a row of one column.
type single[T any] struct{ value T }

func (r *single[T]) fields() []any { return []any{&r.value} }
