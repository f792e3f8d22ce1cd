package e2e

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// ownServer is a database server that one test has to itself.
type ownServer struct {
	server
	process        *os.Process
	crash, restart func()
}

func startOwnServer(t *testing.T, backend string) ownServer {
	variable := "MCPD_TEST_" + strings.ToUpper(strings.Replace(backend, "vault", "openbao", 1))
	if os.Getenv(variable+"_PID") == "" {
		t.Skipf("skipping the restart of %s, which needs the local servers that test/run starts on Linux", backend)
	}
	script := exec.Command("../services/with-services", "--durable", backend, "--", "sh", "-c", "echo $"+variable+"_URL $"+variable+"_PID; exec cat")
	script.Env, script.Stderr = append(os.Environ(), variable+"_URL="), t.Output()
	hold, err := script.StdinPipe()
	must(t, err)
	output, err := script.StdoutPipe()
	must(t, err)
	must(t, script.Start())
	t.Cleanup(func() {
		_ = hold.Close()
		_ = script.Wait()
	})
	s, pid := ownServer{server: server{backend: backend}}, 0
	_, err = fmt.Fscan(bufio.NewReader(output), &s.url, &pid)
	must(t, err)
	process, err := os.FindProcess(pid)
	must(t, err)
	s.process = process
	s.crash = func() {
		// Postgres's children would outlive a killed parent. SIGQUIT ends them all, with no checkpoint.
		must(t, process.Signal(cmp.Or(map[string]syscall.Signal{"postgres": syscall.SIGQUIT}[backend], syscall.SIGKILL)))
		eventually(t, "the server is gone", func() bool { return process.Signal(syscall.Signal(0)) != nil })
	}
	s.restart = func() { must(t, script.Process.Signal(syscall.SIGUSR1)) }
	return s
}

// steadyLoad sends a trace after another from several clients, and remembers how each was answered.
type steadyLoad struct {
	mu       sync.Mutex
	next     int
	acked    []string
	refusals int
	stop     func()
}

func startLoad(d *daemon) *steadyLoad {
	var clients sync.WaitGroup
	l, stopped := &steadyLoad{}, make(chan struct{})
	l.stop = sync.OnceFunc(func() {
		close(stopped)
		clients.Wait()
	})
	d.t.Cleanup(l.stop)
	for range 3 {
		clients.Go(func() {
			for {
				select {
				case <-stopped:
					return
				default:
					l.send(d)
				}
			}
		})
	}
	return l
}

func (l *steadyLoad) send(d *daemon) {
	l.mu.Lock()
	l.next++
	n := l.next
	l.mu.Unlock()
	a, err := d.try("POST", "/v1/ingest", personBatch(n, "ann"))
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case a.status == 200:
		l.acked = append(l.acked, traceID(n))
	case a.status == 503 && a.header.Get("Retry-After") != "":
		l.refusals++
	case d.t.Context().Err() == nil:
		d.t.Errorf("status %d, error %v: %s", a.status, err, a.body)
	}
}

func (l *steadyLoad) await(t *testing.T, what string, count func() int) {
	l.mu.Lock()
	target := count() + 10
	l.mu.Unlock()
	eventually(t, what, func() bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		return count() >= target
	})
}

func TestADaemonRidesOutACrashOfItsDatabase(t *testing.T) {
	t.Parallel()
	for _, backend := range []string{"postgres", "clickhouse"} {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			s := startOwnServer(t, backend)
			d := start(t, s.flag())
			load := startLoad(d)
			acked := func() int { return len(load.acked) }
			load.await(t, "batches are stored", acked)

			s.crash()
			load.await(t, "batches are refused", func() int { return load.refusals })
			d.call("GET", "/healthz", nil).want(200)
			for _, route := range []string{"GET /readyz", "GET /v1/api/traces", "GET /v1/api/projects", "GET /v1/api/audit", "DELETE /v1/api/subjects/ann"} {
				method, path, _ := strings.Cut(route, " ")
				if d.call(method, path, nil).want(503).header.Get("Retry-After") == "" {
					t.Errorf("%s gives no Retry-After", route)
				}
			}

			s.restart()
			load.await(t, "batches are stored again", acked)
			load.stop()
			d.call("GET", "/readyz", nil).want(200)
			whole := slices.DeleteFunc(d.list("/traces?limit=1000&q=parcel+looked"), func(trace object) bool { return trace["span_count"] != 2.0 })
			for _, id := range load.acked {
				if !slices.Contains(columnOf(whole, "trace_id"), id) {
					t.Errorf("trace %s was acknowledged, and is lost", id)
				}
			}
			d.call("GET", "/v1/api/traces/"+load.acked[0], nil).want(200)
			wantValues(t, d.get("/audit/verify"), object{"intact": true, "rows": 2})
		})
	}
}

// signalAll also reaches Postgres's processes for each connection.
func (s ownServer) signalAll(t *testing.T, signal syscall.Signal) {
	must(t, s.process.Signal(signal))
	children, _ := exec.Command("pgrep", "-P", strconv.Itoa(s.process.Pid)).Output() // it fails when there are none
	for child := range strings.FieldsSeq(string(children)) {
		pid, err := strconv.Atoi(child)
		must(t, err)
		_ = syscall.Kill(pid, signal) // it may just have ended
	}
}

func TestADatabaseThatHangsGets503AndNoEndlessWait(t *testing.T) {
	t.Parallel()
	for _, backend := range []string{"postgres", "clickhouse"} {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			s := startOwnServer(t, backend)
			d := start(t, s.flag())
			d.storePerson(1, "ann")
			s.signalAll(t, syscall.SIGSTOP)
			var requests sync.WaitGroup
			for _, route := range []string{"GET /v1/api/traces", "DELETE /v1/api/subjects/ann", "POST /v1/ingest"} {
				requests.Go(func() {
					method, path, _ := strings.Cut(route, " ")
					if a, err := d.try(method, path, map[string]any{"POST": personBatch(2, "bob")}[method]); a.status != 503 || a.header.Get("Retry-After") == "" {
						t.Errorf("%s: status %d, error %v: %s", route, a.status, err, a.body)
					}
				})
			}
			requests.Wait()
			s.signalAll(t, syscall.SIGCONT)
			wantValues(t, d.eraseSubject("ann"), object{"traces": 1})
		})
	}
}
