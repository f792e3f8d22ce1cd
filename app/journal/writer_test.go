package journal_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"go.uber.org/zap"

	writer "github.com/mcpd/mcpd/app/journal"
	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/journal"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/ports"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

type recordings struct {
	ports.Recordings
	mu          sync.Mutex
	spansFail   bool
	rows, spans map[string]int // by project
}

func (r *recordings) StoreAudit(_ context.Context, project string, entries []audit.Entry) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.rows[project] += len(entries)
	return nil
}

func (r *recordings) StoreSpans(_ context.Context, project string, spans []signal.Signal) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.spansFail {
		return errors.New("the disk is full")
	}
	r.spans[project] += len(spans)
	return nil
}

func TestAFullQueueRefusesCallsAndLosesNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stored := &recordings{spansFail: true, rows: map[string]int{}, spans: map[string]int{}}
		redactor, err := redaction.New(redaction.Config{})
		fx.NoError(t, err)
		w := &writer.Writer{Recordings: stored, Redactor: redactor, Project: "main", ClientProjects: map[string]string{"other": "team"}, Log: zap.NewNop()}
		stop := w.Start()
		large := &journal.Call{Input: []byte(`"` + strings.Repeat("x", 100_000) + `"`)}
		admitted := 0
		for ; w.Room(t.Context()) == nil; admitted++ {
			if w.Note(journal.Event{Principal: "agent", Call: large}); admitted > 1000 {
				t.Fatal("the queue has no bound")
			}
		}
		w.Note(journal.Event{Principal: "other"}) // an administrator's change does not ask for room

		stored.mu.Lock()
		stored.spansFail = false
		stored.mu.Unlock()
		fx.NoError(t, w.Flush(t.Context()))
		fx.NoError(t, w.Room(t.Context()))
		w.Note(journal.Event{Principal: "agent", Call: large})
		fx.NoError(t, stop(t.Context()))
		fx.Equal(t, "rows", stored.rows, map[string]int{"main": admitted + 1, "team": 1})
		fx.Equal(t, "spans", stored.spans, map[string]int{"main": admitted + 1})
	})
}

func TestOneLargeCallLeavesRoomForOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := &writer.Writer{} // not started, so nothing is stored
		large := journal.Event{Call: &journal.Call{Output: make([]byte, 16<<20)}}
		var room []bool
		for range 4 {
			w.Note(large)
			room = append(room, w.Room(t.Context()) == nil)
		}
		fx.Equal(t, "room after each", room, []bool{true, true, true, false})
	})
}
