package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// peakMiB is the most memory that the daemon has had resident.
func (d *daemon) peakMiB() int {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", d.process.Process.Pid))
	must(d.t, err)
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	kib, err := strconv.Atoi(strings.Fields(rest)[0])
	must(d.t, err)
	return kib >> 10
}

func (d *daemon) wantPeakUnder(mib int) {
	d.t.Helper()
	if peak := d.peakMiB(); peak >= mib && !racing() { // the detector takes several times the memory
		d.t.Errorf("the daemon's peak was %d MiB, want under %d", peak, mib)
	}
}

// openFiles counts files and sockets. It leaves out the stores' files, which their bounded pools open as they need them.
func (d *daemon) openFiles() (n int) {
	links, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", d.process.Process.Pid))
	must(d.t, err)
	for _, link := range links {
		if target, _ := os.Readlink(link); !strings.Contains(target, ".db") {
			n++
		}
	}
	return n
}

// watchResources returns a wait until the daemon holds no more goroutines, sockets and bodies than now.
func (d *daemon) watchResources() (awaitRest func()) {
	goroutines, files := d.scraped("go_goroutines"), d.openFiles()
	return func() {
		d.t.Helper()
		http.DefaultClient.CloseIdleConnections()
		d.awaitBytesInFlight(0)
		// One more may be the connection that asks for the metrics.
		eventually(d.t, "the files and sockets are closed", func() bool { return d.openFiles() <= files+1 })
		eventually(d.t, "the goroutines have ended", func() bool { return d.scraped("go_goroutines") <= goroutines+2 })
		d.t.Logf("goroutines: %.0f before and %.0f after; peak memory %d MiB", goroutines, d.scraped("go_goroutines"), d.peakMiB())
	}
}
