package mcpd

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"
)

// fakeDaemon keeps the requests that it accepts.
type fakeDaemon struct {
	*httptest.Server
	t      *testing.T
	mu     sync.Mutex
	bodies []string
}

// recording has this process record to a new daemon. answer, if given, picks each request's status, and may hold it up.
func recording(t *testing.T, settings Settings, answer func(http.Header, *http.Request, string) int) *fakeDaemon {
	d := &fakeDaemon{t: t}
	d.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if answer != nil {
			if status := answer(w.Header(), r, string(body)); status != 200 {
				w.WriteHeader(status)
				return
			}
		}
		d.mu.Lock()
		defer d.mu.Unlock()
		d.bodies = append(d.bodies, string(body))
	}))
	settings.Endpoint = d.URL
	if err := Init(settings); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		Shutdown(patiently(t))
		d.Close()
	})
	return d
}

func patiently(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func (d *fakeDaemon) received() string {
	Flush(patiently(d.t))
	d.mu.Lock()
	defer d.mu.Unlock()
	return strings.Join(d.bodies, "\n")
}

// spans are by name, with their attributes as fields.
func (d *fakeDaemon) spans() map[string]object {
	found := map[string]object{}
	for body := range strings.Lines(d.received()) {
		var sent struct {
			ResourceSpans []struct{ ScopeSpans []struct{ Spans []object } }
		}
		if err := json.Unmarshal([]byte(body), &sent); err != nil {
			d.t.Fatal(err)
		}
		for _, resource := range sent.ResourceSpans {
			for _, span := range resource.ScopeSpans[0].Spans {
				for _, a := range span["attributes"].([]any) {
					for _, value := range a.(object)["value"].(object) {
						span[a.(object)["key"].(string)] = value
					}
				}
				found[span["name"].(string)] = span
			}
		}
	}
	return found
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}
