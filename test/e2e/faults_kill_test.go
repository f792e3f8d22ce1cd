package e2e

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestFaultKillsUnderLoadLoseNothingAcknowledged(t *testing.T) {
	t.Parallel()
	dir, random, kills := t.TempDir(), rand.New(rand.NewPCG(1, 1)), sized(5, 200)
	var sent traffic
	for range kills {
		d, before := startIn(t, dir, nil), sent.count()
		stop := repeat(slices.Repeat([]func() bool{func() bool {
			_, err := sent.send(d, 4)
			_, _ = d.try("GET", "/v1/api/traces/"+traceID(1), nil) // so that the audit log is being written too
			return err == nil
		}}, 4)...)
		eventually(t, "a batch is acknowledged", func() bool { return sent.count() > before })
		time.Sleep(time.Duration(random.Int64N(int64(sized(50, 300) * int(time.Millisecond)))))
		d.kill()
		stop()
	}
	d := startIn(t, dir, nil)
	sent.wantNothingLost(d)
	wantValues(t, d.get("/audit/verify"), object{"intact": true})
	d.wantSoundFiles()
	t.Logf("%d kills; all %d acknowledged spans are there", kills, sent.count()*spansPerTrace)
}

// wantSoundFiles stops the daemon, and has SQLite check every page and index.
func (d *daemon) wantSoundFiles() {
	d.t.Helper()
	fx.Equal(d.t, "exit status", d.stop(), 0)
	for _, name := range []string{"mcpd.db", "mcpd.audit.db"} {
		fx.Equal(d.t, name, string(cells(d.t, openDatabase(d.t, filepath.Join(d.dir, name)), "PRAGMA integrity_check")[0]), "ok")
	}
}
