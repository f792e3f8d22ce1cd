package sqlstore

import (
	"context"
	"encoding/json"
	"iter"
	"strings"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// Chart implements ports.TotalsReader. Whole hours come from rollups where they can answer, and the rest from the rows.
func (s *Store) Chart(ctx context.Context, project tenancy.Project, query analytics.Query) (*analytics.Chart, error) {
	return read(ctx, s.db, func(s *session) (*analytics.Chart, error) {
		chart, window := analytics.NewChart(query), query.Filter.Window
		hours, ok := query.RolledUp()
		if !ok {
			return chart, s.chartRows(chart, project, window)
		}
		q := s.selectFrom("rollups", rollupColumns.String())
		q.where("project = ? AND unit = ?", project.Name(), query.Unit())
		q.within("hour", hours)
		err := feed(each[rollupRow](s, q.String(), *q.values...), func(r *rollupRow) error { return chart.AddRollup(r.key, &r.Tally) })
		for _, edge := range []filter.Window{{From: window.From, To: hours.From}, {From: hours.To, To: window.To}} {
			if err == nil && edge.From.Before(edge.To) {
				err = s.chartRows(chart, project, edge)
			}
		}
		return chart, err
	})
}

func (s *session) chartRows(chart *analytics.Chart, project tenancy.Project, window filter.Window) error {
	f := chart.Filter
	if f.Window = window; chart.Unit() != analytics.Traces {
		f.Window = filter.Window{}
	}
	sc, err := s.scopeOf(project.Name(), f.Text)
	if err != nil {
		return err
	}
	exactly, err := s.exactConditions(sc, f)
	if err != nil {
		return err
	}
	if chart.Unit() == analytics.Traces {
		q := s.selectFrom("traces t", traceColumns.of("t"))
		exactly(q, "t")
		return feed(each[traceRow](s, q.String(), *q.values...), func(r *traceRow) error { return chart.AddTrace(&r.Trace) })
	}
	var q selection
	if sc.fromIndex || narrowestIndex(f, sc) != "" {
		q = s.selectFrom("traces t CROSS JOIN spans s ON s.trace = t.id", spanColumns.of("s"))
		// A trace lasts as long as its spans do, so the spans of those outside the window go unread.
		q.within("+t.ended_at", filter.Window{From: window.From})
		q.within("+t.started_at", filter.Window{To: window.To})
	} else {
		q = s.selectFrom("spans s JOIN traces t ON t.id = s.trace", spanColumns.of("s"))
		q.where("s.project = ?", project.Name())
	}
	exactly(q, "t")
	q.within("s.started_at", window)
	if chart.Unit() == analytics.ToolCalls {
		q.where("s.type = 'tool_call'")
	} else {
		q.where("s.type IN ('model_generation', 'embedding')")
	}
	return feed(each[spanRow](s, q.String(), *q.values...), func(r *spanRow) error { return chart.AddSpan(&r.Node) })
}

func feed[R any](rows iter.Seq2[R, error], take func(R) error) error {
	for next, err := range rows {
		if err == nil {
			err = take(next)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// exactConditions is whereTraces for queries that add rows up and so cannot sift
// them afterwards: it first finds the traces that the index offers in error.
func (s *session) exactConditions(sc scope, f filter.Traces) (func(q selection, alias string), error) {
	var mistaken []int64
	if f.Text != nil {
		q := s.selectFrom("traces t", traceColumns.of("t"))
		s.whereTraces(q, "t", sc, f)
		if !f.Text.NeedsPayload() {
			q.where("t.revised")
		}
		doubtful, err := fetch[traceRow](s, q)
		if err != nil {
			return nil, err
		}
		for _, row := range doubtful {
			ok, err := s.openTrace(sc.project, row).matches(f)
			if err != nil {
				return nil, err
			}
			if !ok {
				mistaken = append(mistaken, row.id)
			}
		}
	}
	list, err := json.Marshal(mistaken)
	return func(q selection, alias string) {
		s.whereTraces(q, alias, sc, f)
		if len(mistaken) > 0 {
			q.where(alias+".id NOT IN (SELECT CAST(value AS BIGINT) FROM ("+s.valuesOf("?")+") mistaken)", string(list))
		}
	}, err
}

type groupRow struct{ analytics.Group }

func (r *groupRow) fields() []any {
	return withTotals([]any{&r.Key, (*optional)(&r.UserID), (*nanos)(&r.FirstAt), (*nanos)(&r.LastAt), &r.Traces, &r.Errors}, &r.Totals)
}

var groupSums = "min(t.user_id), min(t.started_at), max(t.started_at), count(*), count(*) FILTER (WHERE t.failed), sum(t." +
	strings.Join(totalsColumns, "), sum(t.") + ")"

// ListGroups implements ports.TotalsReader. It finds a page of keys by walking back
// in time to each group's latest trace, and adds up only those groups.
func (s *Store) ListGroups(
	ctx context.Context, project tenancy.Project, by analytics.Grouping, f filter.Traces, paging filter.Paging,
) (filter.Page[*analytics.Group], error) {
	key, index := "conversation", "traces_by_conversation"
	if by == analytics.ByUser {
		key, index = "user_id", "traces_by_user"
	}
	groups, err := read(ctx, s.db, func(s *session) (groups []*analytics.Group, err error) {
		sc, err := s.scopeOf(project.Name(), f.Text)
		if err != nil {
			return nil, err
		}
		exactly, err := s.exactConditions(sc, f)
		if err != nil {
			return nil, err
		}
		q := s.selectFrom("traces t INDEXED BY "+index, "t."+key+", "+groupSums)
		later := q.subquery("traces later INDEXED BY " + index)
		exactly(later, "later")
		later.where("later.project = latest.project AND later." + key + " = latest." + key)
		later.where("later.started_at >= latest.started_at AND (later.started_at > latest.started_at OR later.id > latest.id)")

		keys := selection{q.NewSelect().TableExpr("traces latest").ColumnExpr("latest." + key), q.values}
		exactly(keys, "latest")
		keys.Where("+latest."+key+" IS NOT NULL").Where("NOT EXISTS (?)", later.SelectQuery)
		keys.page("latest.started_at", "latest."+key, paging.After, paging.Limit+1)

		exactly(q, "t")
		q.where("t.project = ? AND t."+key+" IS NOT NULL", project.Name())
		q.Where("t."+key+" IN (?)", keys.SelectQuery).GroupExpr("t." + key).OrderExpr("max(t.started_at) DESC, t." + key + " DESC")
		rows, err := fetch[groupRow](s, q)
		for _, row := range rows {
			groups = append(groups, &row.Group)
		}
		return groups, err
	})
	return filter.PageOf(groups, paging.Limit, (*analytics.Group).Position), err
}
