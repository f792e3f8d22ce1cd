package forward

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/klauspost/compress/gzip"
	"go.uber.org/goleak"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/mcpd/mcpd/adapters/otlp"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var (
	shop     = must(tenancy.Everything().Enter("shop"))
	other    = must(tenancy.Everything().Enter("other"))
	redactor = must(redaction.New(redaction.Config{}))
	noon     = time.Date(2026, 3, 1, 12, 0, 0, 123, time.UTC)
)

func traceNumbered(n int) string { return fmt.Sprintf("%032x", n) }

// spanOf is named after its trace's number.
func spanOf(trace int) *signal.Span {
	return &signal.Span{
		Common:  signal.Common{TraceID: traceNumbered(trace), SpanID: fmt.Sprintf("%016x", trace), ReceivedAt: time.Now()},
		Outline: signal.Outline{Name: fmt.Sprint(trace), StartedAt: noon},
	}
}

func stored(signals ...signal.Signal) redaction.Batch {
	for _, s := range signals {
		if record, ok := s.(signal.Record); ok {
			record.Head().ID, record.Head().Timestamp = "id", noon
		}
		must(0, s.Normalize())
	}
	return redactor.Batch(signals)
}

type outcomes = map[ports.ForwardOutcome]int

type meter struct {
	mu     sync.Mutex
	counts outcomes
}

func (m *meter) CountForwarded(outcome ports.ForwardOutcome, n int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.counts[outcome] += n
}

func (m *meter) want(t *testing.T, want outcomes) {
	t.Helper()
	m.mu.Lock()
	defer m.mu.Unlock()
	if !maps.Equal(m.counts, want) {
		t.Errorf("counted %v, want %v", m.counts, want)
	}
}

// received is a request as a second mcpd reads it.
type received struct {
	*http.Request
	number  int // from 1
	at      time.Time
	body    []byte
	signals []signal.Signal
}

func receive(request *http.Request) received {
	body := must(io.ReadAll(must(gzip.NewReader(request.Body))))
	service := map[string]otlp.Service{"logs": otlp.Logs, "metrics": otlp.Metrics}[request.URL.Path[strings.LastIndex(request.URL.Path, "/")+1:]]
	return received{Request: request, at: time.Now(), body: body, signals: must(otlp.Decode(service, otlp.Protobuf, body))}
}

// rig is a Forwarder whose target is a function, so that both can live on synctest's clock.
type rig struct {
	*Forwarder
	*meter
	logs   *observer.ObservedLogs
	answer func(http.ResponseWriter, received) error

	mu       sync.Mutex
	requests []received
}

func inRig(t *testing.T, answer func(http.ResponseWriter, received) error, test func(*testing.T, *rig)) {
	synctest.Test(t, func(t *testing.T) {
		core, logs := observer.New(zap.DebugLevel)
		r := &rig{meter: &meter{counts: outcomes{}}, logs: logs, answer: answer}
		r.Forwarder = must(start(Config{
			URL: "http://name:hidden@127.0.0.1:1/hidden?key=hidden", Header: http.Header{"X-Key": {"hidden"}}, Meter: r.meter, Log: zap.New(core),
		}, r))
		defer r.closeWithin(0)
		test(t, r)
		if text := fmt.Sprint(logs.All()); strings.Contains(text, "hidden") {
			t.Errorf("the log shows a secret: %s", text)
		}
	})
}

func (r *rig) RoundTrip(request *http.Request) (*http.Response, error) {
	got := receive(request)
	r.mu.Lock()
	got.number = len(r.requests) + 1
	r.requests = append(r.requests, got)
	r.mu.Unlock()
	recorder := httptest.NewRecorder()
	if err := cmp.Or(r.answer(recorder, got), request.Context().Err()); err != nil {
		return nil, err
	}
	return recorder.Result(), nil
}

// pass moves the bubble's clock, and lets the Forwarder do all that is then due.
func (r *rig) pass(d time.Duration) {
	<-time.After(d)
	synctest.Wait()
}

func (r *rig) closeWithin(d time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), d)
	defer cancel()
	must(0, r.Close(ctx))
}

// wantRequests compares the names of each request's spans, as in "1 2, 3".
func (r *rig) wantRequests(t *testing.T, want string) {
	t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	var got []string
	for _, request := range r.requests {
		var names []string
		for _, s := range request.signals {
			names = append(names, s.(*signal.Span).Name)
		}
		got = append(got, strings.Join(names, " "))
	}
	if text := strings.Join(got, ", "); text != want {
		t.Errorf("the requests held %q, want %q", text, want)
	}
}

func accept(http.ResponseWriter, received) error { return nil }

// atFirst answers the first n requests with a status, and headers' names and values in turn.
func atFirst(n, status int, headers ...string) func(http.ResponseWriter, received) error {
	return func(w http.ResponseWriter, r received) error {
		if r.number <= n {
			for i := 0; i < len(headers); i += 2 {
				w.Header().Set(headers[i], headers[i+1])
			}
			w.WriteHeader(status)
		}
		return nil
	}
}

func hangAtFirst(_ http.ResponseWriter, r received) error {
	if r.number == 1 {
		<-r.Context().Done()
	}
	return nil
}
