package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const month = 30 * 24 * time.Hour

// measureStore fills one store with a month of traces, in two halves, and then moves and removes them.
func measureStore(scratch string) {
	dir := filepath.Join(scratch, "data")
	s := startMcpd(dir)
	half := []string{fmt.Sprint("-spans=", *stored/2), "-window=" + month.String()}
	s.load(append(half, "-seed=1")...)
	betweenHalves := time.Now()
	s.load(append(half, "-seed=2")...)
	s.stop()

	s = startMcpd(dir)
	fmt.Printf("ready after %s\n", millis(s.readyAfter))
	s.stop()
	measureTransfer(dir, scratch)
	measureSweep(dir, betweenHalves)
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

	config := dir + ".json"
	check(os.WriteFile(config, []byte("{}"), 0o600))
	s = startMcpd(dir, "--config="+config, "--retention-interval=200ms")
	defer s.stop()
	loaded := s.beginLoad("-seed=4")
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
