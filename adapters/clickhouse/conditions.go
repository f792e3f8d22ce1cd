package clickhouse

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
)

// whereTraces gives the conditions of filter.Traces.Admits, those on scores, and what the index knows of the text.
func (q *query) whereTraces(project string, f filter.Traces) conditions {
	c := q.whereWholeTrace(project, f)
	c.startsWithin(f.Window)
	c.within("received_at", f.Received)
	if f.Among != nil {
		c.add("trace_id IN %s", q.texts(slices.Collect(maps.Keys(*f.Among))))
	}
	for field, wanted := range f.Correlation {
		c.is(q, signal.Field(field).String(), wanted)
	}
	c.is(q, "name", f.Name)
	if f.Model != "" {
		c.add("mapContains(models, %s)", q.text(f.Model))
	}
	c.measures(f, "failed", "ended_at - started_at", "priced_spans > 0", "cost")
	return c
}

// startsWithin names the hour too, by which the table is ordered.
func (c *conditions) startsWithin(w filter.Window) {
	c.within("started_at", w)
	if !w.From.IsZero() {
		c.add("hour >= %d", hourOf(filter.Nanos(w.From)))
	}
	if !w.To.IsZero() {
		c.add("hour <= %d", hourOf(filter.Nanos(w.To)))
	}
}

// overlaps keeps the traces that can have a span that starts in the window.
func (c *conditions) overlaps(w filter.Window) {
	c.startsWithin(filter.Window{To: w.To})
	c.within("ended_at", filter.Window{From: w.From})
}

// measures adds the conditions that traces and spans have in common.
func (c *conditions) measures(f filter.Traces, failed, duration, priced, cost string) {
	if f.Failed != nil {
		c.add("%s = %t", failed, *f.Failed)
	}
	if f.Cost.IsSet() {
		c.add("%s", priced)
	}
	between(c, duration, f.Duration)
	between(c, cost, f.Cost)
}

// whereWholeTrace gives the conditions that are on the trace even when spans are listed.
func (q *query) whereWholeTrace(project string, f filter.Traces) conditions {
	c := append(in(project), "live")
	for field, wanted := range f.Correlation {
		if wanted != "" {
			c.add("has(labels, %s)", q.text(label(signal.Field(field), wanted)))
		}
	}
	c.is(q, "trace_id", f.TraceID)
	if f.Tool != "" {
		c.add("arrayExists((kind, called) -> kind = 'tool_call' AND called = %s, spans.type, spans.tool)", q.text(f.Tool))
	}
	if f.Tag != "" {
		c.add("has(tags, %s)", q.text(f.Tag))
	}
	if f.Score.IsSet() {
		scores := append(in(project), "kind = 'score'")
		scores.is(q, "label", f.Score.Name)
		between(&scores, "value", f.Score.Value)
		c.add("trace_id IN (SELECT trace_id FROM %s AND %v)", liveRecords, scores)
	}
	if f.Text != nil {
		c.add("%t", len(f.Text.Words()) > 0)
		for _, word := range f.Text.Words() {
			holds := append(in(project), q.hasWords(word))
			c.add("trace_id IN (SELECT trace_id FROM mcpd_piece_words WHERE %[1]v AND %[2]s UNION ALL SELECT trace_id FROM %[3]s AND kind = 'log' AND %[1]v)",
				holds, alive, liveRecords)
		}
	}
	return c
}

func (q *query) hasWords(words ...string) string { return "hasAllTokens(words, " + q.list(words) + ")" }

// recentRows is how many traces a list looks through before it looks through them all.
const recentRows = 4096

// nearFirst gets a page of a list that runs by time, from near its position if that is enough. FINAL reads all the rows
// that a query admits before it sorts them, so the query is first given an edge: the start of an hour, or 0 for none.
func nearFirst[R any](q *query, project string, f filter.Traces, after *filter.Position, limit int, fetch func(edge int64) ([]R, error)) ([]R, error) {
	if f.Text != nil || f.Among != nil || f.TraceID+f.Correlation[signal.UserID]+f.Correlation[signal.SessionID] != "" { // an index narrows more
		return fetch(0)
	}
	latest := int64(math.MaxInt64)
	if !f.To.IsZero() {
		latest = filter.Nanos(f.To)
	}
	if after != nil {
		latest = min(latest, after.Key)
	}
	c := in(project)
	c.add("hour <= %d", hourOf(latest))
	hour, err := one[int64](q, "SELECT hour FROM mcpd_traces WHERE "+c.String()+" ORDER BY project DESC, hour DESC LIMIT 1 OFFSET "+strconv.Itoa(max(recentRows, 2*limit)))
	if err != nil {
		return nil, err
	}
	if edge := hour * hourNanos; edge > max(filter.Nanos(f.From), 0) {
		if rows, err := fetch(edge); len(rows) == limit || err != nil {
			return rows, err
		}
	}
	return fetch(0)
}
