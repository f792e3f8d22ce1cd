package sqlstore

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/search"
	"github.com/mcpd/mcpd/domain/signal"
)

// scope is the project that a query reads, and how to reach its rows.
type scope struct {
	project   string
	fromIndex bool     // another index narrows far more than those that begin with the project
	lead      string   // a rare word, whose hits are the best place to start
	probed    []string // words that are looked for trace by trace, since gathering their hits would cost more
}

func (s *session) scopeOf(project string, text *search.Query) (scope, error) {
	if text == nil {
		return scope{project: project}, nil
	}
	return s.planSearch(s, project, text.Words())
}

func (sc scope) restrict(q selection, alias string) {
	if sc.fromIndex {
		alias = "+" + alias // the plus keeps SQLite from the indexes that begin with the project
	}
	q.where(alias+".project = ?", sc.project)
}

// whereTraces adds the conditions of filter.Traces.Admits, those on scores, and what the index knows of the text.
func (s *session) whereTraces(q selection, t string, sc scope, f filter.Traces) {
	sc.restrict(q, t)
	q.within(t+".started_at", f.Window)
	q.within(t+".received_at", f.Received)
	if f.Among != nil {
		s.whereAmong(q, t+".trace_id", slices.Collect(maps.Keys(*f.Among)))
	}
	for field, wanted := range f.Correlation {
		q.whereIs(t+"."+columnOf(signal.Field(field)), wanted)
	}
	q.whereIs(t+".conversation", f.Correlation[signal.SessionID]) // the column with an index
	q.whereIs(t+".name", f.Name)
	if f.Model != "" {
		q.where("EXISTS (SELECT 1 FROM json_each("+t+".models) WHERE key = ?)", f.Model)
	}
	if f.Cost.IsSet() {
		q.where(t + ".priced_spans > 0")
	}
	whereMeasures(q, t, f)
	s.whereWholeTrace(q, t, t+".id", sc, f)
}

// whereMeasures adds the conditions on columns that traces and spans both have.
func whereMeasures(q selection, alias string, f filter.Traces) {
	if f.Failed != nil {
		q.where(alias+".failed = ?", *f.Failed)
	}
	between(q, alias+".ended_at - "+alias+".started_at", f.Duration)
	between(q, alias+".cost", f.Cost)
}

// whereWholeTrace adds the conditions that are on the trace even when spans are listed.
// id is the column to test against a word's hits. On the listed table, the test comes before the join.
func (s *session) whereWholeTrace(q selection, t, id string, sc scope, f filter.Traces) {
	q.whereIs(t+".trace_id", f.TraceID)
	if f.Tool != "" {
		q.where("EXISTS (SELECT 1 FROM spans called WHERE called.trace = "+t+".id AND called.type = 'tool_call' AND called.tool = ?)", f.Tool)
	}
	if f.Tag != "" {
		q.where("? IN ("+s.valuesOf(t+".tags")+")", f.Tag)
	}
	if f.Score.IsSet() {
		scores := q.subquery("records score INDEXED BY records_by_trace")
		scores.where("score.project = " + t + ".project AND score.trace_id = " + t + ".trace_id AND score.kind = 'score'")
		scores.whereIs("score.label", f.Score.Name)
		between(scores, "score.value", f.Score.Value)
		q.Where("EXISTS (?)", scores.SelectQuery)
	}
	if f.Text != nil {
		s.whereWords(q, f.Text, func(word string) string {
			if slices.Contains(sc.probed, word) {
				return fmt.Sprintf(probeForWord, t)
			}
			return s.amongHits(id, s.tracesWithWord(), word == sc.lead)
		})
	}
}
