package clickhouse

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"text/template"

	"github.com/mcpd/mcpd/migrations"
)

// tableSettings sync every part, which in turn makes it safe to remove replaced ones within seconds instead
// of minutes. Statistics and sparse columns would cost every insert and merge, and serve none of the queries.
const tableSettings = `fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1,
	old_parts_lifetime = 3, cleanup_delay_period = 3, max_cleanup_delay_period = 3, cleanup_delay_period_random_add = 0,
	auto_statistics_types = '', ratio_of_defaults_for_sparse_serialization = 1`

const ledgerScript = `CREATE TABLE IF NOT EXISTS {{local "mcpd_migrations"}} {{onCluster}} (schema String, version Int64)
ENGINE = {{engine "ReplacingMergeTree"}} ORDER BY (schema, version) SETTINGS {{settings}};
{{distribute "mcpd_migrations" "0"}};`

// migrate takes no lock, since ClickHouse has none: every statement is safe to run twice, or on two daemons at once.
func (db *database) migrate(ctx context.Context, schema string) error {
	scripts, err := migrations.Scripts(schema, "clickhouse")
	if err != nil {
		return err
	}
	engine, err := one[string](db.query(ctx), "SELECT any(engine) FROM system.tables WHERE database = currentDatabase() AND name = 'mcpd_migrations'")
	switch {
	case err != nil:
	case engine == "":
		err = db.runScript(ctx, ledgerScript)
	case engine == "Distributed" && db.Cluster == "":
		err = errors.New("its tables were made for a cluster, so --clickhouse-cluster is needed")
	case engine != "Distributed" && db.Cluster != "":
		err = errors.New("its tables were made without --clickhouse-cluster; export the data, and import it into an empty database")
	}
	if err != nil {
		return err
	}
	q := db.query(ctx)
	version, err := one[int64](q, "SELECT max(version) FROM mcpd_migrations WHERE schema = "+q.text(schema))
	if version > int64(len(scripts)) {
		return migrations.TooNew(int(version), len(scripts))
	}
	for ; version < int64(len(scripts)) && err == nil; version++ {
		if err = db.runScript(ctx, scripts[version]); err == nil {
			err = db.insert(ctx, "mcpd_migrations", columns{"schema", "version"}, [][]any{{schema, version + 1}})
		}
	}
	return err
}

func (db *database) runScript(ctx context.Context, script string) error {
	statements, err := db.render(script)
	for i := 0; i < len(statements) && err == nil; i++ {
		err = db.ddl(ctx, statements[i])
	}
	return err
}

func (db *database) ddl(ctx context.Context, statement string) error {
	if db.rewriteDDL != nil {
		return db.rewriteDDL(ctx, statement)
	}
	return db.call(ctx, func(ctx context.Context) error { return db.conn.Exec(ctx, statement) })
}

func (db *database) render(script string) (statements []string, _ error) {
	parsed, err := template.New("").Funcs(template.FuncMap{
		"local": db.local, "onCluster": db.onCluster, "engine": db.engine, "distribute": db.distribute, "settings": func() string { return tableSettings },
	}).Parse(script)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	err = parsed.Execute(&text, nil)
	for statement := range strings.SplitSeq(text.String()+"\n", ";\n") {
		if statement = strings.TrimSpace(statement); statement != "" {
			statements = append(statements, statement)
		}
	}
	return statements, err
}

// local is the table that holds a node's share of the rows. Reads and inserts use the plain name.
func (db *database) local(table string) string {
	if db.Cluster == "" {
		return table
	}
	return table + "_local"
}

func (db *database) onCluster() string {
	if db.Cluster == "" {
		return ""
	}
	return "ON CLUSTER " + literal(db.Cluster)
}

func (db *database) engine(family string, arguments ...string) string {
	if db.Cluster != "" {
		family, arguments = "Replicated"+family, append([]string{"'/clickhouse/tables/{shard}/{database}/{table}'", "'{replica}'"}, arguments...)
	}
	return family + "(" + strings.Join(arguments, ", ") + ")"
}

func (db *database) distribute(table, shardBy string) string {
	if db.Cluster == "" {
		return ""
	}
	return fmt.Sprintf("CREATE TABLE IF NOT EXISTS %s %s AS %s ENGINE = Distributed(%s, %s, %s, %s)",
		table, db.onCluster(), db.local(table), literal(db.Cluster), literal(db.name), literal(db.local(table)), shardBy)
}

// system is one of the server's own tables, from every node.
func (db *database) system(table string) string {
	if db.Cluster == "" {
		return "system." + table
	}
	return "clusterAllReplicas(" + literal(db.Cluster) + ", system." + table + ")"
}
