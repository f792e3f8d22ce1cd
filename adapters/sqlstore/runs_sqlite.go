package sqlstore

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"sync"
	"time"

	"modernc.org/sqlite"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/run"
)

// longestGroup is how long updates may go on joining one commit, which bounds the wait of the first.
const longestGroup = 10 * time.Millisecond

// runFile is the run store's engine on SQLite. One goroutine applies the updates in turn, and those that wait
// together share a commit. It keeps its connection, so that each statement is prepared once and not once a commit.
type runFile struct {
	db      *database
	updates chan *fileUpdate // unbuffered, so that none is taken and then dropped
	closing chan struct{}
	stopped chan struct{}
	outbox  sync.Mutex

	writing sync.Mutex
	writer  *session
}

type fileUpdate struct {
	work func(*session) error
	err  error
	done chan struct{}
}

// keptStatements prepares on the session's connection, where a statement outlives its transaction.
type keptStatements struct{ engine }

func (keptStatements) statement(s *session, query string) (statement, error) {
	return s.conn.PrepareContext(s.ctx, query)
}

func startRunFile(ctx context.Context, db *database) (*runFile, error) {
	conn, err := db.writer.Conn(ctx)
	if err != nil {
		return nil, err
	}
	// Only the newest pages are hot, and sleeping runs should take no memory.
	if _, err := conn.ExecContext(ctx, "PRAGMA cache_size = -4096"); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	f := &runFile{
		db: db, updates: make(chan *fileUpdate), closing: make(chan struct{}), stopped: make(chan struct{}),
		// A caller that gives up cannot cancel the work of the others.
		writer: &session{engine: keptStatements{db.engine}, ctx: context.Background(), conn: conn, prepared: map[string]statement{}},
	}
	go f.run()
	return f, nil
}

func (f *runFile) run() {
	defer close(f.stopped)
	for {
		select {
		case head := <-f.updates:
			f.commitFrom(head)
		case <-f.closing:
			return
		}
	}
}

func (f *runFile) commitFrom(head *fileUpdate) {
	f.writing.Lock()
	defer f.writing.Unlock()
	group, began := []*fileUpdate{head}, time.Now()
	_, err := f.writer.exec("BEGIN IMMEDIATE")
	for i := 0; i < len(group) && err == nil; i++ {
		u := group[i]
		u.err = u.work(f.writer)
		// A read that fails may have rolled the transaction back, so only a verdict on the command itself lets it go on.
		if _, refused := errors.AsType[refusal](u.err); !refused || isFromSQLite(u.err) {
			err = u.err
		}
		if err == nil && time.Since(began) < longestGroup {
			select {
			case next := <-f.updates:
				group = append(group, next)
			default:
			}
		}
	}
	if err == nil {
		_, err = f.writer.exec("COMMIT")
	}
	if err != nil {
		_, _ = f.writer.exec("ROLLBACK") // SQLite may have done so itself
		if err = f.db.explain(err); !fault.Is(err, fault.Unavailable) {
			err = fault.Busy("the run store cannot be written to", err)
		}
	}
	for _, u := range group {
		u.err = cmp.Or(err, u.err)
		close(u.done)
	}
}

func (f *runFile) update(ctx context.Context, work func(*session) error) error {
	u := &fileUpdate{work: work, done: make(chan struct{})}
	select {
	case f.updates <- u:
		<-u.done
		return u.err
	case <-f.closing:
		return fault.Busy("the run store is closing", nil)
	case <-ctx.Done():
		return fault.Busy("the run store is busy", ctx.Err())
	}
}

func (f *runFile) holdOutbox(ctx context.Context, work func(read, write transactor) error) error {
	f.outbox.Lock()
	defer f.outbox.Unlock()
	return work(
		func(read func(*session) error) error { return f.db.inSession(ctx, f.db.reader, nil, read) },
		func(write func(*session) error) error { return f.update(ctx, write) })
}

func (*runFile) rowLock() string                           { return "" }
func (*runFile) spare() int                                { return 0 }
func (*runFile) announce(*session, map[run.Lane]int) error { return nil }

func (*runFile) share(_ *session, candidates []run.Ref, _ int) ([]run.Ref, error) {
	return candidates, nil
}

func (*runFile) steps(s *session, runID string, keys []string) (steps []*run.Step, _ error) {
	for _, key := range keys {
		step, err := firstBody[run.Step](s, "SELECT body FROM run_steps WHERE run_id = ? AND key = ?", runID, key)
		if err != nil {
			return nil, err
		}
		if step != nil {
			steps = append(steps, step)
		}
	}
	return steps, nil
}

func (f *runFile) scrub(ctx context.Context) (erasure.Scrubbed, error) {
	f.writing.Lock()
	defer f.writing.Unlock()
	file, _ := f.db.engine.(sqliteFile)
	if err := file.rewrite(ctx, f.writer.conn); err != nil {
		return erasure.Scrubbed{}, err
	}
	return erasure.Scrubbed{Complete: true, Note: "No removed byte is left in the run store's file or its write-ahead log."}, nil
}

func (f *runFile) close() (err error) {
	close(f.closing)
	<-f.stopped
	for _, prepared := range f.writer.prepared {
		if kept, ok := prepared.(*sql.Stmt); ok {
			err = errors.Join(err, kept.Close())
		}
	}
	return errors.Join(err, f.writer.conn.Close())
}

func isFromSQLite(err error) bool {
	_, is := errors.AsType[*sqlite.Error](err)
	return is
}
