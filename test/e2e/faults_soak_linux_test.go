package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// fillStringCache fills the daemon's memory of which strings recent traces hold. At the race detector's pace that would take the whole soak.
func (d *daemon) fillStringCache() {
	for trace := range sized(1, 250) {
		texts := make([]string, 1000)
		for i := range texts {
			texts[i] = fmt.Sprintf("%064d", i)
		}
		d.call("POST", "/v1/ingest", object{"spans": []object{span(trace+1, 1, object{"metadata": object{"texts": texts}})}}, "X-Mcpd-Project", "warming").want(200)
	}
}

func TestFaultASoakLeavesMemoryAndGoroutinesFlat(t *testing.T) {
	t.Parallel()
	config := writeFile(t, t.TempDir(), "mcpd.json", fmt.Sprintf(`{"projects": {"expiring": {"retention_days": %g}}}`, sized(0.00001, 0.0001)))
	d := startErasing(t, t.TempDir(), "--config="+config, "--retention-interval=1s")
	awaitRest := d.watchResources()
	kept, expiring, erased := &traffic{}, &traffic{project: "expiring"}, &traffic{project: "erased"}
	kept.store(d, 1)
	d.fillStringCache()

	every := func(pause time.Duration, step func() bool) func() bool {
		return func() bool {
			time.Sleep(pause)
			return step()
		}
	}
	succeeds := func(method, path string, headers ...string) bool {
		a, err := d.try(method, "/v1/api"+path, nil, headers...)
		if err != nil || a.status != 200 {
			t.Errorf("%s %s: status %d, error %v: %.300s", method, path, a.status, err, a.body)
		}
		return !t.Failed()
	}
	stop := repeat(
		every(100*time.Millisecond, func() bool { return kept.store(d, 4) }),
		every(100*time.Millisecond, func() bool { return expiring.store(d, 2) }),
		every(200*time.Millisecond, func() bool {
			return erased.store(d, 2) && succeeds("DELETE", fmt.Sprint("/subjects/user-", erased.count()%50), erased.header()...)
		}),
		every(200*time.Millisecond, func() bool {
			trace := 1 + rand.IntN(kept.count())
			return succeeds("GET", "/traces/"+traceID(trace)) && succeeds("GET", fmt.Sprint("/traces?q=only", trace)) &&
				succeeds("GET", "/traces?previews=true&limit=10") && succeeds("GET", "/analytics?step=1h&from=2026-03-01T00:00:00Z&to=2026-03-02T00:00:00Z")
		}),
	)
	var memory, goroutines []float64
	for range 4 {
		var resident, running []float64
		for range 25 {
			time.Sleep(sized(2*time.Second, 20*time.Minute) / 100)
			resident, running = append(resident, d.scraped("process_resident_memory_bytes")/(1<<20)), append(running, d.scraped("go_goroutines"))
		}
		slices.Sort(resident)
		slices.Sort(running)
		memory, goroutines = append(memory, resident[12]), append(goroutines, running[12])
	}
	stop()
	t.Logf("%d spans; the median of each quarter: %.0f MiB, %.0f goroutines", (kept.count()+expiring.count()+erased.count())*spansPerTrace, memory, goroutines)
	// SQLite's caches fill during the first quarter of a long run, and never in a short one.
	if *long && memory[3] > 1.15*memory[1] {
		t.Error("memory grew")
	}
	if *long && goroutines[3] > goroutines[1]+5 {
		t.Error("goroutines grew")
	}
	wantValues(t, d.get("/traces?trace_id="+traceID(erased.count()), erased.header()...), object{"items.#": 0})
	eventually(t, "the sweeps have removed all that expires", func() bool { return len(d.list("/traces", expiring.header()...)) == 0 })
	awaitRest()
	d.wantPeakUnder(300)
	kept.wantNothingLost(d)
	wantValues(t, d.get("/audit/verify"), object{"intact": true})
	d.wantSoundFiles()
}
