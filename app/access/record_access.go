// Package access holds the use cases of the audit log.
package access

import (
	"context"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

// writeTimeout is the longest that a stuck audit store holds up an answer.
const writeTimeout = 5 * time.Second

// RecordAccess writes audit rows.
type RecordAccess struct {
	Store ports.AuditWriter
	Meter ports.AuditMeter
	Log   *zap.Logger
	Now   func() time.Time

	mu       sync.Mutex
	unlogged map[[2]string]audit.Head // by project and writer
}

// Run records an entry under the named project, which the caller need not reach: refusals are
// recorded too. It never fails the request: a row that cannot be written goes to the log.
func (uc *RecordAccess) Run(ctx context.Context, projectName string, entry audit.Entry) {
	project, err := tenancy.Everything().Enter(projectName)
	if err != nil && entry.Outcome == audit.Refused {
		return // no project can have that name, so nothing was at stake
	}
	entry.At, entry.Subject, entry.Target = uc.Now(), signal.CleanLabel(entry.Subject), signal.CleanLabel(entry.Target)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	if err == nil {
		err = uc.RunAll(ctx, project, []audit.Entry{entry})
	}
	if err != nil {
		uc.Meter.CountAuditFailure()
		uc.Log.Error("an audit row could not be written", zap.Error(fault.Cause(err)),
			zap.Time("at", entry.At), zap.String("project", projectName), zap.String("principal", entry.Principal),
			zap.String("key_name", entry.KeyName), zap.String("subject", entry.Subject), zap.String("action", entry.Action),
			zap.String("target", entry.Target), zap.Strings("trace_ids", entry.TraceIDs), zap.String("outcome", string(entry.Outcome)))
	}
}

// RunAll records entries that keep their own times. Unlike Run, it leaves a failure to the caller, who will try again.
func (uc *RecordAccess) RunAll(ctx context.Context, project tenancy.Project, entries []audit.Entry) error {
	head, err := uc.Store.AppendAudit(ctx, project, entries...)
	if err == nil {
		uc.remember(head)
	}
	return err
}

func (uc *RecordAccess) remember(head audit.Head) {
	uc.mu.Lock()
	defer uc.mu.Unlock()
	if uc.unlogged == nil {
		uc.unlogged = map[[2]string]audit.Head{}
	}
	if chain := [2]string{head.Project, head.Writer}; head.Seq > uc.unlogged[chain].Seq {
		uc.unlogged[chain] = head
	}
}

// LogHeads logs the head of each chain that has grown since the last call. Kept
// elsewhere, a head shows up even a chain that was rewritten from end to end.
func (uc *RecordAccess) LogHeads() {
	uc.mu.Lock()
	heads := uc.unlogged
	uc.unlogged = nil
	uc.mu.Unlock()
	for _, head := range heads {
		uc.Log.Info("audit head", zap.String("project", head.Project), zap.String("writer", head.Writer),
			zap.Int64("seq", head.Seq), zap.String("hash", head.Hash))
	}
}
