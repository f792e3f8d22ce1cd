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
}
