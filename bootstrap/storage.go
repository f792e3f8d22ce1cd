package bootstrap

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"go.uber.org/fx"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/clickhouse"
	"github.com/mcpd/mcpd/adapters/secrets"
	"github.com/mcpd/mcpd/adapters/sqlstore"
	"github.com/mcpd/mcpd/ports"
)

// The backends, as the API names them.
const (
	sqliteBackend     = "sqlite"
	postgresBackend   = "postgres"
	clickHouseBackend = "clickhouse"
)

const defaultData = "./mcpd.db"

// storage is where the daemon keeps what it is sent.
type storage struct {
	backend string
	flag    string // the setting that chose it
	address string // a file's path, or a URL with its password
	shown   string // the same, for people to see
}

func (s *Settings) resolveBackend() (err error) {
	switch {
	case s.PostgresURL != "" && s.ClickHouseURL != "":
		return errors.New("--postgres-url and --clickhouse-url are both set, and a daemon has one backend")
	case s.ClickHouseCluster != "" && s.ClickHouseURL == "":
		return errors.New("--clickhouse-cluster needs --clickhouse-url")
	case s.PostgresURL != "":
		s.storage, err = serverStorage("--postgres-url", postgresBackend, s.PostgresURL, "5432", "postgresql")
	case s.ClickHouseURL != "":
		s.storage, err = serverStorage("--clickhouse-url", clickHouseBackend, s.ClickHouseURL, "9000", "tcp")
	case s.Data == "":
		return errors.New("--data must name a file")
	default:
		s.storage = storage{backend: sqliteBackend, flag: "--data", address: s.Data, shown: s.Data}
	}
	return err
}

// serverStorage refuses a URL in which part of a password could pass for a host or a database, which errors show.
func serverStorage(flag, backend, setting, port, otherScheme string) (storage, error) {
	st := storage{backend: backend, flag: flag}
	address, err := secrets.Resolve(setting)
	if err != nil {
		return st, fmt.Errorf("%s: %w", st.flag, err)
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Opaque != "" || !slices.Contains([]string{backend, otherScheme}, parsed.Scheme) ||
		strings.Contains(parsed.EscapedPath()+parsed.RawQuery+parsed.EscapedFragment(), "@") {
		return st, fmt.Errorf("%s must be a URL like %s://USER:PASSWORD@HOST:%s/DATABASE, with any of / ? # @ %% in its parts percent-encoded", st.flag, backend, port)
	}
	st.address, st.shown = address, backend+"://"+parsed.Host+parsed.EscapedPath()
	return st, nil
}

func (s *Settings) describeStorage() []line {
	place := s.storage.shown
	if s.storage.backend == sqliteBackend {
		place += " (audit log in " + sqlstore.AuditPath(s.Data) + ")"
	} else if s.ClickHouseCluster != "" {
		place += " (cluster " + s.ClickHouseCluster + ")"
	}
	return []line{{"backend", s.storage.backend}, {"data", place}, s.describeRuns()}
}

type signalStore interface {
	ports.SignalStore
	io.Closer
}

type auditStore interface {
	ports.AuditStore
	io.Closer
}

func openStore(life fx.Lifecycle, s *Settings, log *zap.Logger) (store signalStore, err error) {
	switch ctx, st := context.Background(), s.storage; st.backend {
	case postgresBackend:
		store, err = sqlstore.OpenPostgres(ctx, st.address)
	case clickHouseBackend:
		store, err = clickhouse.Open(ctx, clickhouse.Config{URL: st.address, Cluster: s.ClickHouseCluster}, log)
	default:
		store, err = sqlstore.Open(ctx, st.address)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.storage.flag, err)
	}
	life.Append(fx.StopHook(store.Close))
	return store, nil
}

// openAuditLog comes after the store, so that a bad --data leaves no second file behind.
func openAuditLog(life fx.Lifecycle, s *Settings, _ signalStore) (log auditStore, err error) {
	switch ctx, st := context.Background(), s.storage; st.backend {
	case postgresBackend:
		log, err = sqlstore.OpenPostgresAuditLog(ctx, st.address)
	case clickHouseBackend:
		log, err = clickhouse.OpenAuditLog(ctx, clickhouse.Config{URL: st.address, Cluster: s.ClickHouseCluster})
	default:
		log, err = sqlstore.OpenAuditLog(ctx, sqlstore.AuditPath(st.address))
	}
	if err != nil {
		return nil, fmt.Errorf("the audit log beside %s: %w", s.storage.flag, err)
	}
	life.Append(fx.StopHook(log.Close))
	return log, nil
}
