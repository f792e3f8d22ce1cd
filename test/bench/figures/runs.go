package main

import (
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

var sleepers = flag.Int("sleepers", 100_000, "how many runs sleep in the part named runs")

func measureRuns(scratch string) {
	ours, theirs := startMcpd(filepath.Join(scratch, "mcpd"), "--runs"), startTemporal(filepath.Join(scratch, "temporal"))
	compareSteps(ours, theirs)
	theirs.stopAndRemove()
	for _, items := range []int{1000, 10_000} {
		fmt.Printf("a map of %d items: %.0f items a second\n", items, ours.steps("mcpd", "map", items))
	}
	ours.stopAndRemove()
	measureSleepers(filepath.Join(scratch, "sleepers"))
}

// compareSteps gives the two their rounds in turn, after a warm-up. Each round takes either a few seconds.
func compareSteps(ours, theirs *server) {
	type round struct{ ourRate, theirRate, ourGap, theirGap float64 }
	ours.steps("mcpd", "rate", 100)
	theirs.steps("temporal", "rate", 100)
	all := make([]round, *rounds)
	for i := range all {
		all[i].ourRate, all[i].ourGap = ours.steps("mcpd", "rate", 5000), ours.steps("mcpd", "gap", 300)
		all[i].theirRate, all[i].theirGap = theirs.steps("temporal", "rate", 400), theirs.steps("temporal", "gap", 50)
	}
	ourRate, theirRate := medianOf(all, func(r round) float64 { return r.ourRate }), medianOf(all, func(r round) float64 { return r.theirRate })
	ourGap, theirGap := medianOf(all, func(r round) float64 { return r.ourGap }), medianOf(all, func(r round) float64 { return r.theirGap })
	fmt.Printf("steps a second: mcpd %.0f, Temporal %.0f (%.1f times)\n", ourRate, theirRate, ourRate/theirRate)
	fmt.Printf("from a step's end to the next one's start: mcpd %.2f ms, Temporal %.2f ms (1/%.1f)\n", ourGap, theirGap, theirGap/ourGap)
	fmt.Printf("peak memory: mcpd %d MiB, Temporal %d MiB\n", ours.memoryMiB("VmHWM"), theirs.memoryMiB("VmHWM"))
}

func measureSleepers(dir string) {
	s := startMcpd(dir, "--runs")
	report := func(when string) {
		claim := s.steps("mcpd", "claim", 1000)
		fmt.Printf("%s: %d MiB, a claim takes %.2f ms\n", when, s.memoryMiB("VmRSS"), claim)
	}
	report("with no run asleep")
	fmt.Printf("started at %.0f runs a second\n", s.steps("mcpd", "sleep", *sleepers))
	report(fmt.Sprintf("with %d runs asleep", *sleepers))
	// The process still holds what the burst of starts took. A new one shows what the sleepers alone do.
	s.stop()
	s = startMcpd(dir, "--runs")
	report("the same after a restart")
	s.stopAndRemove()
}

// steps returns the figure of one measurement by the program of that name.
func (s *server) steps(engine, measure string, n int) float64 {
	command := exec.Command(binary("steps"), "-engine="+engine, "-measure="+measure, fmt.Sprint("-n=", n), "-address="+strings.TrimPrefix(s.url, "http://"))
	command.Stderr = os.Stderr
	return must(strconv.ParseFloat(strings.TrimSpace(string(must(command.Output()))), 64))
}

// startTemporal starts the development server on a SQLite file, with the journal and the syncs that mcpd uses.
func startTemporal(dir string) *server {
	check(os.MkdirAll(dir, 0o700))
	address := freeAddress()
	host, port, _ := net.SplitHostPort(address)
	temporal := func(args ...string) *exec.Cmd {
		command := exec.Command("temporal", append(args, "--disable-config-file", "--disable-config-env")...)
		command.Env = append(os.Environ(), "TEMPORAL_VERSION_CHECK_DISABLED=true")
		return command
	}
	fmt.Printf("%s", must(temporal("--version").Output()))
	s := &server{url: "http://" + address, dir: dir, process: temporal("server", "start-dev", "--headless", "--ip="+host, "--port="+port,
		"--db-filename="+filepath.Join(dir, "temporal.db"), "--sqlite-pragma=journal_mode=WAL", "--sqlite-pragma=synchronous=FULL",
		"--dynamic-config-value=frontend.enableServerVersionCheck=false")}
	log := must(os.Create(dir + ".log"))
	defer log.Close()
	s.process.Stderr = log
	check(s.process.Start())
	running = append(running, s)
	for deadline := time.Now().Add(time.Minute); temporal("workflow", "count", "--address="+address).Run() != nil; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			panic("Temporal did not start: " + s.log())
		}
	}
	return s
}
