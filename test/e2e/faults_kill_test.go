package e2e

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestFaultKillsUnderLoadLoseNothingAcknowledged(t *testing.T) {
	t.Parallel()
	dir, random, kills := t.TempDir(), rand.New(rand.NewPCG(1, 1)), sized(5, 200)
	var sent traffic
	var served atomic.Int64
	for range kills {
		d, before, servedBefore := startIn(t, dir, nil), sent.count(), served.Load()
		stop := repeat(slices.Repeat([]func() bool{func() bool {
			_, err := sent.send(d, 4)
			if a, err := d.try("GET", "/v1/api/traces?previews=true&limit=1", nil); err == nil && a.status == 200 {
				served.Add(1)
			}
			return err == nil
		}}, 4)...)
		eventually(t, "a batch is acknowledged, and a read served", func() bool { return sent.count() > before && served.Load() > servedBefore })
		time.Sleep(time.Duration(random.Int64N(int64(sized(50, 300) * int(time.Millisecond)))))
		d.kill()
		stop()
	}
	d := startIn(t, dir, nil)
	verdict := d.get("/audit/verify")
	if rows, _ := verdict["rows"].(float64); verdict["intact"] != true || int64(rows) < served.Load() {
		t.Errorf("%d reads were served, and the audit log is %v", served.Load(), verdict)
	}
	sent.wantNothingLost(d)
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
