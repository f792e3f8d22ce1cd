package clickhouse

import (
	"context"
	"fmt"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/fault"
)

const (
	// grace outlasts any write that began before a tombstone was stored.
	grace = 2 * writeTimeout
	// purgeInterval is how often the purger looks for work that nothing woke it for.
	purgeInterval = time.Minute
	pollInterval  = 200 * time.Millisecond
)

// purger removes the rows that have tombstones. Any number of daemons may run one.
type purger struct {
	woken chan struct{}
	stop  func()
}

func startPurger(db *database, log *zap.Logger) *purger {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	p := &purger{woken: make(chan struct{}, 1), stop: func() {
		cancel()
		<-done
	}}
	go func() {
		defer close(done)
		for ticks := time.Tick(purgeInterval); ; {
			select {
			case <-p.woken:
			case <-ticks:
			case <-ctx.Done():
				return
			}
			if err := db.purgeIfDue(ctx); err != nil && ctx.Err() == nil {
				log.Error("removed rows could not be deleted yet; they stay hidden, and it will be tried again", zap.Error(fault.Cause(err)))
			}
		}
	}()
	return p
}

func (p *purger) wake() { signalOnce(p.woken) }

const unpurged = "at >= (SELECT max(began_at) FROM mcpd_purges)"

// purgeIfDue gives each tombstone two rounds: one at once, and a last one when no racing write can be left.
func (db *database) purgeIfDue(ctx context.Context) error {
	if err := db.awaitMutations(ctx); err != nil { // another daemon's round may do
		return err
	}
	due, err := one[bool](db.query(ctx), fmt.Sprintf("SELECT true FROM mcpd_tombstones WHERE %s OR at < %s - %d LIMIT 1", unpurged, now, grace))
	if !due || err != nil {
		return err
	}
	return db.purge(ctx, grace)
}

// purge drops a tombstone only once it has seen that no row is left for it: a mutation can be killed, and a late row can slip past one.
func (db *database) purge(ctx context.Context, grace time.Duration) error {
	const mostRounds = 3
	if err := db.buryLateRows(ctx); err != nil {
		return err
	}
	began, err := db.now(ctx)
	if err != nil {
		return err
	}
	for round := 0; ; round++ {
		tables, err := db.tablesWithDeadRows(ctx, began)
		if err != nil {
			return err
		}
		if len(tables) == 0 {
			break
		}
		if round == mostRounds {
			return fault.Busy("removed rows are still stored after their mutations, which may have been killed", nil)
		}
		for _, table := range tables {
			if err := db.startDeleting(ctx, table, isAmong(table, tombstones)); err != nil {
				return err
			}
		}
		if err := db.awaitMutations(ctx); err != nil {
			return err
		}
	}
	if err := db.insert(ctx, "mcpd_purges", columns{"began_at"}, [][]any{{began}}); err != nil {
		return err
	}
	return db.deleteNow(ctx, "mcpd_tombstones", fmt.Sprintf("at < %d", began-int64(grace)))
}

// isAmong is the condition that a table's row has one of some ids. It names no row, since the server keeps the text of a mutation.
func isAmong(table, rowIDs string) string {
	if table == "mcpd_traces" {
		return "arrayExists(piece -> piece IN " + rowIDs + ", pieces)"
	}
	return "row_id IN " + rowIDs
}

func (db *database) tablesWithDeadRows(ctx context.Context, buriedBefore int64) ([]string, error) {
	var probes []string
	for _, table := range []string{"mcpd_traces", "mcpd_pieces", "mcpd_piece_words", "mcpd_records", "mcpd_record_copies", "mcpd_subjects", "mcpd_documents"} {
		dead := isAmong(table, fmt.Sprintf("(SELECT row_id FROM mcpd_tombstones WHERE at < %d)", buriedBefore))
		probes = append(probes, fmt.Sprintf("(SELECT '%[1]s' FROM %[1]s WHERE %[2]s LIMIT 1)", table, dead))
	}
	return column[string](db.query(ctx), strings.Join(probes, " UNION ALL "))
}

// buryLateRows is for a daemon that died between storing an erased trace's rows and finding that out.
func (db *database) buryLateRows(ctx context.Context) error {
	lately := fmt.Sprintf("mcpd_erased_traces WHERE erased_at > greatest((SELECT max(began_at) FROM mcpd_purges) - %d, 0)", 2*grace)
	return db.query(ctx).exec(fmt.Sprintf(`INSERT INTO mcpd_tombstones (row_id) SELECT row_id FROM (
			SELECT project, trace_id AS anchor, row_id, received_at FROM mcpd_pieces WHERE trace_id IN %[2]s
			UNION ALL SELECT project, if(trace_id != '', trace_id, span_id), row_id, received_at FROM mcpd_records WHERE trace_id IN %[2]s OR span_id IN %[2]s
		) AS stored JOIN (SELECT project, anchor, until FROM %[1]s) AS erased USING (project, anchor) WHERE received_at < until AND %[3]s`,
		lately, "(SELECT anchor FROM "+lately+")", alive))
}

func (db *database) startDeleting(ctx context.Context, table, condition string) error {
	return db.ddl(ctx, "ALTER TABLE "+db.local(table)+" "+db.onCluster()+" DELETE WHERE "+condition)
}

// deleteNow deletes by a condition on the rows themselves, and waits. It starts no mutation if no row fits.
func (db *database) deleteNow(ctx context.Context, table, condition string) error {
	some, err := one[bool](db.query(ctx), "SELECT true FROM "+table+" WHERE "+condition+" LIMIT 1")
	if !some || err != nil {
		return err
	}
	if err := db.startDeleting(ctx, table, condition); err != nil {
		return err
	}
	return db.awaitMutations(ctx)
}

// ours picks this store's tables from one of the server's own.
func (db *database) ours(systemTable string) string {
	return db.system(systemTable) + " WHERE database = " + literal(db.name) + " AND startsWith(table, 'mcpd_')"
}

// awaitMutations waits for those that have been started so far, unless one fails.
func (db *database) awaitMutations(ctx context.Context) error {
	running := db.ours("mutations") + " AND NOT is_done"
	if err := db.awaitNone(ctx, running+" AND latest_fail_reason = ''", "table || mutation_id"); err != nil {
		return err
	}
	failing, err := one[string](db.query(ctx), "SELECT table FROM "+running+" AND latest_fail_reason != '' LIMIT 1")
	if failing != "" {
		return fault.Busy("a mutation of "+failing+" is failing; system.mutations says why", nil)
	}
	return err
}

// awaitNone waits until none is left of the rows that a table has now.
func (db *database) awaitNone(ctx context.Context, rows, id string) error {
	left, err := column[string](db.query(ctx), "SELECT "+id+" FROM "+rows)
	for pause := pollInterval / 16; len(left) > 0 && err == nil; pause = min(2*pause, pollInterval) {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
		q := db.query(ctx)
		left, err = column[string](q, "SELECT "+id+" FROM "+rows+" AND "+id+" IN "+q.texts(left))
	}
	return err
}

// pendingDeletes counts the running mutations, or the one that is about to start.
func (db *database) pendingDeletes(ctx context.Context) (int64, error) {
	return one[int64](db.query(ctx), "SELECT toInt64(max(n)) FROM (SELECT count() AS n FROM "+db.ours("mutations")+
		" AND NOT is_done UNION ALL SELECT least(count(), 1) FROM mcpd_tombstones WHERE "+unpurged+")")
}

// Scrub implements ports.Remover. A mutation writes new parts, and the server removes the old ones a few seconds later.
func (s *Store) Scrub(ctx context.Context) (erasure.Scrubbed, error) {
	err := s.purge(ctx, grace)
	if err == nil {
		err = s.awaitNone(ctx, s.ours("parts")+" AND NOT active", "table || name")
	}
	return erasure.Scrubbed{Complete: err == nil, Note: "Every part that held a removed row was rewritten, and the old parts are gone. " +
		"Detached and frozen parts, backups and the file system's free blocks are out of mcpd's reach."}, err
}
