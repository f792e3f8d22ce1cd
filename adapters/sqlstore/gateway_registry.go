package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/upstream"
)

// GatewayStore implements ports.Registry and ports.BrokerStore.
type GatewayStore struct {
	db *database
	// Every call reads these, so they stay prepared and run outside a transaction.
	system, connection *sql.Stmt
	parsedSystems      sync.Map // of parsedSystem, by name
}

// OpenGateway opens the SQLite file at path, or creates it with mode 0600.
func OpenGateway(ctx context.Context, path string) (*GatewayStore, error) {
	db, err := openSQLite(ctx, path, "gateway", shortLog)
	if err != nil {
		return nil, err
	}
	return newGatewayStore(ctx, db)
}

// OpenPostgresGateway opens the tables that replicas share. They may lie beside the daemon's own.
func OpenPostgresGateway(ctx context.Context, url string) (*GatewayStore, error) {
	db, err := openPostgres(ctx, url, "gateway", readConnections)
	if err != nil {
		return nil, err
	}
	return newGatewayStore(ctx, db)
}

func newGatewayStore(ctx context.Context, db *database) (_ *GatewayStore, err error) {
	g := &GatewayStore{db: db}
	if g.system, err = db.reader.DB.PrepareContext(ctx, selectSystem); err == nil {
		g.connection, err = db.reader.DB.PrepareContext(ctx, "SELECT sealed FROM broker_connections WHERE system = $1 AND user_key = $2")
	}
	if err != nil {
		return nil, errors.Join(err, db.close())
	}
	return g, nil
}

// Close lets go of the database.
func (g *GatewayStore) Close() error { return g.db.close() }

// revisedRow is one of the three tables that share the revision.
type revisedRow struct {
	id       string
	revision int64
	body     string
}

func (r *revisedRow) fields() []any { return []any{&r.id, &r.revision, &r.body} }

func revisionOf(s *session, query string) (int64, error) {
	found, err := first[single[int64]](s, query)
	if found == nil {
		return 0, errors.Join(err, errors.New("the gateway's revision cannot be read"))
	}
	return found.value, nil
}

func changedSince[T any](s *session, table string, after int64, decode func(*revisedRow) (T, error)) (changed map[string]T, latest int64, _ error) {
	rows, err := all[revisedRow](s, "SELECT id, revision, body FROM "+table+" WHERE revision > ?", after)
	changed = map[string]T{}
	for i := 0; i < len(rows) && err == nil; i++ {
		changed[rows[i].id], err = decode(rows[i])
		latest = max(latest, rows[i].revision)
	}
	return changed, latest, err
}

func revise[T any](ctx context.Context, db *database, table, id string, decode func(*revisedRow) (T, error), encode func(T) (string, error), change func(T) (T, error)) (revision int64, err error) {
	err = db.write(ctx, func(s *session) (err error) {
		// Writing the row first puts writers in line, so that revisions are committed in their order.
		if revision, err = revisionOf(s, "UPDATE gateway_revision SET revision = revision RETURNING revision"); err != nil {
			return err
		}
		old, err := first[revisedRow](s, "SELECT id, revision, body FROM "+table+" WHERE id = ?", id)
		if err != nil {
			return err
		}
		if old == nil {
			old = &revisedRow{id: id}
		}
		record, err := decode(old)
		if err == nil {
			record, err = change(record)
		}
		if err != nil {
			return err
		}
		body, err := encode(record)
		if err != nil || body == old.body {
			return err
		}
		revision++
		if _, err := s.exec("UPDATE gateway_revision SET revision = ?", revision); err != nil {
			return err
		}
		_, err = s.exec("INSERT INTO "+table+" VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET revision = excluded.revision, body = excluded.body", id, revision, body)
		return err
	})
	return revision, err
}

// Changes implements ports.Registry.
func (g *GatewayStore) Changes(ctx context.Context, after int64) (upstream.Changes, error) {
	return read(ctx, g.db, func(s *session) (c upstream.Changes, _ error) {
		var errs [4]error
		c.Revision, errs[0] = revisionOf(s, "SELECT revision FROM gateway_revision")
		if c.Revision != after {
			c.Servers, _, errs[1] = changedSince(s, "gateway_servers", after, decodeServer)
			c.Overrides, c.OverridesRevision, errs[2] = changedSince(s, "gateway_overrides", after, decodeOverride)
			c.Offboarded, _, errs[3] = changedSince(s, "gateway_offboardings", after, decodeOffboarding)
		}
		return c, errors.Join(errs[:]...)
	})
}

// UpdateServer implements ports.Registry.
func (g *GatewayStore) UpdateServer(ctx context.Context, system string, change func(*upstream.Server) (*upstream.Server, error)) (int64, error) {
	return revise(ctx, g.db, "gateway_servers", system, decodeServer, encodeServer, change)
}

// UpdateOverride implements ports.Registry.
func (g *GatewayStore) UpdateOverride(ctx context.Context, id string, change func(*policy.Override) (*policy.Override, error)) (int64, error) {
	return revise(ctx, g.db, "gateway_overrides", id, decodeOverride, encodeOverride, change)
}

// MarkOffboarded implements ports.Registry.
func (g *GatewayStore) MarkOffboarded(ctx context.Context, sub string, at time.Time) (int64, error) {
	return revise(ctx, g.db, "gateway_offboardings", identity.Key(sub), decodeOffboarding, toJSON, func(old time.Time) (time.Time, error) {
		return slices.MaxFunc([]time.Time{old, at.UTC()}, time.Time.Compare), nil
	})
}

// OffboardedAt implements ports.Offboardings.
func (g *GatewayStore) OffboardedAt(ctx context.Context, sub string) (time.Time, error) {
	return read(ctx, g.db, func(s *session) (time.Time, error) {
		row, err := first[revisedRow](s, "SELECT id, revision, body FROM gateway_offboardings WHERE id = ?", identity.Key(sub))
		if row == nil {
			return time.Time{}, err
		}
		return decodeOffboarding(row)
	})
}
