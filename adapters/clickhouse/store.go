// Package clickhouse keeps signals and the audit log in ClickHouse, which has no transactions, unique
// keys or locks. docs/architecture.md explains how daemons that share it agree all the same.
package clickhouse

import (
	"context"
	"slices"
	"sync"

	"go.uber.org/zap"

	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

// Store implements the signal ports.
type Store struct {
	*database
	writes combiner[*write]
	noted  sync.Map // the projects and forms that are known to be stored
	purger *purger
}

// Open connects to a database, and makes or upgrades its tables. The log hears of failures in the background.
func Open(ctx context.Context, config Config, log *zap.Logger) (*Store, error) {
	const connections = 16
	db, err := open(ctx, config, "signals", connections)
	if err != nil {
		return nil, err
	}
	s := &Store{database: db, purger: startPurger(db, log)}
	s.writes.commit = s.commit
	return s, nil
}

// Close lets go of the database. Deletions go on without it, and the next daemon sees them through.
func (s *Store) Close() error {
	s.purger.stop()
	return s.conn.Close()
}

// Projects implements ports.Catalog.
func (s *Store) Projects(ctx context.Context, reach tenancy.Reach) ([]string, error) {
	names, err := column[string](s.query(ctx), "SELECT DISTINCT project FROM mcpd_identifier_forms ORDER BY project")
	return slices.DeleteFunc(names, func(name string) bool { return !reach.Covers(name) }), err
}

// Capabilities implements ports.Catalog.
func (s *Store) Capabilities(ctx context.Context) (ports.Capabilities, error) {
	pending, err := s.pendingDeletes(ctx)
	return ports.Capabilities{Backend: "clickhouse", BackgroundDeletes: true, PendingDeletes: pending}, err
}

// Ping implements ports.Catalog.
func (s *Store) Ping(ctx context.Context) error {
	return s.query(ctx).exec("SELECT 1 FROM mcpd_identifier_forms LIMIT 1")
}
