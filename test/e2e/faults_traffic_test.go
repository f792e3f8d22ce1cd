package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
)

var long = flag.Bool("long", false, "run the tests of faults at full size, as test/faults does")

func sized[T any](short, full T) T {
	if *long {
		return full
	}
	return short
}

const spansPerTrace = 8

// traffic sends numbered traces to one project, and remembers which were acknowledged.
type traffic struct {
	project string
	last    atomic.Int64

	mu           sync.Mutex
	acknowledged []int
}

// passages are about 2 KB each, of words that compress and index as prose does.
var passages = sync.OnceValue(func() (all [251]string) {
	random := rand.New(rand.NewPCG(1, 1))
	words := rand.NewZipf(random, 1.1, 1, 30_000)
	for i := range all {
		var text strings.Builder
		for text.Len() < 2000 {
			fmt.Fprintf(&text, "w%x ", words.Uint64())
		}
		all[i] = text.String()
	}
	return all
})

func inputOf(trace, span int) string { return passages()[(trace*spansPerTrace+span)%len(passages())] }

// batch takes the next numbers, and returns a body with their traces.
func (tr *traffic) batch(traces int) (first int, body []byte) {
	first, body = int(tr.last.Add(int64(traces)))-traces+1, make([]byte, 0, traces*spansPerTrace*2300)
	body = append(body, `{"spans":[`...)
	for trace := first; trace < first+traces; trace++ {
		for span := 1; span <= spansPerTrace; span++ {
			body = fmt.Appendf(body, `{"trace_id":"%032x","span_id":"%016x","name":"step","started_at":"2026-03-01T10:00:00Z","duration_ms":9,`+
				`"user_id":"user-%d","output":"only%d","input":"%s"},`, trace, span, trace%50, trace, inputOf(trace, span))
		}
	}
	return first, append(body[:len(body)-1], "]}"...)
}

func (tr *traffic) header() []string {
	return []string{"X-Mcpd-Project", cmp.Or(tr.project, "default")}
}

// send makes one request. The daemon may be gone.
func (tr *traffic) send(d *daemon, traces int) (answer, error) {
	first, body := tr.batch(traces)
	a, err := d.try("POST", "/v1/ingest", body, tr.header()...)
	if err == nil && a.status == 200 {
		tr.acknowledge(first, traces)
	}
	return a, err
}

// store is send for a request that must succeed. Any goroutine may call it.
func (tr *traffic) store(d *daemon, traces int) bool {
	a, err := tr.send(d, traces)
	if err != nil || a.status != 200 {
		d.t.Errorf("a batch for %q got status %d, error %v: %.300s", tr.project, a.status, err, a.body)
	}
	return err == nil && a.status == 200
}

func (tr *traffic) acknowledge(first, traces int) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	for trace := range traces {
		tr.acknowledged = append(tr.acknowledged, first+trace)
	}
}

func (tr *traffic) count() int {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return len(tr.acknowledged)
}

// wantNothingLost checks that every acknowledged trace is listed, that no trace is there in part, and reads and searches for a sample.
func (tr *traffic) wantNothingLost(d *daemon) {
	d.t.Helper()
	listed := map[any]bool{}
	for cursor, more := "", true; more; {
		page := d.get("/traces?limit=1000&cursor="+url.QueryEscape(cursor), tr.header()...)
		for _, trace := range objects(page["items"]) {
			if listed[trace["trace_id"]] = true; trace["span_count"] != float64(spansPerTrace) {
				d.t.Fatalf("trace %v has %v spans", trace["trace_id"], trace["span_count"])
			}
		}
		cursor, more = page["next_cursor"].(string)
	}
	if len(tr.acknowledged) == 0 {
		d.t.Fatal("nothing was acknowledged")
	}
	for i, trace := range tr.acknowledged {
		if !listed[traceID(trace)] {
			d.t.Fatalf("trace %d was acknowledged, and is lost", trace)
		}
		if i%(1+len(tr.acknowledged)/sized(20, 2000)) == 0 {
			wantWhole(d.call("GET", "/v1/api/traces/"+traceID(trace), nil, tr.header()...).want(200), trace)
			wantValues(d.t, d.get(fmt.Sprint("/traces?q=only", trace), tr.header()...), object{"items.#": 1, "items.0.trace_id": traceID(trace)})
		}
	}
}

func wantWhole(opened answer, trace int) {
	opened.t.Helper()
	inputs := map[any]any{}
	for _, span := range objects(opened.json()["spans"]) {
		inputs[span["span_id"]] = span["input"]
	}
	for span := 1; span <= spansPerTrace; span++ {
		if inputs[spanID(span)] != inputOf(trace, span) {
			opened.t.Fatalf("span %d of trace %d is not as it was sent", span, trace)
		}
	}
}

// repeat runs each step over and over on a goroutine of its own, until it returns false or stop is called.
func repeat(steps ...func() bool) (stop func()) {
	var stopped atomic.Bool
	var running sync.WaitGroup
	for _, step := range steps {
		running.Go(func() {
			for going := true; going && !stopped.Load(); {
				going = step()
			}
		})
	}
	return func() {
		stopped.Store(true)
		running.Wait()
	}
}
