package e2e

import (
	"net"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/ClickHouse/ch-go/proto"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/mcpd/mcpd/test/databases"
)

const wrongPassword = "hunter2-Pa55"

// wantNoStart starts a daemon that must stop at once, and not show the password.
func wantNoStart(t *testing.T, want string, flags ...string) {
	t.Helper()
	dir := t.TempDir()
	ended := run(t, dir, nil, append([]string{"--listen=127.0.0.1:0", "--grpc-listen=off"}, flags...)...)
	wantText(t, ended.stderr, want)
	if ended.status == 0 || strings.Contains(ended.stdout+ended.stderr, "Pa55") || strings.Contains(ended.stderr, "hunter2") {
		t.Errorf("status %d: %s", ended.status, ended.stderr)
	}
	wantOnlyFiles(t, dir)
}

// pretend serves each connection with answer, and returns the address.
func pretend(t *testing.T, answer func(net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				answer(conn)
			}()
		}
	}()
	return listener.Addr().String()
}

func oldPostgres(conn net.Conn) {
	backend := pgproto3.NewBackend(conn, conn)
	_, _ = backend.ReceiveStartupMessage()
	backend.Send(&pgproto3.AuthenticationOk{})
	backend.Send(&pgproto3.ParameterStatus{Name: "server_version", Value: "12.4"})
	backend.Send(&pgproto3.ReadyForQuery{TxStatus: 'I'})
	_ = backend.Flush()
	_, _ = backend.Receive()
}

func oldClickHouse(conn net.Conn) {
	const revision = 54453
	var hello proto.Buffer
	(&proto.ServerHello{Name: "ClickHouse", Major: 22, Minor: 3, Patch: 9, Revision: revision, Timezone: "UTC"}).EncodeAware(&hello, revision)
	_, _ = conn.Read(make([]byte, 4096))
	_, _ = conn.Write(hello.Buf)
	_, _ = conn.Read(make([]byte, 4096))
}

func TestABadBackendStopsStartUpAndSaysWhy(t *testing.T) {
	t.Parallel()
	user, hangsUp := "://mcpd:"+wrongPassword+"@", pretend(t, func(net.Conn) {})
	for _, backend := range []string{"postgres", "clickhouse"} {
		flag := "--" + backend + "-url"
		for _, address := range []string{
			"mysql" + user + hangsUp, "host=x password=" + wrongPassword, backend + user + "127.0.0.1:port/db",
			backend + "://mcpd:hunter2%zz-Pa55@" + hangsUp, backend + "://mcpd:1/" + wrongPassword + "@" + hangsUp, backend + "://mcpd:1?" + wrongPassword + "@" + hangsUp,
		} {
			wantNoStart(t, flag+" must be a URL like "+backend+"://", flag+"="+address)
		}
		wantNoStart(t, flag+": open missing.url", flag+"=file:missing.url")
	}
	for want, flags := range map[string][]string{
		"are both set":                       {"--postgres-url=postgres" + user + hangsUp, "--clickhouse-url=clickhouse" + user + hangsUp},
		"needs --clickhouse-url":             {"--clickhouse-cluster=main"},
		"sslmode is invalid":                 {"--postgres-url=postgres" + user + hangsUp + "/db?sslmode=maybe"},
		"failed to connect":                  {"--postgres-url=postgres" + user + hangsUp + "/db"},
		"cannot connect to the native port":  {"--clickhouse-url=clickhouse" + user + hangsUp + "/db"},
		"Postgres 12.4, and mcpd needs 15":   {"--postgres-url=postgres" + user + pretend(t, oldPostgres) + "/db?sslmode=disable"},
		"ClickHouse 22.3.9, and mcpd needs ": {"--clickhouse-url=clickhouse" + user + pretend(t, oldClickHouse) + "/db"},
	} {
		wantNoStart(t, want, flags...)
	}
}

func TestAWrongPasswordOrDatabaseStopsStartUp(t *testing.T) {
	onEachServer(t, func(t *testing.T, s server) {
		changed := func(change func(*url.URL)) string {
			if os.Getenv("MCPD_TEST_CLICKHOUSE_PID") != "" && s.backend == "clickhouse" { // the local engine dies of a refused login
				s = startOwnServer(t, s.backend).server
			}
			address, err := url.Parse(s.url)
			must(t, err)
			change(address)
			return server{s.backend, address.String()}.flag()
		}
		wantNoStart(t, "uthentication failed", changed(func(u *url.URL) { u.User = url.UserPassword(u.User.Username(), wrongPassword) }))
		wantNoStart(t, "does not exist", changed(func(u *url.URL) { u.Path = "/no_such_database" }))
	})
}

func TestAnotherProgramsPostgresTablesAreLeftAlone(t *testing.T) {
	t.Parallel()
	for _, table := range []string{"traces", "migrations"} {
		s := server{"postgres", databases.Postgres(t)}
		_, err := databases.Connect(t, s.url).ExecContext(t.Context(), "CREATE TABLE "+table+" (theirs int)")
		must(t, err)
		wantNoStart(t, "another program's tables", s.flag())
	}
}

func TestConfigAndBackupKnowTheBackend(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	env := []string{"MCPD_CLICKHOUSE_URL=file:" + writeFile(t, dir, "url", "clickhouse://mcpd:"+wrongPassword+"@127.0.0.1:9000/traces?password="+wrongPassword+"\n")}
	shown := run(t, dir, env, "config", "--clickhouse-cluster=main")
	wantText(t, shown.stdout, "backend  clickhouse\n", "data  clickhouse://127.0.0.1:9000/traces (cluster main)\n")
	if strings.Contains(shown.stdout+shown.stderr, wrongPassword) {
		t.Errorf("the password is shown: %s", shown.stdout)
	}
	wantText(t, run(t, dir, env, "backup", "copy").stderr, "use the server's own tools")
}
