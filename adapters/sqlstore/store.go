// Package sqlstore keeps signals and the audit log in SQLite or Postgres. docs/architecture.md explains the layout.
package sqlstore

import (
	"context"
	"slices"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

// Store implements the signal ports.
type Store struct {
	db     *database
	writer *writer
}

// Open opens the SQLite file at path, or creates it with mode 0600.
func Open(ctx context.Context, path string) (*Store, error) {
	db, err := openSQLite(ctx, path, "signals", longLog)
	if err != nil {
		return nil, err
	}
	return &Store{db: db, writer: startWriter(db)}, nil
}

// OpenPostgres connects to a Postgres database, and makes or upgrades its tables.
func OpenPostgres(ctx context.Context, url string) (*Store, error) {
	db, err := openPostgres(ctx, url, "signals", readConnections)
	if err != nil {
		return nil, err
	}
	return &Store{db: db, writer: startWriter(db)}, nil
}

// Close finishes the writes that were taken, and lets go of the database.
func (s *Store) Close() error {
	s.writer.stop()
	return s.db.close()
}

// Projects implements ports.Catalog.
func (s *Store) Projects(ctx context.Context, reach tenancy.Reach) ([]string, error) {
	names, err := read(ctx, s.db, func(s *session) ([]string, error) {
		return column[string](s, "SELECT project FROM projects ORDER BY project")
	})
	return slices.DeleteFunc(names, func(name string) bool { return !reach.Covers(name) }), err
}

// Capabilities implements ports.Catalog.
func (s *Store) Capabilities(context.Context) (ports.Capabilities, error) {
	return ports.Capabilities{Backend: s.db.name()}, nil
}

// Ping implements ports.Catalog.
func (s *Store) Ping(ctx context.Context) error {
	_, err := read(ctx, s.db, func(s *session) (bool, error) { return s.exists("SELECT 1 FROM projects") })
	return err
}

// Scrub implements ports.Remover.
func (s *Store) Scrub(ctx context.Context) (erasure.Scrubbed, error) { return s.db.scrub(ctx, s.db) }
