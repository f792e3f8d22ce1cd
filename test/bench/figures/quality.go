package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"
)

var scored = flag.Int("scored", 100_000, "how many traces the part named quality scores")

func measureQuality(scratch string) {
	small, large := measureThemes(filepath.Join(scratch, "small"), 10_000), measureThemes(filepath.Join(scratch, "large"), 100_000)
	fmt.Printf("ten times the notes take %.1f times as long\n", large.Seconds()/small.Seconds())
	measureScoring(filepath.Join(scratch, "data"))
}

// measureThemes times the first request of a new process, which has kept no grouping.
func measureThemes(dir string, notes int) time.Duration {
	s := startMcpd(dir)
	s.sendNotes(notes)
	s.stop()
	var took []time.Duration
	var found struct {
		Items            []struct{}
		Notes, Ungrouped int
	}
	peak := 0
	for range 3 {
		s = startMcpd(dir)
		took = append(took, timed(func() { s.call("GET", "/v1/api/themes", "", &found) }))
		peak = max(peak, s.memoryMiB("VmHWM"))
		s.stop()
	}
	median := percentile(took, 0.5)
	fmt.Printf("%d notes: %d themes and %d notes in none, in %s, peak %d MiB\n", found.Notes, len(found.Items), found.Ungrouped, millis(median), peak)
	return median
}

// sendNotes gives each note a trace of its own.
func (s *server) sendNotes(n int) {
	type object = map[string]any
	var made struct{ Texts []string }
	check(json.Unmarshal(must(exec.Command(binary("notes"), fmt.Sprint("-n=", n)).Output()), &made))
	var spans, notes []object
	for i, text := range made.Texts {
		traceID := fmt.Sprintf("%032x", i+1)
		spans = append(spans, object{"trace_id": traceID, "span_id": traceID[16:], "name": "agent", "started_at": time.Now(), "duration_ms": 5})
		if notes = append(notes, object{"trace_id": traceID, "aspect": "goal", "text": text}); len(notes) == 2000 || i == n-1 {
			s.call("POST", "/v1/ingest", string(must(json.Marshal(object{"spans": spans, "aspect_notes": notes}))), nil)
			spans, notes = nil, nil
		}
	}
}

// measureScoring restarts the daemon once it is filled, so that the peak is that of scoring alone.
func measureScoring(dir string) {
	const spansInATrace = 8
	s := startMcpd(dir)
	s.load(fmt.Sprint("-spans=", *scored*spansInATrace))
	s.stop()
	s = startMcpd(dir)
	defer s.stop()
	var answer struct {
		Scores []struct{}
		Traces int
		Errors int `json:"error_count"`
	}
	took := timed(func() {
		s.call("POST", "/v1/api/evaluations", `{"filter":{},"scorers":[{"name":"no_leaked_secret"},{"name":"no_tool_loop"},{"name":"no_error"}]}`, &answer)
	})
	fmt.Printf("%d traces got %d scores and %d errors in %.1f s (%.0f traces a second), peak %d MiB\n",
		answer.Traces, len(answer.Scores), answer.Errors, took.Seconds(), float64(answer.Traces)/took.Seconds(), s.memoryMiB("VmHWM"))
}
