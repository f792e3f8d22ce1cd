package ingest_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/app/ingest"
	"github.com/mcpd/mcpd/domain/admission"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/pricing"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/scope"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/ports"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// daemon is the use case with fakes all round it.
type daemon struct {
	*ingest.IngestSignals
	store    *memory.Store
	counted  meter
	policies map[string]admission.Policy
	caller   scope.Caller
	now      time.Time
}

type meter map[string]int

func (m meter) CountSignals(kind signal.Kind, outcome ports.Outcome, n int) {
	m[string(kind)+" "+string(outcome)] += n
}

func newDaemon(t *testing.T) *daemon {
	redactor, err := redaction.New(redaction.Config{})
	fx.NoError(t, err)
	d := &daemon{
		store: &memory.Store{}, counted: meter{}, policies: map[string]admission.Policy{},
		caller: scope.NewKeyring(nil, nil).Identify(""), now: fx.At(time.Hour),
	}
	ids := 0
	d.IngestSignals = &ingest.IngestSignals{
		Store: d.store, Meter: d.counted, Redactor: redactor,
		Prices: pricing.NewTable(nil, []pricing.Override{{Model: "large", Tiers: pricing.Tiers{{Rates: pricing.Rates{Input: 2e6, Output: 10e6}}}}}),
		Now:    func() time.Time { return d.now },
		NewID:  func() string { ids++; return fmt.Sprint("made-", ids) },
		Policy: func(project string) admission.Policy {
			if policy, ok := d.policies[project]; ok {
				return policy
			}
			return admission.Policy{SampleRate: 1}
		},
	}
	return d
}

func (d *daemon) try(t *testing.T, signals ...signal.Signal) (ingest.Result, error) {
	return d.Run(t.Context(), ingest.Request{Caller: d.caller, Project: "shop", Signals: signals})
}

func (d *daemon) send(t *testing.T, signals ...signal.Signal) ingest.Result {
	t.Helper()
	result, err := d.try(t, signals...)
	fx.NoError(t, err)
	return result
}

// spans returns what a project holds, by trace and span.
func (d *daemon) spans(t *testing.T, project string) []*signal.Span {
	t.Helper()
	page, err := d.store.ListSpans(t.Context(), fx.Project(project), filter.Spans{}, filter.Paging{Limit: 1000})
	fx.NoError(t, err)
	slices.Reverse(page.Items)
	return page.Items
}

func (d *daemon) records(t *testing.T, kind signal.Kind) []signal.Record {
	t.Helper()
	return fx.Collect(t, d.store.EachRecord(t.Context(), fx.Project("shop"), filter.Records{Kind: kind}))
}

func in(project string) fx.Option { return func(s *signal.Span) { s.Project = project } }

func tracesOf[S signal.Signal](signals []S) []int {
	return fx.Map(signals, func(s S) int { return fx.Number(s.Base().TraceID) })
}

func rejections(result ingest.Result) []string {
	return fx.Map(result.Rejected, func(r ingest.Rejection) string { return fmt.Sprintf("%s %d: %v", r.Kind, r.Index, r.Reason) })
}
