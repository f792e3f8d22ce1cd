package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

func perCPU(r loadReport) float64 { return r.PerCPU }

// inTurn runs the same load on each server in turn, so that a slow spell of the machine falls on all of them.
func inTurn(rounds int, flags []string, servers ...func() *server) [][]loadReport {
	reports := make([][]loadReport, len(servers))
	for range rounds {
		for i, start := range servers {
			s := start()
			reports[i] = append(reports[i], s.load(flags...))
			s.stopAndRemove()
		}
	}
	return reports
}

func measureIngest(scratch string) {
	dir := filepath.Join(scratch, "data")
	compareIngest([]string{"baseline", "sqlite"}, []func() *server{func() *server { return startBaseline(dir) }, func() *server { return startMcpd(dir) }})
}

// compareIngest states each server against the first.
func compareIngest(names []string, servers []func() *server) {
	disk := func(r loadReport) float64 { return r.Disk }
	for _, spread := range []string{"-spread=1", "-spread=4"} {
		reports := inTurn(*rounds, []string{"-settle", spread}, servers...)
		for i, runs := range reports {
			fmt.Printf("%s %-10s %6.0f spans per CPU-second (%.2f times), %6.0f a second, %4.0f bytes a span (%.3f), peak %.0f MiB\n", spread, names[i],
				medianOf(runs, perCPU), medianOf(runs, perCPU)/medianOf(reports[0], perCPU), medianOf(runs, func(r loadReport) float64 { return r.PerSecond }),
				medianOf(runs, disk), medianOf(runs, disk)/medianOf(reports[0], disk), medianOf(runs, func(r loadReport) float64 { return r.PeakMiB }))
		}
	}
}

func measureStart(scratch string) {
	var ready []time.Duration
	idle, own := 0, 0
	for range 5 {
		s := startMcpd(filepath.Join(scratch, "data"))
		time.Sleep(time.Second)
		ready, idle, own = append(ready, s.readyAfter), max(idle, s.memoryMiB("VmRSS")), max(own, s.memoryMiB("RssAnon"))
		s.stopAndRemove()
	}
	fmt.Printf("ready after %s with a new store, %d MiB resident when idle: %d of its own, and the rest mapped from the binary\n", millis(percentile(ready, 0.5)), idle, own)
}

// measureGrowth sends one trace a span at a time. Equal times for each fifth show that the cost is linear.
func measureGrowth(scratch string) {
	s := startMcpd(filepath.Join(scratch, "data"))
	defer s.stop()
	const traceID, fifth = "0123456789abcdef0123456789abcdef", 2000
	for first := 2; first < 5*fifth; first += fifth {
		took := timed(func() {
			for n := first; n < first+fifth; n++ {
				s.call("POST", "/v1/ingest", fmt.Sprintf(`{"spans":[{"trace_id":%q,"span_id":"%016x","parent_span_id":"%016x",
					"name":"chat","type":"model_generation","model":"gpt-4o","usage":{"input_tokens":9},"input":"question %d",
					"started_at":%q,"duration_ms":5}]}`, traceID, n, 1, n, time.Now().Format(time.RFC3339Nano)), nil)
			}
		})
		fmt.Printf("spans %5d to %5d: %s\n", first-1, first+fifth-2, millis(took))
	}
	fmt.Printf("opening the trace: %s\n", millis(timed(func() { s.call("GET", "/v1/api/traces/"+traceID, "", nil) })))
}

func measureKeys(scratch string) {
	dir, projects := filepath.Join(scratch, "data"), map[string]any{}
	for i := range 1000 {
		key := []string{fmt.Sprint("key-", i)}
		projects[fmt.Sprint("project-", i)] = map[string]any{"ingest_keys": key, "read_keys": key}
	}
	config := filepath.Join(scratch, "config.json")
	check(os.WriteFile(config, must(json.Marshal(map[string]any{"projects": projects})), 0o600))
	withKey := func(flags ...string) func() *server {
		return func() *server {
			s := startMcpd(dir, flags...)
			s.key = "key-500"
			return s
		}
	}
	reports := inTurn(7, []string{"-spans=50000"}, func() *server { return startMcpd(dir) }, withKey("--ingest-key=key-500"), withKey("--config="+config))
	for i, name := range []string{"no keys", "one key", "1,000 projects"} {
		fmt.Printf("%-14s %6.0f spans per CPU-second (%+.1f%%)\n", name,
			medianOf(reports[i], perCPU), 100*(medianOf(reports[i], perCPU)/medianOf(reports[0], perCPU)-1))
	}

	s := withKey("--config=" + config)()
	defer s.stop()
	path := "/v1/api/traces/" + s.load("-spans=8000").Sample.TraceIDs[0]
	before := s.totals()
	loaded := make(chan loadReport, 1)
	go func() { loaded <- s.load("-seed=2", "-spans=200000") }()
	for s.totals() == before {
		time.Sleep(50 * time.Millisecond)
	}
	var reads []time.Duration
	for ; len(loaded) == 0; time.Sleep(20 * time.Millisecond) {
		reads = append(reads, timed(func() { s.call("GET", path, "", nil) }))
	}
	fmt.Printf("%d audited reads during ingest of %.0f spans a second: median %s, 95%% %s, 99%% %s\n", len(reads), (<-loaded).PerSecond,
		millis(percentile(reads, 0.5)), millis(percentile(reads, 0.95)), millis(percentile(reads, 0.99)))
}

// totals change once a load has built its requests and begun to send them.
func (s *server) totals() string {
	var chart struct{ Totals json.RawMessage }
	s.call("GET", "/v1/api/analytics", "", &chart)
	return string(chart.Totals)
}
