package access_test

import (
	"context"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/app/access"
	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/tenancy"
)

type failureCount int

func (n *failureCount) CountAuditFailure() { *n++ }

// carefulLog fails once its context has ended, as a database does.
type carefulLog struct{ memory.AuditLog }

func (l *carefulLog) AppendAudit(ctx context.Context, project tenancy.Project, entries ...audit.Entry) (audit.Head, error) {
	if err := ctx.Err(); err != nil {
		return audit.Head{}, err
	}
	return l.AuditLog.AppendAudit(ctx, project, entries...)
}

func newRecorder() (*access.RecordAccess, *failureCount, *observer.ObservedLogs) {
	core, logs := observer.New(zap.InfoLevel)
	failures := new(failureCount)
	return &access.RecordAccess{Store: new(carefulLog), Meter: failures, Log: zap.New(core), Now: time.Now}, failures, logs
}

func TestAHeadIsLoggedOnceEvenIfItsRequestHasEnded(t *testing.T) {
	recorder, failures, logs := newRecorder()
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	recorder.Run(ended, "acme", audit.Entry{Outcome: audit.Served})
	recorder.Run(ended, "acme", audit.Entry{Outcome: audit.Served})
	recorder.LogHeads()
	recorder.LogHeads()
	if lines := logs.All(); *failures != 0 || len(lines) != 1 || lines[0].ContextMap()["seq"] != int64(2) {
		t.Errorf("%d failures, log %v", *failures, lines)
	}
}

func TestWhatWasServedIsNeverDroppedOverAProjectsName(t *testing.T) {
	for outcome, want := range map[audit.Outcome]int{audit.Served: 1, audit.Refused: 0} {
		recorder, failures, logs := newRecorder()
		recorder.Run(t.Context(), "no\nproject", audit.Entry{Action: "scrub", Outcome: outcome})
		if int(*failures) != want || logs.FilterField(zap.String("action", "scrub")).Len() != want {
			t.Errorf("%s: %d failures, log %v", outcome, *failures, logs.All())
		}
	}
}

// busyLog gains a row whenever its heads have been read.
type busyLog struct{ memory.AuditLog }

func (l *busyLog) AuditHeads(ctx context.Context, project tenancy.Project) ([]audit.Head, error) {
	heads, _ := l.AuditLog.AuditHeads(ctx, project)
	_, err := l.AppendAudit(ctx, project, audit.Entry{})
	return heads, err
}

func TestALogThatGrowsWhileItIsVerifiedIsIntact(t *testing.T) {
	project, _ := tenancy.Everything().Enter("acme")
	store := new(busyLog)
	if _, err := store.AppendAudit(t.Context(), project, audit.Entry{}); err != nil {
		t.Fatal(err)
	}
	verdict, err := access.VerifyAudit{Store: store}.Run(t.Context(), project)
	if err != nil || verdict.Broken != nil || verdict.Rows != 1 || verdict.Heads[0].Seq != 1 {
		t.Errorf("%+v, error %v", verdict, err)
	}
}
