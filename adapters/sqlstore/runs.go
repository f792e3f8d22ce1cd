package sqlstore

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync/atomic"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/domain/workflow"
)

// RunStore implements ports.RunStore.
type RunStore struct {
	db       *database
	engine   runEngine
	listener atomic.Pointer[func(run.News)]

	// Neither ever changes under its key. Without the blobs, each item of a map would parse the whole list.
	workflows *memo[workflowKey, *workflow.Version]
	blobs     *memo[[2]string, value.Value]
}

// runEngine is all that the run store does differently on SQLite and Postgres.
type runEngine interface {
	// update runs work in a durable transaction, perhaps twice. Work that returns a refusal has written nothing.
	update(ctx context.Context, work func(*session) error) error
	// holdOutbox keeps any other holder out until work returns. Work reads and writes through the two functions that it gets.
	holdOutbox(ctx context.Context, work func(read, write transactor) error) error
	// rowLock ends a SELECT whose rows no other transaction may change.
	rowLock() string
	steps(s *session, runID string, keys []string) ([]*run.Step, error)
	// spare is how many more queued steps than it wants a claim should look at.
	spare() int
	// share picks up to limit of the candidates, in order, and passes over those that other claims are taking.
	share(s *session, candidates []run.Ref, limit int) ([]run.Ref, error)
	// announce tells the other daemons, if the transaction commits.
	announce(s *session, queued map[run.Lane]int) error
	scrub(ctx context.Context) (erasure.Scrubbed, error)
	close() error
}

type transactor func(work func(*session) error) error

// refusal is the error of work that has written nothing, so that others may still commit beside it.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// RunsPath is where the run store of a data file lives: mcpd.runs.db beside mcpd.db.
func RunsPath(dataPath string) string {
	extension := filepath.Ext(dataPath)
	return strings.TrimSuffix(dataPath, extension) + ".runs" + extension
}

// OpenRuns opens the SQLite file at path, or creates it with mode 0600.
func OpenRuns(ctx context.Context, path string) (*RunStore, error) {
	db, err := openSQLite(ctx, path, "runs", shortLog)
	if err != nil {
		return nil, err
	}
	store := newRunStore(db)
	if store.engine, err = startRunFile(ctx, db); err != nil {
		return nil, errors.Join(err, db.close())
	}
	return store, nil
}

// OpenPostgresRuns connects to a Postgres database, and makes or upgrades its tables.
func OpenPostgresRuns(ctx context.Context, url string) (*RunStore, error) {
	db, err := openPostgres(ctx, url, "runs", readConnections)
	if err != nil {
		return nil, err
	}
	store := newRunStore(db)
	if store.engine, err = startRunServer(ctx, db, store.tell); err != nil {
		return nil, errors.Join(err, db.close())
	}
	return store, nil
}

func newRunStore(db *database) *RunStore {
	return &RunStore{db: db, workflows: newMemo[workflowKey, *workflow.Version](2 << 20), blobs: newMemo[[2]string, value.Value](8 << 20)}
}

// Close finishes the updates that were taken, and lets go of the database.
func (s *RunStore) Close() error { return errors.Join(s.engine.close(), s.db.close()) }

// UpdateRuns implements ports.RunUpdater.
func (s *RunStore) UpdateRuns(ctx context.Context, decide func(run.Stored) (run.Outcome, error)) (outcome run.Outcome, _ error) {
	err := s.engine.update(ctx, func(tx *session) error {
		view := &runView{store: s, session: tx, listed: map[string]runListing{}}
		err := contain(func() (err error) {
			outcome, err = decide(view)
			return err
		})
		if err != nil {
			return refusal{err}
		}
		return contain(func() error { return view.save(&outcome.Changes) })
	})
	if err != nil {
		return run.Outcome{}, err
	}
	s.tell(outcome.News)
	return outcome, nil
}

// contain makes an error of a panic, since work may be on the writer's goroutine, which all runs share.
func contain(work func() error) (err error) {
	defer func() {
		if panicked := recover(); panicked != nil {
			err = fmt.Errorf("panic: %v\n%s", panicked, debug.Stack())
		}
	}()
	return work()
}

// WatchRuns implements ports.RunUpdater.
func (s *RunStore) WatchRuns(listen func(run.News)) { s.listener.Store(&listen) }

func (s *RunStore) tell(news run.News) {
	if listen := s.listener.Load(); listen != nil {
		(*listen)(news)
	}
}

// ReadRuns implements ports.RunReader.
func (s *RunStore) ReadRuns(ctx context.Context, read func(run.Snapshot) error) error {
	return s.db.inSession(ctx, s.db.reader, s.db.readOptions(), func(tx *session) error { return read(&runView{store: s, session: tx}) })
}

// Scrub implements ports.RunRemover.
func (s *RunStore) Scrub(ctx context.Context) (erasure.Scrubbed, error) { return s.engine.scrub(ctx) }
