package privacy_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/app/privacy"
	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
	"github.com/mcpd/mcpd/ports"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

var (
	shop     = fx.Project("shop")
	errStuck = errors.New("stuck")
)

func now() time.Time { return fx.Received }

// module keeps something derived from signals.
type module struct {
	failure error
	told    []erasure.Target
}

func (m *module) EraseDerived(_ context.Context, _ tenancy.Project, target erasure.Target) error {
	m.told = append(m.told, target)
	return m.failure
}

func newEraser(t *testing.T, store *memory.Store, derived ...ports.DerivedEraser) privacy.EraseSubject {
	redactor, err := redaction.New(redaction.Config{Off: true})
	fx.NoError(t, err)
	return privacy.EraseSubject{Finder: store, Remover: store, Catalog: store, Derived: derived, Redactor: redactor, Now: now}
}

func TestAnErasureThatAModuleFailedIsCompletedByRepeating(t *testing.T) {
	store, first, second := &memory.Store{}, &module{}, &module{failure: errStuck}
	fx.Write(t, store, shop, fx.Of("ann", fx.Span(1, 1)))
	erase := newEraser(t, store, first, second)
	_, err := erase.Count(t.Context(), shop, "ann")
	fx.NoError(t, err)
	fx.Equal(t, "targets of a count", first.told, nil)
	if _, err := erase.Run(t.Context(), shop, "ann"); !errors.Is(err, errStuck) {
		t.Fatalf("error %v, want the module's", err)
	}
	second.failure = nil
	report, err := erase.Run(t.Context(), shop, "ann")
	fx.NoError(t, err)
	fx.Equal(t, "deleted", report.Deleted(), 2)
	target := erasure.Target{Identifiers: []string{"ann"}, TraceIDs: map[string]bool{fx.TraceID(1): true}, SpanIDs: map[string]bool{fx.SpanID(1): true}}
	fx.Equal(t, "targets", append(first.told, second.told...), []erasure.Target{target, target, target, target})
}

func TestLateSignalsAreRefusedFor24Hours(t *testing.T) {
	store := &memory.Store{}
	fx.Write(t, store, shop, fx.Of("ann", fx.Span(1, 1)))
	_, err := newEraser(t, store).Run(t.Context(), shop, "ann")
	fx.NoError(t, err)
	for after, want := range map[time.Duration]bool{24*time.Hour - 1: true, 24 * time.Hour: false} {
		refused, err := fx.Offer(t.Context(), store, shop, fx.Arrived(now().Add(after), fx.Span(1, 2)))
		fx.NoError(t, err)
		fx.Equal(t, "refused after "+after.String(), refused[fx.TraceID(1)], want)
	}
}

func TestDeletingATraceTellsTheModules(t *testing.T) {
	store, derived := &memory.Store{}, &module{}
	fx.Write(t, store, shop, fx.Span(1, 1), fx.Score("s", 1, "fit", 1))
	remove := privacy.DeleteTrace{Remover: store, Catalog: store, Derived: []ports.DerivedEraser{derived}}
	deletion, err := remove.Run(t.Context(), shop, fx.TraceID(1))
	fx.NoError(t, err)
	fx.Equal(t, "deletion", deletion, privacy.Deletion{Rows: 3})
	fx.Equal(t, "the module's traces", derived.told[0].TraceIDs, map[string]bool{fx.TraceID(1): true})
	if _, err := remove.Run(t.Context(), shop, fx.TraceID(1)); !errors.Is(err, trace.ErrNotFound) {
		t.Errorf("a repeat: error %v, want not found", err)
	}
}

// stuckInA cannot sweep the project "a".
type stuckInA struct{ *memory.Store }

func (s stuckInA) Sweep(ctx context.Context, project tenancy.Project, cutoff time.Time) (erasure.Counts, error) {
	if project.Name() == "a" {
		return erasure.Counts{}, errStuck
	}
	return s.Store.Sweep(ctx, project, cutoff)
}

func TestASweepGoesOnPastAFailureAndForgetsErasedTraces(t *testing.T) {
	store := &memory.Store{}
	for _, name := range []string{"b", "c"} {
		fx.Write(t, store, fx.Project(name), fx.Arrived(now().Add(-2*time.Hour), fx.Span(1, 1)))
	}
	fx.NoError(t, store.RestoreMarks(t.Context(), shop, []erasure.Mark{{Kind: erasure.ErasedMark, Anchor: fx.TraceID(1), Until: now()}}))
	core, logged := observer.New(zap.InfoLevel)
	privacy.SweepExpired{Store: stuckInA{store}, Log: zap.New(core), Now: now, Windows: func() map[string]time.Duration {
		return map[string]time.Duration{"a": time.Hour, "b": time.Hour, "c": 3 * time.Hour}
	}}.Run(t.Context())
	fx.Equal(t, "log", fx.Map(logged.All(), func(e observer.LoggedEntry) []any { return []any{e.ContextMap()["project"], e.Message} }),
		[][]any{{"a", "retention failed, and will be tried again"}, {"b", "retention removed old data"}})
	fx.Equal(t, "marks in a project with no window", fx.Collect(t, store.Marks(t.Context(), shop)), nil)
}
