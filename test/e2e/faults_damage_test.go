package e2e

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

const pageSize = 4096

// storeFile returns a stopped daemon's file.
func storeFile(t *testing.T, sent *traffic) []byte {
	d := start(t)
	sent.store(d, 30)
	fx.Equal(t, "exit status", d.stop(), 0)
	file, err := os.ReadFile(filepath.Join(d.dir, "mcpd.db"))
	must(t, err)
	return file
}

func TestFaultAFileThatCannotBeOpenedIsNamedAndLeftAlone(t *testing.T) {
	t.Parallel()
	sound := storeFile(t, &traffic{})
	for cause, file := range map[string][]byte{
		"is damaged":               sound[:len(sound)/2],
		"is not a SQLite database": slices.Concat(make([]byte, 100), sound[100:]),
	} {
		dir := t.TempDir()
		path := writeFile(t, dir, "mcpd.db", string(file))
		wantText(t, refusedStart(t, dir, nil), path, cause, "left as it is")
		after, err := os.ReadFile(path)
		if must(t, err); !bytes.Equal(after, file) {
			t.Errorf("a file that %s was changed", cause)
		}
	}
}

func TestFaultADamagedPageGivesAnErrorAndNeverAWrongPayload(t *testing.T) {
	t.Parallel()
	var sent traffic
	sound, random := storeFile(t, &sent), rand.New(rand.NewPCG(2, 2))
	whole, refused := 0, 0
	for range sized(3, 100) {
		file, dir := slices.Clone(sound), t.TempDir()
		for range 4 { // the first half has the schema, without which the daemon does not start
			page := file[(len(file)/2+random.IntN(len(file)/2))/pageSize*pageSize:][:pageSize]
			for i := range page {
				page[i] = byte(random.Uint32())
			}
		}
		writeFile(t, dir, "mcpd.db", string(file))
		d := startIn(t, dir, nil)
		for _, trace := range sent.acknowledged {
			if a := d.call("GET", "/v1/api/traces/"+traceID(trace), nil); a.status == 200 {
				wantWhole(a, trace)
				whole++
			} else {
				a.wantRefusal(503, "damaged", "backup")
				refused++
			}
		}
		a, err := (&traffic{project: "new"}).send(d, 1)
		if must(t, err); a.status != 200 {
			a.wantRefusal(503, "damaged")
		}
		fx.Equal(t, "exit status", d.stop(), 0)
	}
	if t.Logf("%d reads were whole, and %d named the damage", whole, refused); whole == 0 || refused == 0 {
		t.Error("want some of each")
	}
}

func TestFaultATornWriteAheadLogLosesNothingAcknowledged(t *testing.T) {
	t.Parallel()
	d := start(t)
	var sent traffic
	sent.store(d, 3)
	d.kill()
	log, err := os.ReadFile(filepath.Join(d.dir, "mcpd.db-wal"))
	must(t, err)
	const frame = 24 + pageSize
	writeFile(t, d.dir, "mcpd.db-wal", string(slices.Concat(log, log[len(log)-2*frame:len(log)-frame/2]))) // as a power cut can leave it
	d = startIn(t, d.dir, nil)
	sent.store(d, 3)
	sent.wantNothingLost(d)
	d.wantSoundFiles()
}
