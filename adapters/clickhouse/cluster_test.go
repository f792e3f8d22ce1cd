package clickhouse_test

import (
	"context"
	"database/sql"
	"flag"
	"regexp"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/clickhouse"
	"github.com/mcpd/mcpd/test/contract"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
	"github.com/mcpd/mcpd/test/databases"
)

var wholeSuite = flag.Bool("cluster.all", false, "run the whole contract suite on the two shards, which takes minutes")

var replication = regexp.MustCompile(`Replicated(\w*MergeTree\()'/clickhouse/tables/\{shard\}/\{database\}/\{table\}', '\{replica\}'(, )?`)

// newCluster has two real shards. Their engine lacks ON CLUSTER and replication, so it has each statement
// parsed as it is, and then runs it on both nodes without those two.
func newCluster(t *testing.T) clickhouse.Config {
	urls := databases.ClickHouseShards(t)
	nodes := fx.Map(urls, func(url string) *sql.DB { return databases.Connect(t, url) })
	config := clickhouse.Config{URL: urls[0], Cluster: "shards"}
	config.RewriteDDL(func(ctx context.Context, statement string) error {
		const onCluster = "ON CLUSTER 'shards'"
		if !strings.Contains(statement, onCluster) || strings.Contains(statement, "MergeTree(") != replication.MatchString(statement) {
			t.Errorf("this is not for every node and replica: %s", statement)
		}
		_, err := nodes[0].ExecContext(ctx, "SELECT formatQuery(?)", statement)
		for i := 0; i < len(nodes) && err == nil; i++ {
			_, err = nodes[i].ExecContext(ctx, replication.ReplaceAllString(strings.Replace(statement, onCluster, "", 1), "$1"))
		}
		return err
	})
	return config
}

func TestCluster(t *testing.T) {
	t.Parallel()
	open := func(t *testing.T) contract.Store { return openStore(t, newCluster(t)) }
	t.Run("agrees with the fake", func(t *testing.T) { contract.AgreesWithTheFake(t, 1, open(t)) })
	t.Run("erasure covers every table", func(t *testing.T) { erasureCoversEveryTable(t, newCluster(t)) })
	t.Run("its tables are not opened as a single server's", func(t *testing.T) {
		config := newCluster(t)
		openAuditLog(t, config)
		_, err := clickhouse.Open(t.Context(), clickhouse.Config{URL: config.URL}, zap.NewNop())
		expectError(t, err, "--clickhouse-cluster is needed")
	})
	if *wholeSuite {
		contract.Signals(t, open)
		contract.Audit(t, func(t *testing.T) contract.AuditLog { return openAuditLog(t, newCluster(t)) })
		contract.Removals(t, 1, func(t *testing.T) (contract.Store, func()) { return open(t), func() {} })
		contract.Replicas(t, func(t *testing.T) func() contract.Store {
			config := newCluster(t)
			return func() contract.Store { return openStore(t, config) }
		})
	}
}
