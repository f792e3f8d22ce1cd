package clickhouse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	ch "github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcpd/mcpd/adapters/watchdog"
)

// The text index came out of its trial in this version.
const oldestMajor, oldestMinor = 26, 2

const (
	connectTimeout = 5 * time.Second
	// writeTimeout bounds a commit, and with it how long a tombstone has to wait for writes that race.
	writeTimeout = time.Minute
)

// settings are what the store's promises rest on, whatever the server's defaults.
var settings = ch.Settings{
	"async_insert":                                0,
	"max_partitions_per_insert_block":             0, // an import can span years
	"do_not_merge_across_partitions_select_final": 0,
	"use_skip_indexes_if_final_exact_mode":        1,
	"optimize_move_to_prewhere_if_final":          0,
	"use_query_cache":                             0,
	"use_query_condition_cache":                   0,         // one text serves many values
	"allow_nondeterministic_mutations":            1,         // they read the tombstones
	"deduplicate_insert":                          "disable", // no two blocks are alike, and hashing them is not free
	"send_profile_events":                         0,
	"query_profiler_real_time_period_ns":          0,
	"query_profiler_cpu_time_period_ns":           0,
	"mutations_sync":                              0,
}

// clusterSettings make a write durable on most replicas, and send all daemons to the same one, so that each reads what any has written.
var clusterSettings = ch.Settings{
	"distributed_foreground_insert": 1,
	"insert_quorum":                 "auto",
	"load_balancing":                "in_order",
	"prefer_localhost_replica":      0,
}

// Config says where the tables are.
type Config struct {
	URL     string
	Cluster string // "" for a single server

	// rewriteDDL lets a test stand in for ON CLUSTER.
	rewriteDDL func(ctx context.Context, statement string) error
}

// database is a pool of connections to one schema's tables.
type database struct {
	Config
	conn     driver.Conn
	name     string
	watchdog watchdog.Watchdog
}

// open connects, and brings a schema to its newest version. Its errors never show the password.
func open(ctx context.Context, config Config, schema string, connections int) (*database, error) {
	options, err := ch.ParseDSN(config.URL)
	if err != nil {
		return nil, fmt.Errorf("the URL cannot be used: %w", err)
	}
	options.DialTimeout = cmp.Or(options.DialTimeout, connectTimeout)
	options.MaxOpenConns = cmp.Or(options.MaxOpenConns, connections)
	options.MaxIdleConns = cmp.Or(options.MaxIdleConns, options.MaxOpenConns)
	if options.Settings["log_queries"] == nil { // an error's text, or a query that a shard is sent, can show a value
		options.Settings["log_queries"] = 0
	}
	if maps.Copy(options.Settings, settings); config.Cluster != "" {
		maps.Copy(options.Settings, clusterSettings)
	}
	db := &database{Config: config}
	db.watchdog.Probe = func(ctx context.Context) {
		probe := *options
		probe.DialTimeout = max(probe.DialTimeout, connectTimeout)
		if conn, err := ch.Open(&probe); err == nil {
			_ = conn.Ping(ctx)
			_ = conn.Close()
		}
	}
	if db.conn, err = ch.Open(options); err != nil {
		return nil, err
	}
	if err = db.checkServer(ctx); err == nil {
		err = db.migrate(ctx, schema)
	}
	if err != nil {
		if refusal, ok := errors.AsType[*ch.Exception](err); ok { // at start-up no query has a value in it
			err = errors.New(refusal.Message)
		}
		return nil, errors.Join(err, db.conn.Close())
	}
	return db, nil
}

func (db *database) checkServer(ctx context.Context) error {
	server, err := db.conn.ServerVersion()
	if err != nil {
		return fmt.Errorf("cannot connect to the native port (9000, or 9440 with ?secure=true): %w", err)
	}
	if v := server.Version; cmp.Or(cmp.Compare(v.Major, oldestMajor), cmp.Compare(v.Minor, oldestMinor)) < 0 {
		return fmt.Errorf("the server is ClickHouse %v, and mcpd needs %d.%d or later", v, oldestMajor, oldestMinor)
	}
	return db.conn.QueryRow(ctx, "SELECT currentDatabase()").Scan(&db.name)
}

// now is the server's clock, which all daemons share.
const now = "toUnixTimestamp64Nano(now64(9))"

func (db *database) now(ctx context.Context) (int64, error) {
	return one[int64](db.query(ctx), "SELECT "+now)
}

// blockBytes lets the driver reuse its buffers. The server joins the blocks into one part.
const blockBytes = 128 << 10

// insert sends rows as one native batch, and returns once they are synced.
func (db *database) insert(ctx context.Context, table string, names columns, rows [][]any) error {
	if len(rows) == 0 {
		return nil
	}
	return db.call(ctx, func(ctx context.Context) error {
		return db.send(ctx, "INSERT INTO "+table+" ("+names.String()+")", rows)
	})
}

// call runs all work on the driver.
func (db *database) call(ctx context.Context, work func(context.Context) error) error {
	return db.watchdog.Run(ctx, func(ctx context.Context) error { return explain(ctx, work(ctx)) })
}

func (db *database) send(ctx context.Context, statement string, rows [][]any) error {
	batch, err := db.conn.PrepareBatch(ctx, statement)
	if err != nil {
		return err
	}
	defer batch.Close()
	unsent := 0
	for _, row := range rows {
		if err := batch.Append(row...); err != nil {
			return err
		}
		for _, field := range row {
			text, _ := field.(string)
			unsent += len(text)
		}
		if unsent > blockBytes {
			if err := batch.Flush(); err != nil {
				return err
			}
			unsent = 0
		}
	}
	return batch.Send()
}
