package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestVerificationNamesTheFirstDamagedRow(t *testing.T) {
	t.Parallel()
	d := start(t, "--admin-key=auditor")
	verify := func(t *testing.T, project string) outcome {
		return run(t, t.TempDir(), nil, "audit", "verify", "--endpoint", d.url, "--api-key=auditor", "--project", project)
	}
	// Each case has a project of its own, with five rows. $ stands for that project's rows.
	fill := func(project string) {
		d.ingest(accessSample(1).batch(), "X-Mcpd-Project", project)
		for range 5 {
			d.get("/spans", "X-Mcpd-Project", project)
		}
	}
	fill("untouched")
	writer := d.auditField("project=untouched&seq=1", "writer", keyHeader("auditor")...)
	const copyOfRow5 = "INSERT INTO audit SELECT project, writer, %d, at, principal, key_name, 'framed', action, target, outcome, hash, detail FROM audit WHERE $ AND seq = 5"
	for project, c := range map[string]struct {
		damage  string
		seq     int
		problem string
	}{
		"first edited":      {"UPDATE audit SET principal = 'other' WHERE $ AND seq = 1", 1, "altered"},
		"middle edited":     {"UPDATE audit SET at = at + 1 WHERE $ AND seq = 3", 3, "altered"},
		"last edited":       {"UPDATE audit SET outcome = 'refused' WHERE $ AND seq = 5", 5, "altered"},
		"two edited":        {"UPDATE audit SET subject = 'other' WHERE $ AND seq IN (2, 4)", 2, "altered"},
		"first removed":     {"DELETE FROM audit WHERE $ AND seq = 1", 1, "missing"},
		"middle removed":    {"DELETE FROM audit WHERE $ AND seq = 3", 3, "missing"},
		"last removed":      {"DELETE FROM audit WHERE $ AND seq = 5", 5, "missing"},
		"all removed":       {"DELETE FROM audit WHERE $", 1, "missing"},
		"trace edited":      {"UPDATE audit_traces SET trace_id = 'other' WHERE $ AND seq = 2", 2, "altered"},
		"trace removed":     {"DELETE FROM audit_traces WHERE $ AND seq = 4", 4, "altered"},
		"head edited":       {"UPDATE audit_heads SET hash = 'other' WHERE $", 5, "altered"},
		"head removed":      {"DELETE FROM audit_heads WHERE $", 6, "missing"},
		"head zeroed":       {"UPDATE audit_heads SET seq = 0 WHERE $", 1, "altered"},
		"head set back":     {"UPDATE audit_heads SET (seq, hash) = (SELECT seq, hash FROM audit WHERE $ AND seq = 3) WHERE $", 4, "altered"},
		"row added":         {fmt.Sprintf(copyOfRow5, 6), 6, "altered"},
		"row added far off": {fmt.Sprintf(copyOfRow5, 1000), 1000, "altered"},
	} {
		t.Run(project, func(t *testing.T) {
			fill(project)
			alterFile(t, d.dir, "mcpd.audit.db", strings.ReplaceAll(c.damage, "$", "project = '"+project+"'"))
			auditor := append(keyHeader("auditor"), "X-Mcpd-Project", project)
			verdict := d.get("/audit/verify", auditor...)
			if want := fmt.Sprint(object{"writer": writer, "seq": c.seq, "problem": c.problem}); verdict["intact"] != false || fmt.Sprint(verdict["broken"]) != want {
				t.Errorf("verdict %v, want the break %s", verdict, want)
			}
			if got := verify(t, project); got.status != 1 || !strings.Contains(got.stderr, fmt.Sprintf(`row %d of the chain %q is %s`, c.seq, writer, c.problem)) {
				t.Errorf("mcpd audit verify: %+v", got)
			}

			d.get("/logs", "X-Mcpd-Project", project)
			if d.auditField("action=list_logs", "action", auditor...) != "list_logs" {
				t.Error("the damage stops later reads from being recorded")
			}
			if verdict := d.get("/audit/verify", auditor...); verdict["intact"] != false {
				t.Errorf("a later row hides the damage: %v", verdict)
			}
		})
	}

	hash := d.auditField("project=untouched&seq=5", "hash", keyHeader("auditor")...)
	if got := verify(t, "untouched"); got.status != 0 || !strings.Contains(got.stdout, "is intact. Rows checked: 5.") || !strings.Contains(got.stdout, "row 5, "+hash+"\n") {
		t.Errorf("an untouched project: %+v", got)
	}
	if got := run(t, t.TempDir(), nil, "audit", "verify", "--endpoint", d.url); got.status != 1 || !strings.Contains(got.stderr, refusalNoKey) {
		t.Errorf("with no key: %+v", got)
	}
}
