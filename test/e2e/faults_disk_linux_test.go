package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// fillDisk leaves the daemon about 2 MiB to write. Any user can limit the size of a process's files;
// MCPD_TEST_SMALL_DISK may name a folder on a small file system, which is then filled in earnest.
func fillDisk(t *testing.T, flags ...string) (d *daemon, makeRoom func()) {
	const room = 2 << 20
	small := os.Getenv("MCPD_TEST_SMALL_DISK")
	if small == "" {
		d = start(t, flags...)
		limit := func(size uint64) {
			must(t, unix.Prlimit(d.process.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil))
		}
		limit(room)
		return d, func() { limit(unix.RLIM_INFINITY) }
	}
	dir, err := os.MkdirTemp(small, "")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	d = startIn(t, dir, nil, flags...)
	var disk unix.Statfs_t
	must(t, unix.Statfs(dir, &disk))
	ballast := filepath.Join(dir, "ballast")
	must(t, os.WriteFile(ballast, make([]byte, disk.Bavail*uint64(disk.Bsize)-room), 0o600))
	return d, func() { must(t, os.Remove(ballast)) }
}

func TestFaultAFullDiskRefusesWritesServesReadsAndRecovers(t *testing.T) {
	t.Parallel()
	d, makeRoom := fillDisk(t)
	awaitRest := d.watchResources()
	var sent traffic
	for refusals := 0; refusals < 5; {
		a, err := sent.send(d, 8)
		if must(t, err); a.status != 200 {
			a.wantRefusal(503, "disk is full").wantRetryAfter(1, 5)
			refusals++
		}
		if sent.count() > 10_000 {
			t.Fatal("the disk does not fill")
		}
	}
	sent.wantNothingLost(d)

	makeRoom()
	sent.store(d, 8)
	awaitRest()
	d.kill()
	d = startIn(t, d.dir, nil)
	sent.wantNothingLost(d)
	wantValues(t, d.get("/audit/verify"), object{"intact": true})
	d.wantSoundFiles()
}

func TestFaultAFullDiskIsNamedWhenARunCannotBeStored(t *testing.T) {
	t.Parallel()
	d, makeRoom := fillDisk(t, "--runs")
	c := runClient{daemon: d}
	c.define(oneTask)
	request, started := object{"definition": "one", "input": strings.Repeat(passages()[0], 100)}, 0
	a := c.post("/runs", request)
	for ; a.status == 201 && started < 100; started++ {
		a = c.post("/runs", request)
	}
	a.wantRefusal(503, "disk is full").wantRetryAfter(1, 5)
	makeRoom()
	c.begin(request)
	fx.Equal(t, "runs", len(d.list("/runs?limit=200")), started+1)
}
