package e2e

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

// forwardTarget keeps what it accepts. Until it is mended, trouble answers in its place.
type forwardTarget struct {
	url      string
	attempts atomic.Int32
	ended    atomic.Int32 // attempts that are over
	mended   chan struct{}

	mu       sync.Mutex
	accepted []byte // inflated
}

// forwardTrouble reports whether the request is accepted after all.
type forwardTrouble func(w http.ResponseWriter, r *http.Request, mended <-chan struct{}) bool

func startForwardTarget(t *testing.T, trouble forwardTrouble) *forwardTarget {
	target := &forwardTarget{mended: make(chan struct{})}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		inflated, err := gzip.NewReader(r.Body)
		if err != nil {
			return
		}
		body, _ := io.ReadAll(inflated)
		target.attempts.Add(1)
		defer target.ended.Add(1)
		select {
		case <-target.mended:
		default:
			if trouble != nil && !trouble(w, r, target.mended) {
				return
			}
		}
		target.mu.Lock()
		defer target.mu.Unlock()
		target.accepted = append(target.accepted, body...)
	}))
	t.Cleanup(server.Close)
	target.url = server.URL
	return target
}

func (f *forwardTarget) mend() { close(f.mended) }

func (f *forwardTarget) received() []byte {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.accepted)
}

func (f *forwardTarget) holds(text string) bool { return bytes.Contains(f.received(), []byte(text)) }

func forwardTargetDown(http.ResponseWriter, *http.Request, <-chan struct{}) bool {
	panic(http.ErrAbortHandler) // drops the connection
}

func forwardTargetSlow(_ http.ResponseWriter, r *http.Request, mended <-chan struct{}) bool {
	select {
	case <-mended:
		return true
	case <-r.Context().Done():
		return false
	}
}

func forwardTargetBusy(w http.ResponseWriter, _ *http.Request, _ <-chan struct{}) bool {
	w.Header().Set("Retry-After", "1")
	w.WriteHeader(http.StatusTooManyRequests)
	return false
}

func (d *daemon) awaitForwarded(outcome string, n float64) {
	d.t.Helper()
	eventually(d.t, "signals are counted as "+outcome, func() bool {
		return d.scraped(`mcpd_forwarded_signals_total{outcome="`+outcome+`"}`) == n
	})
}
