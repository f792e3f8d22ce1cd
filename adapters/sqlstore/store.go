// Package sqlstore keeps signals in SQLite. docs/architecture.md explains the layout.
package sqlstore

import (
	"context"
	"slices"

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
	db, err := openSQLite(ctx, path, "signals")
	if err != nil {
		return nil, err
	}
	return &Store{db: db, writer: startWriter(db.writer)}, nil
}

// Close finishes the writes that were taken, and closes the file.
func (s *Store) Close() error {
	s.writer.stop()
	return s.db.close()
}

// Projects implements ports.Catalog.
func (s *Store) Projects(ctx context.Context, reach tenancy.Reach) ([]string, error) {
	var names []string
	err := s.db.reader.NewSelect().Table("projects").Column("project").Order("project").Scan(ctx, &names)
	return slices.DeleteFunc(names, func(name string) bool { return !reach.Covers(name) }), err
}

// Capabilities implements ports.Catalog.
func (s *Store) Capabilities(context.Context) (ports.Capabilities, error) {
	return ports.Capabilities{Backend: "sqlite"}, nil
}

// Ping implements ports.Catalog.
func (s *Store) Ping(ctx context.Context) error {
	_, err := s.db.reader.NewSelect().Table("projects").Exists(ctx)
	return err
}
