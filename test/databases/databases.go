// Package databases gives a test an empty database on a real server: the one that MCPD_TEST_*_URL
// names, else a container. With neither, the test is skipped and says so.
package databases

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	_ "github.com/ClickHouse/clickhouse-go/v2" // registers the driver
	_ "github.com/jackc/pgx/v5/stdlib"         // registers the driver
	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/wait"
)

const password = "only-for-tests"

type server struct {
	name, variable, driver string
	port, containerURL     string // the URL has a place for the address
	container              testcontainers.ContainerRequest

	once sync.Once
	url  string
	err  error
}

var (
	postgres = &server{
		name: "Postgres", variable: "MCPD_TEST_POSTGRES_URL", driver: "pgx",
		port: "5432/tcp", containerURL: "postgres://postgres:" + password + "@%s/postgres?sslmode=disable",
		container: testcontainers.ContainerRequest{
			Image: "postgres:17", Env: map[string]string{"POSTGRES_PASSWORD": password},
			Cmd:        []string{"postgres", "-c", "fsync=off", "-c", "max_connections=200"},
			WaitingFor: wait.ForLog("ready to accept connections").WithOccurrence(2), // it restarts after setting up
		},
	}
	clickHouse = &server{
		name: "ClickHouse", variable: "MCPD_TEST_CLICKHOUSE_URL", driver: "clickhouse",
		port: "9000/tcp", containerURL: "clickhouse://mcpd:" + password + "@%s/default",
		container: testcontainers.ContainerRequest{
			Image: "clickhouse/clickhouse-server:26.3", Env: map[string]string{"CLICKHOUSE_USER": "mcpd", "CLICKHOUSE_PASSWORD": password},
			ExposedPorts: []string{"8123/tcp"}, WaitingFor: wait.ForHTTP("/ping").WithPort("8123/tcp"),
		},
	}
	redis = &server{
		name: "Redis", variable: "MCPD_TEST_REDIS_URL", port: "6379/tcp", containerURL: "redis://%s/0",
		container: testcontainers.ContainerRequest{Image: "redis:7.2", WaitingFor: wait.ForLog("Ready to accept connections")},
	}
	openBao = &server{
		name: "OpenBao", variable: "MCPD_TEST_OPENBAO_URL", port: "8200/tcp", containerURL: "http://%s",
		container: testcontainers.ContainerRequest{
			Image: "openbao/openbao:2", Env: map[string]string{"BAO_DEV_ROOT_TOKEN_ID": password}, WaitingFor: wait.ForLog("Root Token:"),
		},
	}
)

// Redis returns the URL of the server that all tests share, so each must use a name of its own.
func Redis(t *testing.T) string {
	t.Helper()
	return redis.find(t)
}

// Postgres returns the URL of a new schema, which is dropped when the test ends.
func Postgres(t *testing.T) string {
	t.Helper()
	name := newName()
	address := keep(t, postgres.find(t), "CREATE SCHEMA "+name, "DROP SCHEMA "+name+" CASCADE")
	options := address.Query()
	options.Set("search_path", name)
	address.RawQuery = options.Encode()
	return address.String()
}

// ClickHouse returns the URL of a new database, which is dropped when the test ends.
func ClickHouse(t *testing.T) string {
	t.Helper()
	return clickHouseOn(t, clickHouse.find(t), newName())
}

func clickHouseOn(t *testing.T, server, name string) string {
	t.Helper()
	address := keep(t, server, "CREATE DATABASE "+name, "DROP DATABASE "+name+" SYNC")
	address.Path = "/" + name
	return address.String()
}

// ClickHouseShards returns a new database's URL on each of two nodes, which form the cluster named shards.
func ClickHouseShards(t *testing.T) (urls []string) {
	t.Helper()
	name := newName()
	for node := range strings.FieldsSeq(os.Getenv("MCPD_TEST_CLICKHOUSE_SHARDS")) {
		urls = append(urls, clickHouseOn(t, node, name))
	}
	if urls == nil {
		t.Skip("skipping a ClickHouse cluster: MCPD_TEST_CLICKHOUSE_SHARDS is not set; test/run starts one on Linux")
	}
	return urls
}

// Connect opens one of those URLs as another program would.
func Connect(t *testing.T, address string) *sql.DB {
	t.Helper()
	driver := postgres.driver
	if strings.HasPrefix(address, "clickhouse") {
		driver = clickHouse.driver
	}
	db, err := sql.Open(driver, address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func newName() string { return "test_" + strings.ToLower(rand.Text()) }

// keep makes something on a server for as long as the test runs, and returns the server's URL.
func keep(t *testing.T, server, create, drop string) *url.URL {
	t.Helper()
	address, err := url.Parse(server)
	if err != nil {
		t.Fatal("one of MCPD_TEST_*_URL is not a URL")
	}
	db := Connect(t, server)
	db.SetMaxIdleConns(0)
	if _, err := db.ExecContext(t.Context(), create); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _, err := db.ExecContext(context.Background(), drop); err != nil {
			t.Error(err)
		}
	})
	return address
}

func (s *server) find(t *testing.T) string {
	t.Helper()
	if address := os.Getenv(s.variable); address != "" {
		return address
	}
	if !hasDocker() {
		t.Skipf("skipping %s: %s is not set and no Docker engine answers; test/run starts a server", s.name, s.variable)
	}
	s.once.Do(func() { s.url, s.err = s.startContainer(context.Background()) })
	if s.err != nil {
		t.Fatalf("starting %s in a container: %v", s.name, s.err)
	}
	return s.url
}

var hasDocker = sync.OnceValue(func() (found bool) {
	defer func() { _ = recover() }() // testcontainers panics when it finds no socket
	provider, err := testcontainers.NewDockerProvider()
	return err == nil && provider.Health(context.Background()) == nil
})

// startContainer leaves the container's removal to testcontainers' reaper, which acts when the tests exit.
func (s *server) startContainer(ctx context.Context) (string, error) {
	request := s.container
	request.ExposedPorts = append(request.ExposedPorts, s.port)
	container, err := testcontainers.GenericContainer(ctx, testcontainers.GenericContainerRequest{ContainerRequest: request, Started: true})
	if err != nil {
		return "", err
	}
	address, err := container.PortEndpoint(ctx, s.port, "")
	return fmt.Sprintf(s.containerURL, address), err
}
