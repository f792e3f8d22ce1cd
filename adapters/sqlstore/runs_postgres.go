package sqlstore

import (
	"context"
	"crypto/rand"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/run"
)

// runServer is the run store's engine on Postgres. Each update is a transaction of its own on the pool, and the server
// groups their syncs. The database's other connection listens for the tasks that other daemons queue.
type runServer struct {
	db      *database
	origin  string // tells this daemon's notices from the others'
	channel string
	stop    context.CancelFunc
	stopped chan struct{}
}

// notice is the payload of a NOTIFY. With no lanes it stands for any.
type notice struct {
	Origin string
	Lanes  []run.Lane
	Counts []int
}

func startRunServer(ctx context.Context, db *database, tell func(run.News)) (*runServer, error) {
	p := &runServer{db: db, origin: rand.Text(), stopped: make(chan struct{})}
	// Channels belong to the database, which other schemas may share.
	if err := db.reader.QueryRowContext(ctx, "SELECT 'mcpd runs ' || 'runs'::regclass::oid").Scan(&p.channel); err != nil {
		return nil, err
	}
	ctx, p.stop = context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		defer close(p.stopped)
		for ctx.Err() == nil {
			_ = p.listen(ctx, tell) // an outage shows in every update, and waiting claims look again by themselves
			select {
			case <-time.After(time.Second):
			case <-ctx.Done():
			}
		}
	}()
	return p, nil
}

func (p *runServer) listen(ctx context.Context, tell func(run.News)) error {
	conn, err := p.db.writer.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(raw any) error {
		server := raw.(*stdlib.Conn).Conn()
		_, err := server.Exec(ctx, "LISTEN "+pgx.Identifier{p.channel}.Sanitize())
		if err == nil {
			tell(run.News{Missed: true})
		}
		for err == nil {
			heard, waitErr := server.WaitForNotification(ctx)
			if err = waitErr; err == nil {
				p.hear(heard.Payload, tell)
			}
		}
		return errors.Join(err, driver.ErrBadConn) // so that the pool drops it
	})
}

func (p *runServer) hear(payload string, tell func(run.News)) {
	var n notice
	if json.Unmarshal([]byte(payload), &n) != nil || n.Origin == p.origin || len(n.Counts) != len(n.Lanes) {
		return
	}
	news := run.News{Queued: map[run.Lane]int{}, Missed: len(n.Lanes) == 0}
	for i, lane := range n.Lanes {
		news.Queued[lane] = n.Counts[i]
	}
	tell(news)
}

func (p *runServer) announce(s *session, queued map[run.Lane]int) error {
	const largestPayload = 7999
	n := notice{Origin: p.origin}
	for lane, count := range queued {
		n.Lanes, n.Counts = append(n.Lanes, lane), append(n.Counts, count)
	}
	payload, err := json.Marshal(n)
	if len(payload) > largestPayload {
		payload, err = json.Marshal(notice{Origin: p.origin})
	}
	if err == nil {
		_, err = s.exec("SELECT pg_notify(?, ?)", p.channel, string(payload))
	}
	return err
}

func (p *runServer) update(ctx context.Context, work func(*session) error) error {
	// Of daemons that race to register versions one wins each round, so the last needs as many rounds as there are racers.
	const mostRounds = 4 * readConnections
	err := p.db.inSession(ctx, p.db.reader, nil, work)
	for try := 1; try < mostRounds && p.db.lostRace(err); try++ {
		err = p.db.inSession(ctx, p.db.reader, nil, work)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fault.Busy("the run store is busy", err)
	}
	return err
}

func (p *runServer) holdOutbox(ctx context.Context, work func(read, write transactor) error) error {
	return p.update(ctx, func(s *session) error {
		if _, err := s.exec("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", p.channel); err != nil {
			return err
		}
		inThis := func(part func(*session) error) error { return part(s) }
		return work(inThis, inThis)
	})
}

func (*runServer) rowLock() string { return " FOR UPDATE" }
func (*runServer) spare() int      { return 32 }

func (*runServer) steps(s *session, runID string, keys []string) ([]*run.Step, error) {
	return bodies[run.Step](s, "SELECT body FROM run_steps WHERE run_id = ? AND key = ANY (?)", runID, keys)
}

// share marks steps with locks that only claims try. Locking their rows could deadlock with an update that holds the family.
func (*runServer) share(s *session, candidates []run.Ref, limit int) ([]run.Ref, error) {
	if len(candidates) == 0 {
		return nil, nil
	}
	name := func(step run.Ref) string { return step.RunID + " " + step.Key }
	names := make([]string, len(candidates))
	for i, step := range candidates {
		names[i] = name(step)
	}
	mine, err := column[string](s, "SELECT name FROM unnest(CAST(? AS text[])) name WHERE pg_try_advisory_xact_lock(hashtextextended(name, 0)) LIMIT ?", names, limit)
	if len(mine) == 0 {
		return candidates[:1], err // the claim waits for that one's taker, and then looks further
	}
	return slices.DeleteFunc(candidates, func(step run.Ref) bool { return !slices.Contains(mine, name(step)) }), err
}

func (p *runServer) scrub(ctx context.Context) (erasure.Scrubbed, error) {
	for _, table := range []string{"runs", "run_steps", "run_events", "run_signals", "run_blobs", "run_outbox"} {
		if err := p.db.watchdog.Run(ctx, func(ctx context.Context) error { return rewriteTable(ctx, p.db.reader, table) }); err != nil {
			return erasure.Scrubbed{}, fault.Busy("the table "+table+" could not be rewritten, which needs free space of its size and no long reader", fault.Cause(err))
		}
	}
	return erasure.Scrubbed{Note: "The run store's tables were rewritten. Removed runs remain in Postgres's write-ahead log until it is recycled, and in its archives and backups."}, nil
}

func (p *runServer) close() error {
	p.stop()
	<-p.stopped
	return nil
}
