package sqlstore_test

import (
	"context"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/sqlstore"
	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/signal"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
	"github.com/mcpd/mcpd/test/databases"
)

var (
	readsRows = regexp.MustCompile(`^(SCAN|SEARCH) `)
	// seeksByID has an equality on a column that few rows share.
	seeksByID = regexp.MustCompile(`[( ](rowid|id|seq|trace|\w+_id|conversation|anchor|target|subject|hour)=\?`)
	// smallSource is a list of values, the hits of a word, or a subquery whose own steps are judged.
	smallSource = regexp.MustCompile(`^SCAN (json_each |\w+ VIRTUAL TABLE INDEX \d+:[M=]|CONSTANT ROW|hits|found|\(subquery)`)
	// firstRowOnly stops at the first of a project's rows.
	firstRowOnly = regexp.MustCompile(`^SELECT EXISTS \(SELECT 1 FROM \w+ WHERE project = \?\)$`)
)

// A window and a cursor are what draw SQLite to the indexes by time.
var (
	oneDay = filter.Window{From: fx.At(-time.Hour), To: fx.At(23 * time.Hour)}
	pages  = []filter.Paging{{Limit: 10}, {Limit: 10, After: &filter.Position{Key: filter.Nanos(oneDay.To), ID: "z"}}}
)

// forbidWideSteps returns a check of each call's result. The store keeps no statistics, so SQLite plans for a few rows as it does for millions.
func forbidWideSteps(t *testing.T, store interface{ WatchPlans(sqlstore.PlanWatcher) }) func(any, error) {
	reads := 0
	store.WatchPlans(func(query, step string) {
		if !readsRows.MatchString(step) {
			return
		}
		reads++
		narrow := seeksByID.MatchString(step) || smallSource.MatchString(step) || firstRowOnly.MatchString(query)
		if !narrow || strings.Contains(step, "AUTOMATIC") {
			t.Errorf("%s, in:\n%s", step, query)
		}
	})
	return func(_ any, err error) {
		t.Helper()
		fx.NoError(t, err)
		fx.Equal(t, "its plan was seen", reads > 0, true)
		reads = 0
	}
}

func TestWorkOnOnePersonOrTraceReadsNoOtherSignals(t *testing.T) {
	t.Parallel()
	store, ctx := openStore(t, newPath(t)), t.Context()
	check := forbidWideSteps(t, store)
	for range 2 {
		check(fx.Offer(ctx, store, shop, fx.Of("ann", fx.Span(1, 1, fx.Saying("rare word"), fx.With(signal.SessionID, "chat"))), fx.Span(2, 1),
			fx.Log("log", 1, 1, 0, "rare"), fx.Score("score", 1, "tone", 1), fx.Feedback("feedback", 2, "ann")))
	}

	ann := signal.Correlation{signal.UserID: "ann"}
	check(inputs(t, store), nil)
	for _, window := range []filter.Window{{}, oneDay} {
		for _, page := range pages {
			for _, f := range []filter.Traces{{TraceID: fx.TraceID(1)}, {Text: fx.Query("rare word")}, {Correlation: ann}} {
				f.Window = window
				check(store.ListTraces(ctx, shop, f, filter.Newest, page))
				check(store.ListSpans(ctx, shop, filter.Spans{Traces: f}, page))
			}
			for _, field := range []signal.Field{signal.SessionID, signal.ThreadID, signal.ResourceID, signal.RunID, signal.RequestID, signal.ExperimentID} {
				f := filter.Traces{Window: window}
				f.Correlation[field] = "one"
				check(store.ListTraces(ctx, shop, f, filter.Newest, page))
			}
			for _, f := range []filter.Records{{TraceID: fx.TraceID(1)}, {Text: fx.Query("rare")}, {Correlation: ann, Label: "info"}} {
				f.Kind, f.Window = signal.KindLog, window
				check(store.ListRecords(ctx, shop, f, page))
			}
		}
	}
	for _, f := range []filter.Traces{{Text: fx.Query("rare")}, {Correlation: ann}, {Correlation: signal.Correlation{signal.SessionID: "chat"}}} {
		f.Window = oneDay
		check(store.Chart(ctx, shop, analytics.Query{Filter: f, Step: time.Hour}))
		check(store.Chart(ctx, shop, analytics.Query{Filter: f, Step: time.Hour, GroupBy: "model"}))
	}
	check(store.ListDocuments(ctx, shop, document.Query{Kind: "case", Traces: []string{fx.TraceID(1)}}, pages[0]))

	goOn := func(context.Context, erasure.Target) error { return nil }
	check(fx.Collect(t, store.SubjectSignals(ctx, shop, []string{"ann"})), nil)
	check(store.EraseSubject(ctx, shop, []string{"ann"}, time.Now().Add(time.Hour), goOn))
	check(store.DeleteTrace(ctx, shop, fx.TraceID(2), goOn))
	check(fx.Offer(ctx, store, shop, fx.Span(3, 1)))
}

func TestTheAuditOfOneTargetReadsNoOtherRows(t *testing.T) {
	t.Parallel()
	log := openAuditLog(t, newPath(t))
	check := forbidWideSteps(t, log)
	for _, page := range pages {
		check(log.ListAudit(t.Context(), shop, audit.Filter{Targets: []string{fx.TraceID(1)}, Window: oneDay}, page))
	}
}

func TestFindingOnePersonsRunsReadsNoOthers(t *testing.T) {
	t.Parallel()
	store, err := sqlstore.OpenRuns(t.Context(), newPath(t))
	fx.NoError(t, err)
	t.Cleanup(func() { fx.NoError(t, store.Close()) })
	check := forbidWideSteps(t, store)
	check(store.FindRuns(t.Context(), shop, run.Person{UserID: "ann", Subjects: []string{"ann"}}))
}

func TestPostgresGathersAWordsHitsOnceWithoutStatistics(t *testing.T) {
	t.Parallel()
	store := openPostgres(t, databases.Postgres(t))
	var signals []signal.Signal
	for n := 1; n <= 2100; n++ {
		text := "hello world"
		if n%10 == 0 {
			text += " rare"
		}
		signals = append(signals, fx.Span(n, n, fx.Saying(text)))
	}
	fx.Write(t, store, shop, signals...)

	scans := 0
	store.WatchPlans(func(query, step string) {
		if strings.Contains(step, "Scan on chunk_words ") {
			if scans++; !strings.HasSuffix(step, "loops=1)") && !strings.HasSuffix(step, "(never executed)") {
				t.Errorf("%s, in:\n%s", step, query)
			}
		}
	})
	for _, text := range []string{"hello world", "hello rare"} {
		f := filter.Traces{Text: fx.Query(text)}
		_, err := store.ListTraces(t.Context(), shop, f, filter.Newest, pages[0])
		fx.NoError(t, err)
		_, err = store.ListSpans(t.Context(), shop, filter.Spans{Traces: f}, pages[0])
		fx.NoError(t, err)
	}
	fx.Equal(t, "the scans were seen", scans > 0, true)
}
