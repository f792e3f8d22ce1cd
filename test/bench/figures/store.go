package main

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const month = 30 * 24 * time.Hour

// measureStore fills one store with a month of traces, in two halves, and works on it.
func measureStore(scratch string) {
	dir := filepath.Join(scratch, "data")
	s := startMcpd(dir)
	half := []string{fmt.Sprint("-spans=", *stored/2), "-window=" + month.String()}
	s.load(append(half, "-seed=1")...)
	betweenHalves := time.Now()
	filled := s.load(append(half, "-seed=2")...)
	fmt.Printf("second half stored at %.0f spans per CPU-second, %.0f bytes a span, peak %.0f MiB\n", filled.PerCPU, filled.Disk, filled.PeakMiB)
	s.stop()

	s = startMcpd(dir)
	fmt.Printf("ready after %s\n", millis(s.readyAfter))
	s.measureQueries(filled)
	s.measureErasure()
	s.stop()
	measureTransfer(dir, scratch)
	measureSweep(dir, betweenHalves)
}

func (s *server) measureQueries(filled loadReport) {
	from, rare := "from="+url.QueryEscape(time.Now().Add(-month).Format(time.RFC3339)), filled.Sample.Words[0]
	const common = "raay" // the workload's most frequent word
	for _, query := range [][2]string{
		{"list traces", "traces"},
		{"open a trace", "traces/" + filled.Sample.TraceIDs[3]},
		{"a user's traces", "traces?user_id=" + filled.Sample.UserID},
		{"a rare word", "traces?q=" + rare},
		{"a rare word, in spans", "spans?q=" + rare},
		{"a common word", "traces?q=" + common},
		{"a rare and a common word", "traces?q=" + rare + "+" + common},
		{"list with previews", "traces?previews=true"},
		{"failed traces", "traces?status=error"},
		{"most costly traces", "traces?sort=cost"},
		{"list spans", "spans"},
		{"list sessions", "sessions"},
		{"list users", "users"},
		{"30-day chart", "analytics?step=1d&" + from},
		{"30-day chart by model, hourly", "analytics?step=1h&group_by=model&" + from},
		{"30-day chart of failed traces", "analytics?step=1d&status=error&" + from},
		{"30-day chart by user", "analytics?step=1d&group_by=user_id&" + from},
	} {
		var took []time.Duration
		for range 7 {
			took = append(took, timed(func() { s.call("GET", "/v1/api/"+query[1], "", nil) }))
		}
		fmt.Printf("%-30s first %9s, median %9s\n", query[0], millis(took[0]), millis(percentile(took, 0.5)))
	}
}

// measureErasure takes the user whose number of traces is nearest to 100.
func (s *server) measureErasure() {
	var users, traces struct {
		Items []struct {
			UserID  string `json:"user_id"`
			TraceID string `json:"trace_id"`
			Traces  int
		}
	}
	s.call("GET", "/v1/api/users?limit=1000", "", &users)
	user := users.Items[0]
	for _, other := range users.Items {
		if max(other.Traces-100, 100-other.Traces) < max(user.Traces-100, 100-user.Traces) {
			user = other
		}
	}
	s.call("GET", "/v1/api/traces?limit=1000&user_id="+user.UserID, "", &traces)
	opening := timed(func() {
		for _, trace := range traces.Items {
			s.call("GET", "/v1/api/traces/"+trace.TraceID, "", nil)
		}
	})
	var report struct{ Traces int }
	erasing := timed(func() { s.call("DELETE", "/v1/api/subjects/"+user.UserID, "", &report) })
	fmt.Printf("a person's %d traces: opened in %s, erased in %s\n", report.Traces, millis(opening), millis(erasing))
}

func measureTransfer(dir, scratch string) {
	file := filepath.Join(scratch, "export.jsonl.gz")
	client := func(s *server, args ...string) {
		command := exec.Command(binary("mcpd"), append(args, "--endpoint="+s.url)...)
		command.Stderr = os.Stderr
		took := timed(func() { check(command.Run()) })
		usage, _ := command.ProcessState.SysUsage().(*syscall.Rusage)
		fmt.Printf("%s: %.0f s, peak %d MiB in the command and %d MiB in the daemon\n", args[0], took.Seconds(), usage.Maxrss>>10, s.memoryMiB("VmHWM"))
	}
	source := startMcpd(dir)
	client(source, "export", "-o", file)
	source.stop()
	target := startMcpd(filepath.Join(scratch, "target"))
	client(target, "import", file)
	target.stopAndRemove()
	check(os.Remove(file))
}

func measureSweep(dir string, cutoff time.Time) {
	s := startMcpd(dir)
	alone := s.load("-seed=3").PerSecond
	s.stop()

	// The load builds its requests before it sends, so the sweep is switched on only once spans arrive.
	config := dir + ".json"
	check(os.WriteFile(config, []byte("{}"), 0o600))
	s = startMcpd(dir, "--config="+config, "--retention-interval=200ms")
	defer s.stop()
	before, loaded := s.totals(), make(chan loadReport, 1)
	go func() { loaded <- s.load("-seed=4") }()
	for s.totals() == before {
		time.Sleep(100 * time.Millisecond)
	}
	check(os.WriteFile(config, fmt.Appendf(nil, `{"retention_days": %f}`, time.Since(cutoff).Hours()/24), 0o600))
	check(s.process.Process.Signal(syscall.SIGHUP))
	began, during := time.Now(), (<-loaded).PerSecond
	swept := func() bool { return strings.Contains(s.log(), "retention removed") }
	fmt.Printf("ingest: %.0f spans a second alone, %.0f during a sweep of half the store (%.0f%%; the sweep outlasted it: %v)\n", alone, during, 100*during/alone, !swept())
	for !swept() {
		time.Sleep(100 * time.Millisecond)
	}
	_, line, _ := strings.Cut(s.log(), "retention removed old data")
	line, _, _ = strings.Cut(line, "\n")
	fmt.Printf("the sweep took %.0f s:%s\n", time.Since(began).Seconds(), line)
	size := must(os.Stat(filepath.Join(dir, "mcpd.db"))).Size()
	took := timed(func() { s.call("POST", "/v1/api/scrub", "", nil) })
	fmt.Printf("scrub of %d MiB down to %d MiB: %.0f s\n", size>>20, must(os.Stat(filepath.Join(dir, "mcpd.db"))).Size()>>20, took.Seconds())
}
