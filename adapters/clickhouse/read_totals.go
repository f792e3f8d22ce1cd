package clickhouse

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

type pointRow struct {
	at    time.Time
	group string
	analytics.Tally
	buckets []uint16
	counts  []int64
}

func (r *pointRow) fields() []any {
	return withTotals([]any{(*instant)(&r.at), &r.group, &r.buckets, &r.counts, &r.Count, &r.Errors}, &r.Totals)
}

func sums(prefix string, names columns) string {
	return "sum(" + prefix + strings.Join(names, "), sum("+prefix) + ")"
}

var (
	traceSums = "toInt64(count()), toInt64(countIf(failed)), " + sums("", totalsColumns)
	// callSums restates trace.Node.Totals. It takes whether the calls are a model's.
	callSums = "toInt64(count()), toInt64(countIf(spans.failed)), toInt64(countIf(%[1]t)), toInt64(countIf(NOT %[1]t)), " +
		"toInt64(countIf(%[1]t AND NOT spans.priced)), toInt64(countIf(spans.priced)), sum(spans.cost), " + sums("spans.", usageColumns)
)

// Chart implements ports.TotalsReader. The server adds up the traces' narrow rows, so there are no rollups to keep right.
func (s *Store) Chart(ctx context.Context, project tenancy.Project, query analytics.Query) (*analytics.Chart, error) {
	chart, q, f := analytics.NewChart(query), s.query(ctx), query.Filter
	if query.Unit() != analytics.Traces {
		f.Window = filter.Window{}
	}
	traces, err := s.exactly(q, project, f)
	if err != nil {
		return nil, err
	}
	from, prefix, group, totals := liveTraces+" WHERE "+traces.String(), "", "''", traceSums
	if _, isField := signal.FieldNamed(query.GroupBy); isField || query.GroupBy == "name" {
		group = query.GroupBy
	}
	if query.Unit() != analytics.Traces {
		ofModels, calls := query.Unit() == analytics.ModelCalls, conditions{"spans.type = 'tool_call'"}
		if ofModels {
			calls = conditions{"spans.type = 'model_generation' OR spans.type = 'embedding'"}
		}
		traces.overlaps(query.Filter.Window)
		calls.within("spans.started_at", query.Filter.Window)
		from, prefix, group, totals = eachSpanOf(traces)+" WHERE "+calls.String(), "spans.", "spans."+string(query.Unit()), fmt.Sprintf(callSums, ofModels)
	}
	rows, err := all[pointRow](q, fmt.Sprintf(`SELECT intDiv(%[1]sstarted_at, %[2]d) * %[2]d AS step, toString(%[3]s) AS grouped,
		(sumMap([%[1]slatency_bucket], [toInt64(1)]) AS latency).1, latency.2, %[4]s FROM %[5]s GROUP BY step, grouped LIMIT %[6]d`,
		prefix, query.Step, group, totals, from, analytics.MaxCells+1))
	for i := 0; i < len(rows) && err == nil; i++ {
		r := rows[i]
		r.Latency = make(analytics.Latency, len(r.buckets))
		for j, bucket := range r.buckets {
			r.Latency[bucket] = r.counts[j]
		}
		err = chart.AddPoint(analytics.Point{At: r.at, Group: r.group, Tally: &r.Tally})
	}
	return chart, err
}

// exactly is whereTraces for queries that add rows up and so cannot sift
// them afterwards: it first finds the traces that the index offers in error.
func (s *Store) exactly(q *query, project tenancy.Project, f filter.Traces) (conditions, error) {
	c := q.whereTraces(project.Name(), f)
	if f.Text == nil {
		return c, nil
	}
	doubtful, err := all[traceRow](q, fmt.Sprintf("SELECT %v FROM %s WHERE %v AND (revised OR %t)", traceColumns, liveTraces, c, f.Text.NeedsPayload()))
	opener, mistaken := s.opener(q.ctx, project), []string(nil)
	for _, row := range doubtful {
		opener.expect(row.ID, row.SpanCount)
	}
	for i := 0; i < len(doubtful) && err == nil; i++ {
		var ok bool
		if ok, err = opener.matches(f, doubtful[i]); !ok {
			mistaken = append(mistaken, doubtful[i].ID)
		}
	}
	return append(c, "trace_id NOT IN "+q.texts(mistaken)), err
}

// conversation restates trace.Trace.Conversation.
const conversation = "if(session_id != '', session_id, thread_id)"

type groupRow struct{ analytics.Group }

func (r *groupRow) fields() []any {
	return withTotals([]any{&r.Key, &r.UserID, (*instant)(&r.FirstAt), (*instant)(&r.LastAt), &r.Traces, &r.Errors}, &r.Totals)
}

// ListGroups implements ports.TotalsReader.
func (s *Store) ListGroups(
	ctx context.Context, project tenancy.Project, by analytics.Grouping, f filter.Traces, paging filter.Paging,
) (filter.Page[*analytics.Group], error) {
	q, key, having := s.query(ctx), conversation, conditions{}
	if by == analytics.ByUser {
		key = "user_id"
	}
	c, err := s.exactly(q, project, f)
	if err != nil {
		return filter.Page[*analytics.Group]{}, err
	}
	order := having.page(q, "last_at", "grouped", paging.After, paging.Limit+1)
	rows, err := all[groupRow](q, fmt.Sprintf(`SELECT %s AS grouped, minIf(user_id, user_id != ''), min(started_at), max(started_at) AS last_at, %s
		FROM %s WHERE %v AND grouped != '' GROUP BY grouped HAVING %v%s`, key, traceSums, liveTraces, c, having, order))
	groups := make([]*analytics.Group, len(rows))
	for i, row := range rows {
		groups[i] = &row.Group
	}
	return filter.PageOf(groups, paging.Limit, (*analytics.Group).Position), err
}
