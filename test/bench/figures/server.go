package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// server is a running mcpd, or a program that it is compared with.
type server struct {
	process    *exec.Cmd
	url, dir   string
	key        string // sent with each request, if set
	readyAfter time.Duration
	loadFlags  []string // what it needs of every load

	// These are set when it stores in a database server.
	databaseBytes func() float64
	drop          func()
}

var running []*server

func binary(name string) string { return must(filepath.Abs(filepath.Join(*binaries, name))) }

func startMcpd(dir string, flags ...string) *server {
	return start(dir, "mcpd", append([]string{"--grpc-listen=off", "--data=" + filepath.Join(dir, "mcpd.db")}, flags...))
}

func startBaseline(dir string) *server {
	return start(dir, "baseline", []string{"--data=" + filepath.Join(dir, "spans.db")})
}

func start(dir, name string, flags []string) *server {
	address := freeAddress()
	return launch(dir, address, exec.Command(binary(name), append(flags, "--listen="+address)...))
}

// launch returns once the process answers at the address.
func launch(dir, address string, process *exec.Cmd) *server {
	check(os.MkdirAll(dir, 0o700))
	s := &server{process: process, url: "http://" + address, dir: dir}
	log := must(os.Create(dir + ".log"))
	defer log.Close()
	s.process.Stderr = log
	s.readyAfter = timed(func() {
		check(s.process.Start())
		running = append(running, s)
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
			response, err := http.Get(s.url + "/readyz")
			if err == nil {
				check(response.Body.Close())
				return
			}
			if time.Now().After(deadline) {
				panic(process.Path + " did not start: " + s.log())
			}
		}
	})
	return s
}

func freeAddress() string {
	probe := must(net.Listen("tcp", "127.0.0.1:0"))
	defer probe.Close()
	return probe.Addr().String()
}

func (s *server) log() string { return string(must(os.ReadFile(s.dir + ".log"))) }

func (s *server) stop() {
	running = slices.DeleteFunc(running, func(other *server) bool { return other == s })
	_ = s.process.Process.Signal(syscall.SIGTERM)
	_ = s.process.Wait() // the baseline dies of the signal
}

func (s *server) stopAndRemove() {
	if s.stop(); s.drop != nil {
		s.drop()
	}
	check(os.RemoveAll(s.dir))
}

func stopAll() {
	for len(running) > 0 {
		running[0].stop()
	}
}

// memoryMiB reads VmRSS, or VmHWM for the peak, from Linux's /proc.
func (s *server) memoryMiB(field string) int {
	_, rest, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid)))), field+":")
	return must(strconv.Atoi(strings.Fields(rest)[0])) >> 10
}

// call makes a request that must succeed, and decodes its answer unless answer is nil.
func (s *server) call(method, path, body string, answer any) {
	request := must(http.NewRequest(method, s.url+path, strings.NewReader(body)))
	request.Header.Set("X-Mcpd-Key", s.key)
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer response.Body.Close()
	text := must(io.ReadAll(response.Body))
	if response.StatusCode != http.StatusOK {
		panic(fmt.Sprintf("%s %s: %s: %.300s", method, path, response.Status, text))
	}
	if answer != nil {
		check(json.Unmarshal(text, answer))
	}
}

// loadReport is the part of load's output that is used here.
type loadReport struct {
	Acked     float64 `json:"spans_acked"`
	Rejected  int     `json:"spans_rejected"`
	PerSecond float64 `json:"spans_per_s"`
	PerCPU    float64 `json:"spans_per_cpu_s"`
	PeakMiB   float64 `json:"peak_rss_mib"`
	Disk      float64 `json:"disk_bytes_per_span"`
	Sample    struct {
		TraceIDs []string `json:"trace_ids"`
		Words    []string `json:"words"`
		UserID   string   `json:"user_id"`
	} `json:"sample"`
}

func (s *server) load(flags ...string) (report loadReport) {
	if s.databaseBytes != nil {
		before := s.databaseBytes()
		defer func() { report.Disk = (s.databaseBytes() - before) / report.Acked }()
	}
	command := exec.Command(binary("load"), append(slices.Concat(flags, s.loadFlags),
		"-url="+s.url+"/v1/traces", "-pid="+strconv.Itoa(s.process.Process.Pid), "-data="+s.dir, "-header=X-Mcpd-Key: "+s.key)...)
	command.Stderr = os.Stderr
	check(json.NewDecoder(bytes.NewReader(must(command.Output()))).Decode(&report))
	if report.Rejected > 0 {
		panic(fmt.Sprintf("%d spans were rejected", report.Rejected))
	}
	return report
}

// beginLoad returns once spans arrive, which is only after the load has built its requests.
func (s *server) beginLoad(flags ...string) <-chan loadReport {
	totals := func() string {
		var chart struct{ Totals json.RawMessage }
		s.call("GET", "/v1/api/analytics", "", &chart)
		return string(chart.Totals)
	}
	before, loaded := totals(), make(chan loadReport, 1)
	go func() { loaded <- s.load(flags...) }()
	for totals() == before {
		time.Sleep(100 * time.Millisecond)
	}
	return loaded
}
