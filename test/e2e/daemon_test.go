package e2e

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience is how long a test waits for something that should come at once.
const patience = 60 * time.Second

// daemon is a running mcpd. Its files and its log are in dir.
type daemon struct {
	t       *testing.T
	dir     string
	url     string
	grpc    string // host:port, if gRPC is on
	process *exec.Cmd
	exited  chan struct{}
}

// start runs mcpd in a new folder, on ports that the system picks. Later flags override the earlier.
func start(t *testing.T, flags ...string) *daemon {
	t.Helper()
	return startIn(t, t.TempDir(), nil, flags...)
}

// startIn is start with a folder that may already hold a store, and with extra variables.
func startIn(t *testing.T, dir string, env []string, flags ...string) *daemon {
	t.Helper()
	return launch(t, dir, env, append([]string{"--listen=127.0.0.1:0", "--grpc-listen=127.0.0.1:0"}, flags...)...)
}

var (
	readyLine = regexp.MustCompile(`"otlp_http": ?"([^"]+)".*\n`)
	grpcField = regexp.MustCompile(`"otlp_grpc": ?"([^"]+)"`)
)

// launch runs mcpd with exactly these arguments, and waits until it says that it is ready.
func launch(t *testing.T, dir string, env []string, args ...string) *daemon {
	t.Helper()
	d := &daemon{t: t, dir: dir, process: command(dir, env, args...), exited: make(chan struct{})}
	log, err := os.OpenFile(filepath.Join(dir, "daemon.log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	must(t, err)
	defer log.Close()
	earlier := len(d.log())
	d.process.Stdout, d.process.Stderr = log, log
	must(t, d.process.Start())
	go func() {
		_ = d.process.Wait()
		close(d.exited)
	}()
	t.Cleanup(func() {
		d.kill()
		if _, report, found := strings.Cut(d.log(), "WARNING: DATA RACE"); found {
			t.Errorf("a data race in the daemon:%.5000s", report)
		}
	})

	eventually(t, "the daemon is ready", func() bool {
		select {
		case <-d.exited:
			t.Fatalf("the daemon exited:\n%s", d.log())
		default:
		}
		ready := readyLine.FindStringSubmatch(d.log()[earlier:])
		if ready != nil {
			d.url = ready[1]
			if grpc := grpcField.FindStringSubmatch(ready[0]); grpc != nil {
				d.grpc = grpc[1]
			}
		}
		return ready != nil
	})
	return d
}

func (d *daemon) log() string {
	text, _ := os.ReadFile(filepath.Join(d.dir, "daemon.log"))
	return string(text)
}

func (d *daemon) signal(s os.Signal) { must(d.t, d.process.Process.Signal(s)) }

// stop sends SIGTERM, and returns the exit status.
func (d *daemon) stop() int {
	d.t.Helper()
	d.signal(syscall.SIGTERM)
	select {
	case <-d.exited:
	case <-time.After(patience):
		d.t.Fatalf("the daemon did not stop:\n%s", d.log())
	}
	return d.process.ProcessState.ExitCode()
}

// kill is kill -9.
func (d *daemon) kill() {
	_ = d.process.Process.Kill()
	<-d.exited
}

func command(dir string, env []string, args ...string) *exec.Cmd {
	c := exec.Command(binary, args...)
	c.Dir = dir
	c.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "MCPD_") }), env...)
	return c
}

// outcome is what a command that has ended left behind.
type outcome struct {
	status         int
	stdout, stderr string
}

// run runs a command of mcpd to its end.
func run(t *testing.T, dir string, env []string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	c := command(dir, env, args...)
	c.Stdout, c.Stderr = &stdout, &stderr
	must(t, c.Start())
	defer time.AfterFunc(patience, func() { _ = c.Process.Kill() }).Stop()
	if err := c.Wait(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return outcome{c.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// eventually waits for another process to make something true.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	eventuallyWithin(t, patience, what, holds)
}

func eventuallyWithin(t *testing.T, limit time.Duration, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(limit); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// writeFile returns the new file's path.
func writeFile(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// configFile writes a config file outside any daemon's folder.
func configFile(t *testing.T, config object) string {
	t.Helper()
	return writeFile(t, t.TempDir(), "config.json", asJSONText(config))
}

// wantExit checks the status, and that each part was printed.
func (o outcome) wantExit(t *testing.T, status int, parts ...string) outcome {
	t.Helper()
	if o.status != status {
		t.Fatalf("exit status %d, want %d:\n%.500s%.2000s", o.status, status, o.stdout, o.stderr)
	}
	wantText(t, o.stdout+o.stderr, parts...)
	return o
}
