package clickhouse

import (
	"database/sql/driver"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
)

// Each row type has a list of columns and a fields method in the same order, for both inserts and scans.

type columns []string

func (c columns) String() string { return strings.Join(c, ", ") }

var correlationColumns = func() (c columns) {
	for field := range signal.FieldCount {
		c = append(c, field.String())
	}
	return c
}()

func withCorrelation(fields []any, c *signal.Correlation) []any {
	for i := range c {
		fields = append(fields, &c[i])
	}
	return fields
}

var (
	usageColumns  = columns{"input_tokens", "output_tokens", "cached_input_tokens", "cache_write_tokens", "reasoning_tokens"}
	totalsColumns = slices.Concat(columns{"model_calls", "tool_calls", "unpriced_calls", "priced_spans", "cost"}, usageColumns)
)

func withTotals(fields []any, t *trace.Totals) []any {
	u := &t.Usage
	return append(fields, &t.ModelCalls, &t.ToolCalls, &t.UnpricedCalls, &t.PricedSpans, (*int64)(&t.Cost),
		&u.Input, &u.Output, &u.CachedInput, &u.CacheWrite, &u.Reasoning)
}

// instant views a time as a column of nanoseconds since 1970.
type instant time.Time

func (i *instant) Value() (driver.Value, error) { return time.Time(*i).UnixNano(), nil }

func (i *instant) Scan(src any) error {
	count, ok := src.(int64)
	if !ok {
		return fmt.Errorf("unexpected column of type %T", src)
	}
	*i = instant(timeOf(count))
	return nil
}

// Every read leaves out the rows that have a tombstone, and does so before FINAL picks among versions, as if they were gone already.
const (
	tombstones = "(SELECT row_id FROM mcpd_tombstones)"
	alive      = "row_id NOT IN " + tombstones
	// With no tombstone, the server drops the second half and reads no list of pieces.
	liveTraces  = "mcpd_traces FINAL PREWHERE (SELECT count() FROM mcpd_tombstones) = 0 OR NOT arrayExists(piece -> piece IN " + tombstones + ", pieces)"
	liveRecords = "mcpd_records FINAL WHERE NOT retracted AND " + alive
)

// in begins the conditions of a query on one project.
func in(project string) conditions { return conditions{"project = " + literal(project)} }
