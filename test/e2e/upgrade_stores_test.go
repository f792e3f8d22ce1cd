package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/test/databases"
)

// portableStore is an empty store that can be written to a folder, or filled from one, while no daemon has it.
type portableStore struct {
	dir        string
	postgres   string // its URL, if it is there
	flags      []string
	save, load func(folder string)
}

func (s portableStore) serve(t *testing.T) runClient {
	return runClient{daemon: startErasing(t, s.dir, append([]string{"--runs"}, s.flags...)...)}
}

var portableStores = map[string]func(*testing.T) portableStore{"sqlite": portableFiles, "postgres": portablePostgres, "clickhouse": portableClickHouse}

// ownName stands in a dump for the schema or database, which each test names anew.
const ownName = "kept_store"

func portableFiles(t *testing.T) portableStore {
	dir := t.TempDir()
	return portableStore{
		dir: dir,
		save: func(folder string) {
			must(t, os.Remove(filepath.Join(dir, "daemon.log")))
			var packed bytes.Buffer
			archive := zip.NewWriter(&packed)
			must(t, archive.AddFS(os.DirFS(dir)))
			must(t, archive.Close())
			writeFile(t, folder, "files.zip", packed.String())
		},
		load: func(folder string) {
			archive, err := zip.OpenReader(filepath.Join(folder, "files.zip"))
			must(t, err)
			defer archive.Close()
			must(t, os.CopyFS(dir, archive))
		},
	}
}

func readDump(t *testing.T, folder, name string) string {
	dump, err := os.ReadFile(filepath.Join(folder, "dump.sql"))
	must(t, err)
	return strings.ReplaceAll(string(dump), ownName, name)
}

func portablePostgres(t *testing.T) portableStore {
	address := databases.Postgres(t)
	server, err := url.Parse(address)
	must(t, err)
	schema := server.Query().Get("search_path")
	server.RawQuery = ""
	return portableStore{
		dir: t.TempDir(), postgres: address, flags: []string{"--postgres-url=" + address, "--runs-postgres-url=" + address},
		save: func(folder string) {
			dump, err := exec.Command("pg_dump", "--schema="+schema, "--inserts", "--no-owner", server.String()).Output()
			must(t, err)
			notForTheDriver := regexp.MustCompile(`(?m)^(--.*|\\.*|CREATE SCHEMA .*|)\n`)
			writeFile(t, folder, "dump.sql", strings.ReplaceAll(notForTheDriver.ReplaceAllString(string(dump), ""), schema, ownName))
		},
		load: func(folder string) {
			_, err := databases.Connect(t, address).ExecContext(t.Context(), readDump(t, folder, schema))
			must(t, err)
		},
	}
}

// portableClickHouse has its runs in a file. Its dump has a statement on each line, and the views come after the rows.
func portableClickHouse(t *testing.T) portableStore {
	address, files := databases.ClickHouse(t), portableFiles(t)
	db := databases.Connect(t, address)
	name := string(cells(t, db, "SELECT currentDatabase()")[0])
	return portableStore{
		dir: files.dir, flags: []string{"--clickhouse-url=" + address},
		save: func(folder string) {
			files.save(folder)
			var dump strings.Builder
			tables := cells(t, db, "SELECT name, create_table_query FROM system.tables WHERE database = currentDatabase() ORDER BY engine = 'MaterializedView', name")
			for i := 0; i < len(tables); i += 2 {
				if fmt.Fprintf(&dump, "%s\n", tables[i+1]); bytes.HasPrefix(tables[i+1], []byte("CREATE TABLE")) {
					rows := cells(t, db, fmt.Sprintf("SELECT arrayStringConcat(groupArray(hex(formatRow('RowBinary', *)))) FROM %s", tables[i]))[0]
					columns := cells(t, db, fmt.Sprintf("SELECT arrayStringConcat(groupArray(concat('`', name, '` ', type)), ', ') FROM system.columns "+
						"WHERE database = currentDatabase() AND table = '%s' AND default_kind IN ('', 'DEFAULT')", tables[i]))[0]
					if len(rows) > 0 {
						fmt.Fprintf(&dump, "INSERT INTO %s SELECT * FROM format(RowBinary, $$%s$$, unhex('%s'))\n", tables[i], columns, rows)
					}
				}
			}
			writeFile(t, folder, "dump.sql", strings.ReplaceAll(dump.String(), name, ownName))
		},
		load: func(folder string) {
			files.load(folder)
			for statement := range strings.Lines(readDump(t, folder, name)) {
				_, err := db.ExecContext(t.Context(), statement)
				must(t, err)
			}
		},
	}
}
