package e2e

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// capacity is how many requests of that size the daemon stores in a second, from four senders.
func capacity(d *daemon, sent *traffic, traces int) float64 {
	began := time.Now()
	stop := repeat(slices.Repeat([]func() bool{func() bool { return sent.store(d, traces) }}, 4)...)
	time.Sleep(sized(time.Second/2, 10*time.Second))
	stop()
	return float64(sent.count()/traces) / time.Since(began).Seconds()
}

func TestFaultAFloodIsTurnedAwayAndStarvesNoOtherProject(t *testing.T) {
	t.Parallel()
	d, traces := start(t, sized("--max-body=256KiB", "--max-body=32MiB")), sized(4, 64)
	awaitRest := d.watchResources()
	loud, quiet := &traffic{project: "loud"}, &traffic{project: "quiet"}
	rate := capacity(d, loud, traces)

	var waits []time.Duration
	stopQuiet := repeat(func() bool {
		began := time.Now()
		defer time.Sleep(20 * time.Millisecond)
		defer func() { waits = append(waits, time.Since(began)) }()
		return quiet.store(d, 1)
	})
	var flood sync.WaitGroup
	var offered, turnedAway atomic.Int64
	began, before, outstanding := time.Now(), loud.count(), make(chan struct{}, 1000)
	for lasting := sized(time.Second, time.Minute); time.Since(began) < lasting || turnedAway.Load() == 0 && time.Since(began) < lasting+patience; {
		time.Sleep(time.Until(began.Add(time.Duration(float64(offered.Add(1)) / (10 * rate) * float64(time.Second)))))
		outstanding <- struct{}{}
		flood.Go(func() {
			defer func() { <-outstanding }()
			a, err := loud.send(d, traces)
			if err == nil && a.status == 200 {
				return
			}
			if turnedAway.Add(1); err != nil || a.status != 503 || a.header.Get("Retry-After") == "" {
				t.Errorf("status %d, error %v: %.300s", a.status, err, a.body)
			}
		})
	}
	offering := time.Since(began).Seconds()
	flood.Wait()
	stopQuiet()
	if turnedAway.Load() == 0 {
		t.Error("the flood never outran the daemon")
	}
	slices.Sort(waits)
	t.Logf("capacity %.0f spans a second; offered %.1f times that; stored %.0f%% of it, and turned %d requests away",
		rate*float64(traces*spansPerTrace), float64(offered.Load())/offering/rate,
		100*float64((loud.count()-before)/traces)/time.Since(began).Seconds()/rate, turnedAway.Load())
	t.Logf("the other project's %d requests all succeeded: median %v, slowest %v", len(waits), waits[len(waits)/2], waits[len(waits)-1])

	awaitRest()
	d.wantPeakUnder(sized(200, 600))
	loud.wantNothingLost(d)
	quiet.wantNothingLost(d)
}
