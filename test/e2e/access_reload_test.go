package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"google.golang.org/grpc/credentials/insecure"
)

const (
	reloadDone    = "reloaded keys, projects and certificates"
	reloadRefused = "reload failed, so the old keys, projects and certificates stay in force"
)

// reloadWith rewrites a file, sends SIGHUP, and returns what the daemon logs, which must include want.
func (d *daemon) reloadWith(path, text, want string) (logged string) {
	d.t.Helper()
	must(d.t, os.WriteFile(path, []byte(text), 0o600))
	earlier := len(d.log())
	d.signal(syscall.SIGHUP)
	eventually(d.t, "the daemon has tried to reload", func() bool {
		logged = d.log()[earlier:]
		return strings.Contains(logged, reloadDone) || strings.Contains(logged, reloadRefused)
	})
	if !strings.Contains(logged, want) {
		d.t.Fatalf("the reload logged %q, want %q", logged, want)
	}
	return logged
}

func TestRotatingAKeyUnderLoadFailsNoValidRequest(t *testing.T) {
	t.Parallel()
	key := func(generation int) string { return fmt.Sprint("key-", generation) }
	keys := writeFile(t, t.TempDir(), "keys", key(0))
	d := start(t, "--ingest-key=file:"+keys, "--read-key=file:"+keys)
	export := d.sampleExports(insecure.NewCredentials())["/spans"]
	overHTTP := func(method, path string, body any) func(...string) error {
		return func(headers ...string) error {
			got, err := d.try(method, path, body, headers...)
			if err == nil && got.status != 200 {
				err = fmt.Errorf("%s: %d %s", path, got.status, got.body)
			}
			return err
		}
	}
	clients := []func(...string) error{export, overHTTP("POST", "/v1/ingest", accessSample(1).batch()), overHTTP("GET", "/v1/api/spans", nil), overHTTP("GET", "/v1/api/traces", nil)}

	var inUse atomic.Int64
	var done atomic.Bool
	var group sync.WaitGroup
	lastUsed := make([]atomic.Int64, len(clients))
	for i, send := range clients {
		group.Go(func() {
			for !done.Load() {
				generation := inUse.Load()
				if err := send(keyHeader(key(int(generation)))...); err != nil {
					t.Errorf("with the valid key %d: %v", generation, err)
					done.Store(true)
				}
				lastUsed[i].Store(generation)
			}
		})
	}
	defer group.Wait()
	defer done.Store(true)

	for next := 1; next <= 10; next++ {
		d.reloadWith(keys, key(next-1)+"\n"+key(next), reloadDone)
		inUse.Store(int64(next))
		for i := range clients {
			eventually(t, "each client has moved to the new key", func() bool { return lastUsed[i].Load() == int64(next) || done.Load() })
		}
		d.reloadWith(keys, "", reloadRefused) // as when the signal finds the file half written
		d.reloadWith(keys, key(next), reloadDone)
		for _, send := range clients {
			if err := send(keyHeader(key(next - 1))...); err == nil || !strings.Contains(err.Error(), refusalUnknownKey) {
				t.Fatalf("with a retired key: %v", err)
			}
		}
	}
}

func TestABadReloadKeepsTheOldKeysAndSaysWhy(t *testing.T) {
	t.Parallel()
	config := configFile(t, object{"read_keys": []string{"old"}})
	d := start(t, "--config", config)
	for text, reason := range map[string]string{
		`{"read_keys": ["new"]`:                      "line 1",
		`{"read_keys": ["new"], "admin_key": []}`:    "admin_key",
		`{"read_keys": ["new"], "sample_rate": 2}`:   "sample-rate",
		`{"read_keys": ["new", "file:no-such"]}`:     "no-such",
		`{"admin_keys": ["new"]}`:                    "it would leave read open",
		`{"read_keys": ["new"], "read_keys": ["a"]}`: "twice",
	} {
		if logged := d.reloadWith(config, text, reloadRefused); !strings.Contains(logged, reason) {
			t.Errorf("%s is refused without %q: %s", text, reason, logged)
		}
		d.get("/spans", keyHeader("old")...)
		d.call("GET", "/v1/api/spans", nil, keyHeader("new")...).wantDenial(401, refusalUnknownKey)
	}

	d.reloadWith(config, `{"project": "other", "projects": {"acme": {"read_keys": ["old"], "ingest_keys": ["new"]}}}`, "take effect only after a restart")
	d.call("GET", "/v1/api/spans?project=default", nil, keyHeader("old")...).wantDenial(403, refusalOfProject("default"))
	d.call("POST", "/v1/ingest", object{}).wantDenial(401, refusalNoKey)
	d.ingest(accessSample(1).batch(), keyHeader("new")...)
	if got := d.list("/spans", keyHeader("old")...); len(got) != 1 || got[0]["project"] != "acme" {
		t.Errorf("the project that was added holds %v", got)
	}
}

func TestACommandTakesAKeyFileThatIsBeingRotated(t *testing.T) {
	t.Parallel()
	file := writeFile(t, t.TempDir(), "read.key", "old\n")
	d := start(t, "--read-key=file:"+file)
	must(t, os.WriteFile(file, []byte("old\r\nnew\r\n"), 0o600))
	d.client("export", "--api-key=file:"+file).wantExit(t, 0)
	d.reloadWith(file, "new\n", reloadDone)
	d.client("export", "--api-key=file:"+file).wantExit(t, 0)
}

func TestAReloadSaysWhenASecretFileNeedsARestart(t *testing.T) {
	t.Parallel()
	const restart = "take effect only after a restart"
	target, dir := start(t), t.TempDir()
	texts := map[string]string{"redact-key": "k1", "redact-key-previous": "k0", "forward-url": target.url + "/a", "forward-header": "X-Key: a"}
	var flags []string
	for flag, text := range texts {
		flags = append(flags, "--"+flag+"=file:"+writeFile(t, dir, flag, text))
	}
	d := start(t, flags...)
	for flag, text := range texts {
		d.reloadWith(filepath.Join(dir, flag), text+"b", restart)
		if logged := d.reloadWith(filepath.Join(dir, flag), text, reloadDone); strings.Contains(logged, restart) {
			t.Errorf("with --%s as it was: %s", flag, logged)
		}
	}
}
