package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/mcpd/mcpd/domain/confirmation"
	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/domain/identity"
)

const (
	selectSystem = "SELECT body FROM broker_systems WHERE name = $1"
	// lookUpTimeout is far more than a read by key takes on a server that is not hung.
	lookUpTimeout = 5 * time.Second
)

// lookUp gives the zero value for no row. Its caller cannot cancel it, which would cost more than the read.
func lookUp[T any](ctx context.Context, db *database, query *sql.Stmt, args ...any) (found T, _ error) {
	if ctx = context.WithoutCancel(ctx); db.isShared() {
		bounded, cancel := context.WithTimeout(ctx, lookUpTimeout)
		defer cancel()
		ctx, args = bounded, cleanText(args)
	}
	if err := query.QueryRowContext(ctx, args...).Scan(&found); !errors.Is(err, sql.ErrNoRows) {
		return found, err
	}
	return found, nil
}

func recordsOf[T any](s *session, query string, args ...any) ([]T, error) {
	texts, err := column[string](s, query, args...)
	var records []T
	for i := 0; i < len(texts) && err == nil; i++ {
		var record T
		record, err = fromJSON[T](texts[i])
		records = append(records, record)
	}
	return records, err
}

type parsedSystem struct {
	body string
	credential.System
}

// System implements ports.Systems. It reads the row each time, and parses it only when it has changed.
func (g *GatewayStore) System(ctx context.Context, name string) (*credential.System, error) {
	body, err := lookUp[string](ctx, g.db, g.system, name)
	if err != nil || body == "" {
		return nil, err
	}
	last, _ := g.parsedSystems.Load(name)
	parsed, _ := last.(parsedSystem)
	if parsed.body != body {
		if parsed.System, err = fromJSON[credential.System](body); err != nil {
			return nil, err
		}
		parsed.body = body
		g.parsedSystems.Store(name, parsed)
	}
	return &parsed.System, nil
}

// Systems implements ports.Systems.
func (g *GatewayStore) Systems(ctx context.Context) ([]credential.System, error) {
	return read(ctx, g.db, func(s *session) ([]credential.System, error) {
		return recordsOf[credential.System](s, "SELECT body FROM broker_systems ORDER BY name")
	})
}

// SaveSystem implements ports.Systems.
func (g *GatewayStore) SaveSystem(ctx context.Context, name string, system *credential.System) error {
	body, err := toJSON(system)
	if err != nil {
		return err
	}
	return g.db.write(ctx, func(s *session) error {
		old, err := recordsOf[credential.System](s, selectSystem, name)
		if err == nil && (system == nil || old == nil || old[0].Binding() != system.Binding()) {
			err = s.execAll([]string{"DELETE FROM broker_connections WHERE system = ?", "DELETE FROM broker_systems WHERE name = ?"}, name)
		}
		if err == nil && system != nil {
			_, err = s.exec("INSERT INTO broker_systems VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET body = excluded.body", name, body)
		}
		return err
	})
}

// Connection implements ports.Connections.
func (g *GatewayStore) Connection(ctx context.Context, sub, system string) ([]byte, error) {
	return lookUp[[]byte](ctx, g.db, g.connection, system, identity.Key(sub))
}

func (g *GatewayStore) exec(ctx context.Context, query string, args ...any) error {
	return g.db.write(ctx, func(s *session) error { return s.execAll([]string{query}, args...) })
}

// SaveConnection implements ports.Connections.
func (g *GatewayStore) SaveConnection(ctx context.Context, sub, system string, sealed []byte) error {
	if sealed == nil {
		return g.exec(ctx, "DELETE FROM broker_connections WHERE system = ? AND user_key = ?", system, identity.Key(sub))
	}
	return g.exec(ctx, "INSERT INTO broker_connections VALUES (?, ?, ?) ON CONFLICT (system, user_key) DO UPDATE SET sealed = excluded.sealed", system, identity.Key(sub), sealed)
}

// Authenticator implements ports.Authenticators.
func (g *GatewayStore) Authenticator(ctx context.Context, sub string) (confirmation.Authenticator, error) {
	return read(ctx, g.db, func(s *session) (none confirmation.Authenticator, _ error) {
		found, err := recordsOf[confirmation.Authenticator](s, "SELECT body FROM broker_authenticators WHERE user_key = ?", identity.Key(sub))
		if found == nil {
			return none, err
		}
		return found[0], err
	})
}

// SaveAuthenticator implements ports.Authenticators.
func (g *GatewayStore) SaveAuthenticator(ctx context.Context, sub string, a confirmation.Authenticator) error {
	if a.Seed == nil {
		return g.exec(ctx, "DELETE FROM broker_authenticators WHERE user_key = ?", identity.Key(sub))
	}
	body, err := toJSON(a)
	if err != nil {
		return err
	}
	return g.exec(ctx, "INSERT INTO broker_authenticators VALUES (?, ?) ON CONFLICT (user_key) DO UPDATE SET body = excluded.body", identity.Key(sub), body)
}
