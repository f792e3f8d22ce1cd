package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAWebhookIsStoredUnderTheRedactionKeyAndOutlastsItsRotation(t *testing.T) {
	t.Parallel()
	h, dir := startHook(t), t.TempDir()
	startWith := func(flags ...string) *daemon {
		return startIn(t, dir, nil, append(flags, "--webhook-allow-cidr=127.0.0.1/32", "--check-interval=50ms")...)
	}
	below := func(threshold int, webhook object) object {
		return merged(object{"name": "quiet", "metric": "trace_count", "condition": "below", "threshold": threshold}, webhook)
	}
	stopAndLook := func(d *daemon) (inClear []bool) {
		d.stop()
		copies := t.TempDir() // which have no free pages
		wantBackup(t, dir, copies)
		stored, err := os.ReadFile(filepath.Join(copies, "mcpd.db"))
		must(t, err)
		return []bool{strings.Contains(string(stored), "private-path"), strings.Contains(string(stored), "signing-secret")}
	}
	d := startWith()
	id := d.madeID("/monitors", below(0, object{"webhook_url": h.url, "webhook_secret": "signing-secret"}))
	route := "/v1/api/monitors/" + id
	expect(t, "in the clear with no key", stopAndLook(d), []bool{true, true})
	expect(t, "once there is one", stopAndLook(startWith("--redact-key=first")), []bool{false, false})
	startWith("--redact-key=second", "--redact-key-previous=first").stop()

	d = startWith("--redact-key=second")
	d.call("PUT", route, below(1, nil)).want(200)
	eventually(t, "the firing is heard", func() bool { return len(h.heard()) == 1 })
	eventually(t, "it is known to be", func() bool { return d.list("/monitors/" + id + "/history")[0]["delivery"] == "delivered" })
	expect(t, "after an edit", stopAndLook(d), []bool{false, false})

	d = startWith("--redact-key=unrelated")
	wantText(t, d.log(), "webhooks are encrypted under a redaction key")
	wantValues(t, d.get("/monitors/"+id), object{"webhook_host": strings.Split(h.url, "/")[2]})
	d.call("PUT", route, below(1, object{"webhook_secret": "another"})).wantRefusal(409, "send webhook_url again")
	d.call("PUT", route, below(0, object{"webhook_url": h.url})).want(200)
	eventually(t, "the recovery is heard", func() bool { return len(h.heard()) == 2 })
}
