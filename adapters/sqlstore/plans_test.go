package sqlstore_test

import (
	"context"
	"regexp"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/sqlstore"
	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/signal"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

var (
	// wideStep reads a whole table, or all of a project's rows in it, or all of one kind.
	wideStep = regexp.MustCompile(`^SCAN |\((project|kind)=\?( AND (project|kind)=\?)?\)`)
	// smallSource is a list of values, the hits of a word, or a subquery whose own steps are judged.
	smallSource = regexp.MustCompile(`VIRTUAL TABLE|^SCAN (CONSTANT ROW|hits|found|\(subquery)`)
	// firstRowOnly stops at the first of a project's rows.
	firstRowOnly = regexp.MustCompile(`^SELECT EXISTS \(SELECT 1 FROM \w+ WHERE project = \?\)$`)
)

// The store keeps no statistics, so SQLite plans for a few rows as it does for millions.
func forbidWideSteps(t *testing.T, store interface{ WatchPlans(sqlstore.PlanWatcher) }) {
	steps := 0
	t.Cleanup(func() { fx.Equal(t, "some plan was seen", steps > 0, true) })
	store.WatchPlans(func(query, step string) {
		if steps++; wideStep.MatchString(step) && !smallSource.MatchString(step) && !firstRowOnly.MatchString(query) {
			t.Errorf("%s, in:\n%s", step, query)
		}
	})
}

func TestWorkOnOnePersonOrTraceReadsNoOtherSignals(t *testing.T) {
	t.Parallel()
	store, ctx, page := openStore(t, newPath(t)), t.Context(), filter.Paging{Limit: 10}
	forbidWideSteps(t, store)
	check := func(_ any, err error) { t.Helper(); fx.NoError(t, err) }
	for range 2 {
		fx.Write(t, store, shop, fx.Of("ann", fx.Span(1, 1, fx.Saying("rare word"), fx.With(signal.SessionID, "chat"))), fx.Span(2, 1),
			fx.Log("log", 1, 1, 0, "rare"), fx.Score("score", 1, "tone", 1), fx.Feedback("feedback", 2, "ann"))
	}

	inputs(t, store)
	narrow := []filter.Traces{{TraceID: fx.TraceID(1)}, {Text: fx.Query("rare word")}, {}}
	narrow[2].Correlation[signal.UserID] = "ann"
	for _, f := range narrow {
		check(store.ListTraces(ctx, shop, f, filter.Newest, page))
		check(store.ListSpans(ctx, shop, filter.Spans{Traces: f}, page))
	}
	check(store.ListRecords(ctx, shop, filter.Records{Kind: signal.KindLog, TraceID: fx.TraceID(1)}, page))
	check(store.ListRecords(ctx, shop, filter.Records{Kind: signal.KindLog, Text: fx.Query("rare")}, page))
	check(store.ListDocuments(ctx, shop, document.Query{Kind: "case", Traces: []string{fx.TraceID(1)}}, page))

	goOn := func(context.Context, erasure.Target) error { return nil }
	fx.Equal(t, "their signals", len(fx.Collect(t, store.SubjectSignals(ctx, shop, []string{"ann"}))), 4)
	check(store.EraseSubject(ctx, shop, []string{"ann"}, time.Now().Add(time.Hour), goOn))
	check(store.DeleteTrace(ctx, shop, fx.TraceID(2), goOn))
	fx.Write(t, store, shop, fx.Span(3, 1))
}

func TestTheAuditOfOneTargetReadsNoOtherRows(t *testing.T) {
	t.Parallel()
	log := openAuditLog(t, newPath(t))
	forbidWideSteps(t, log)
	_, err := log.ListAudit(t.Context(), shop, audit.Filter{Targets: []string{fx.TraceID(1)}}, filter.Paging{Limit: 10})
	fx.NoError(t, err)
}

func TestFindingOnePersonsRunsReadsNoOthers(t *testing.T) {
	t.Parallel()
	store, err := sqlstore.OpenRuns(t.Context(), newPath(t))
	fx.NoError(t, err)
	t.Cleanup(func() { fx.NoError(t, store.Close()) })
	forbidWideSteps(t, store)
	_, err = store.FindRuns(t.Context(), shop, run.Person{UserID: "ann", Subjects: []string{"ann"}})
	fx.NoError(t, err)
}
