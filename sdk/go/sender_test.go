package mcpd

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func recordSteps(count int, input string) {
	for range count {
		_, span := Tool(context.Background(), "step", Fields{Input: input})
		span.End(nil, nil)
	}
}

func heapAfter(count int) uint64 {
	recordSteps(count, "x")
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return memory.HeapAlloc
}

func TestAMillionSpansTakeBoundedMemoryWhileTheDaemonRefusesHangsAndIsDown(t *testing.T) {
	var hangs atomic.Bool
	refused, hanging := make(chan struct{}, 1), make(chan struct{}, 1)
	d := recording(t, Settings{MaxQueueBytes: 1 << 20}, func(header http.Header, r *http.Request, _ string) int {
		if hangs.Load() {
			nudge(hanging)
			<-r.Context().Done()
		}
		nudge(refused)
		header.Set("Retry-After", "1")
		return 429
	})
	bound := heapAfter(10_000) + 8<<20
	for _, trouble := range []func(){
		func() { <-refused },
		func() { hangs.Store(true); <-hanging },
		func() { _ = d.Listener.Close(); d.CloseClientConnections() },
	} {
		trouble()
		if heap := heapAfter(330_000); heap > bound {
			t.Errorf("the heap grew to %d bytes, past %d", heap, bound)
		}
	}
	if c := Stats(); c.Sent != 0 || c.Dropped+c.Queued != 1_000_000 || c.Queued == 0 || c.Queued > 5000 {
		t.Errorf("counted %+v", c)
	}
	equal(t, Shutdown(patiently(t)), false)
	equal(t, Stats(), Counts{Dropped: 1_000_000})
}

func TestARetryWaitsAsLongAsTheDaemonAsksAndLosesNothing(t *testing.T) {
	times := make(chan time.Time, 10)
	recording(t, Settings{}, func(header http.Header, _ *http.Request, _ string) int {
		if times <- time.Now(); len(times) == 1 {
			header.Set("Retry-After", "1")
		}
		return []int{429, 503, 200, 200}[len(times)-1]
	})
	recordSteps(3, "x")
	equal(t, Flush(patiently(t)), true)
	if first, second := <-times, <-times; second.Sub(first) < time.Second {
		t.Errorf("tried again after %v", second.Sub(first))
	}
	equal(t, Stats(), Counts{Sent: 3})
}

func TestARefusalIsCountedAndNeitherRepeatedNorFollowed(t *testing.T) {
	key := filepath.Join(t.TempDir(), "key")
	equal(t, os.WriteFile(key, []byte("\ufeffsecret\r\nnewer\r\n"), 0o600), nil)
	for _, status := range []int{307, 401} {
		asked := make(chan string, 10)
		recording(t, Settings{Connection: Connection{APIKey: "file:" + key, Project: "a&b"}}, func(header http.Header, r *http.Request, _ string) int {
			asked <- r.RequestURI + " " + r.Header.Get("Authorization")
			header.Set("Location", "/elsewhere")
			return status
		})
		recordSteps(1, "x")
		equal(t, Flush(patiently(t)), false)
		equal(t, len(asked), 1)
		equal(t, <-asked, "/v1/traces?project=a%26b Bearer secret")
		equal(t, Stats(), Counts{Dropped: 1})
	}
}

func TestABatchThatIsTooLargeIsSplit(t *testing.T) {
	recording(t, Settings{}, func(_ http.Header, _ *http.Request, body string) int {
		if len(body) > 5000 {
			return 413
		}
		return 200
	})
	recordSteps(8, strings.Repeat("x", 1000))
	recordSteps(1, strings.Repeat("x", 6000))
	equal(t, Flush(patiently(t)), false)
	equal(t, Stats(), Counts{Sent: 8, Dropped: 1})
}

func TestABadSettingIsNamed(t *testing.T) {
	for cause, c := range map[string]Connection{
		"must be a URL": {Endpoint: "127.0.0.1:1"}, "cannot be sent in a header": {APIKey: "a\nb"}, "is empty": {APIKey: "file:" + os.DevNull},
	} {
		if err := Init(Settings{Connection: c}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
