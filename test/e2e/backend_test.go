package e2e

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	fx "github.com/mcpd/mcpd/test/contract/fixture"
	"github.com/mcpd/mcpd/test/databases"
)

// server is an empty database.
type server struct{ backend, url string }

func (s server) flag() string { return "--" + s.backend + "-url=" + s.url }

func onEachServer(t *testing.T, run func(*testing.T, server)) {
	t.Parallel()
	for backend, newDatabase := range map[string]func(*testing.T) string{"postgres": databases.Postgres, "clickhouse": databases.ClickHouse} {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			run(t, server{backend, newDatabase(t)})
		})
	}
}

func TestCorpusOnServers(t *testing.T) {
	onEachServer(t, func(t *testing.T, s server) { replayCorpus(t, s.flag()) })
}

func TestTwoReplicasActAsOne(t *testing.T) {
	onEachServer(t, func(t *testing.T, s server) {
		replicas := []*daemon{startErasing(t, t.TempDir(), s.flag()), startErasing(t, t.TempDir(), s.flag())}
		wantOnlyFiles(t, replicas[0].dir, "daemon.log")
		background := replicas[0].get("/capabilities")["background_deletes"]
		wantValues(t, replicas[1].get("/capabilities"), object{"backend": s.backend, "background_deletes": s.backend == "clickhouse", "pending_deletes": 0})

		const each = 10
		var wg sync.WaitGroup
		for i, d := range replicas {
			wg.Go(func() {
				for n := 1 + i*each; n <= (i+1)*each; n++ {
					call := object{"type": "model_generation", "model": "m", "usage": object{"input_tokens": 3}, "user_id": "ann", "parent_span_id": spanID(99)}
					sent, err := d.try("POST", "/v1/ingest", object{"spans": []object{span(1, n, call)}})
					read, readErr := d.try("GET", "/v1/api/traces/"+traceID(1), nil)
					if err != nil || readErr != nil || sent.status != 200 || !bytes.Contains(read.body, []byte(spanID(n))) {
						t.Errorf("span %d: status %d and then %d, errors %v and %v", n, sent.status, read.status, err, readErr)
					}
				}
			})
		}
		wg.Wait()
		for _, d := range replicas {
			wantValues(t, d.list("/traces")[0], object{"span_count": 2 * each, "model_calls": 2 * each, "usage.input_tokens": 6 * each})
			verdict := d.get("/audit/verify")
			wantValues(t, verdict, object{"intact": true, "rows": 2 * each})
			fx.Equal(t, "chains", len(objects(verdict["heads"])), 2)
		}

		wantValues(t, replicas[0].eraseSubject("ann"), object{"traces": 1, "spans": 2 * each, "deletes_pending": background})
		for _, d := range replicas {
			d.call("GET", "/v1/api/traces/"+traceID(1), nil).want(404)
			late := d.call("POST", "/v1/ingest", object{"spans": []object{span(1, 99, nil)}}).want(200).json()
			wantValues(t, late, object{"accepted": 0, "rejected_count": 1})
			eventually(t, "no delete is pending", func() bool { return d.get("/capabilities")["pending_deletes"] == 0.0 })
		}
	})
}

func TestAProjectMovesToAServerAndBack(t *testing.T) {
	onEachServer(t, func(t *testing.T, s server) {
		answers := func(d *daemon) (all []any) {
			for _, route := range []string{
				"/traces?previews=true", "/traces?q=parcel", "/spans", "/logs", "/metrics", "/scores", "/feedback", "/users", "/sessions",
				"/analytics?step=1h&from=2026-03-01T00:00:00Z&to=2026-03-02T00:00:00Z",
			} {
				all = append(all, d.get(route))
			}
			report := d.get("/subjects/ann?counts_only=true")
			delete(report, "note") // it rightly tells that imported ids came hashed
			return append(all, report)
		}
		from := startErasing(t, t.TempDir())
		for trace, person := range []string{"ann", "bob", "ann", "cy"} {
			from.ingest(personBatch(trace+1, person))
		}
		from.eraseSubject("cy")
		want := answers(from)
		for _, flags := range [][]string{{s.flag()}, nil} {
			to, file := startErasing(t, t.TempDir(), flags...), filepath.Join(t.TempDir(), "all.jsonl")
			fx.Equal(t, "status of the export", run(t, from.dir, nil, "export", "--all", "--endpoint="+from.url, "-o", file).status, 0)
			imported := run(t, to.dir, nil, "import", "--endpoint="+to.url, file)
			fx.Equal(t, "status of the import: "+imported.stderr, imported.status, 0)
			fx.Equal(t, "answers", answers(to), want)
			wantValues(t, to.get("/audit/verify"), object{"intact": true})
			wantValues(t, to.call("POST", "/v1/ingest", personBatch(4, "cy")).want(200).json(), object{"accepted": 0})
			from = to
		}
	})
}

// tableFiles reads the files of the database's tables and indexes, on a server that runs on this machine.
func (s server) tableFiles(t *testing.T) (content []byte) {
	db := databases.Connect(t, s.url)
	query := "SELECT arrayJoin(data_paths) FROM system.tables WHERE database = currentDatabase()"
	if s.backend == "postgres" {
		_, err := db.ExecContext(t.Context(), "CHECKPOINT")
		must(t, err)
		query = `WITH own AS (SELECT unnest(ARRAY[oid, reltoastrelid]) AS id FROM pg_class WHERE relnamespace = current_schema()::regnamespace)
			SELECT current_setting('data_directory') || '/' || pg_relation_filepath(id) FROM own WHERE id <> 0`
	}
	for _, root := range cells(t, db, query) {
		_ = filepath.WalkDir(string(root), func(path string, _ fs.DirEntry, _ error) error {
			text, _ := os.ReadFile(path) // a folder, or a part that has just been merged away, adds nothing
			content = append(content, text...)
			return nil
		})
	}
	if content == nil {
		t.Skip("skipping the search of the server's files, which are not on this machine")
	}
	return content
}

func TestScrubRewritesAServersTables(t *testing.T) {
	onEachServer(t, func(t *testing.T, s server) {
		d, plants := startErasing(t, t.TempDir(), s.flag()), scrubPlants{rand.New(rand.NewPCG(1, 1)), map[string]string{}}
		batch := map[string][]object{"spans": {span(2, 1, object{"input": "kept"})}}
		plants.addTrace(batch, 1, "ann")
		d.call("POST", "/v1/ingest", batch).want(200)
		d.made("/datasets/"+d.madeID("/datasets", object{"name": "cases"})+"/capture", object{"trace_id": traceID(1)})
		// Compression hides some, but these show that the search can find a value.
		if found, _ := plants.foundIn(s.tableFiles(t)); len(found) < 8 || !slices.Contains(found, "input") {
			t.Fatalf("before the erasure the search finds only %v", found)
		}
		d.eraseSubject("ann")
		report := d.call("POST", "/v1/api/scrub", nil).want(200).json()
		wantText(t, fmt.Sprint(report["note"]), "backups")
		found, _ := plants.foundIn(s.tableFiles(t))
		fx.Equal(t, "plants that are left", found, nil)
		fx.Equal(t, "traces that are left", len(d.list("/traces?q=kept")), 1)
	})
}

// onEachBackend hands a test the flags of an empty store.
func onEachBackend(t *testing.T, run func(t *testing.T, flags ...string)) {
	onEachServer(t, func(t *testing.T, s server) { run(t, s.flag()) })
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		run(t)
	})
}
