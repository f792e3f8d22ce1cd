package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"
)

var flood = flag.Int("flood", 1_000_000, "how many spans each SDK records for a daemon in trouble")

// recording is what an SDK's benchmark program printed, and what its process used.
type recording struct {
	Caller                float64 // µs a span, in the median burst
	Sent, Dropped, Queued int
	processMicros         float64 // of CPU a span, start-up and sending included
	peakMiB               int64
}

// measureSDKs has each SDK record model calls: for a daemon that is well, and for one that answers 429, then hangs, then is down.
func measureSDKs(scratch string) {
	sdk := must(filepath.Abs("../../sdk"))
	for _, words := range [][]string{
		{sdk + "/check", "install"},
		{"npm", "run", "--silent", "--prefix", sdk + "/typescript", "build"},
		{"go", "build", "-C", sdk + "/go", "-o", binary("sdk-go"), "./internal/bench"},
	} {
		build := exec.Command(words[0], words[1:]...)
		build.Stdout, build.Stderr = os.Stderr, os.Stderr
		check(build.Run())
	}
	s := startMcpd(filepath.Join(scratch, "data"))
	defer s.stop()
	for _, program := range []struct {
		language string
		words    []string
	}{
		{"Python", []string{sdk + "/../.tools/python/bin/python", sdk + "/python/bench.py"}},
		{"TypeScript", []string{"node", sdk + "/typescript/build/bench.js"}},
		{"Go", []string{binary("sdk-go")}},
	} {
		well := record(sdk, s.url, program.words...)
		if well.Dropped+well.Queued > 0 {
			panic(fmt.Sprintf("%s lost spans: %+v", program.language, well))
		}
		fmt.Printf("%s: %.1f µs a span for the caller, %.0f µs of CPU in all, peak %d MiB\n", program.language, well.Caller, well.processMicros, well.peakMiB)
		troubled := troubledDaemon()
		bad := record(sdk, troubled.URL, append(program.words, fmt.Sprint(*flood))...)
		troubled.Close()
		fmt.Printf("%s, daemon in trouble: %.1f µs a span, peak %d MiB, %d queued and %d dropped\n", program.language, bad.Caller, bad.peakMiB, bad.Queued, bad.Dropped)
	}
}

func troubledDaemon() *httptest.Server {
	var requests atomic.Int32
	server := httptest.NewUnstartedServer(nil)
	server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if requests.Add(1) <= 3 {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		time.Sleep(3 * time.Second)
		_ = server.Listener.Close()
		panic(http.ErrAbortHandler)
	})
	server.Start()
	return server
}

func record(sdk, endpoint string, words ...string) (r recording) {
	command := exec.Command(words[0], words[1:]...)
	command.Env = []string{"MCPD_ENDPOINT=" + endpoint, "PYTHONPATH=" + sdk + "/python/src"}
	check(json.Unmarshal(must(command.Output()), &r))
	used := command.ProcessState
	r.processMicros = float64((used.UserTime() + used.SystemTime()).Microseconds()) / float64(r.Sent+r.Dropped+r.Queued)
	r.peakMiB = used.SysUsage().(*syscall.Rusage).Maxrss >> 10
	return r
}
