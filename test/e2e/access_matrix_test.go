package e2e

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"go.opentelemetry.io/collector/pdata/plog/plogotlp"
	"go.opentelemetry.io/collector/pdata/pmetric/pmetricotlp"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/mcpd/mcpd/spec"
)

// matrixCaller holds one key of tenantConfig, or a wrong one, or none. All ask for the project acme.
type matrixCaller struct{ key, place, scope string }

func matrixCallers() []matrixCaller {
	callers := []matrixCaller{{}, {key: tenantKey("no", "such")}}
	for _, place := range []string{"top", "acme", "beta"} {
		for _, scope := range slices.Sorted(maps.Keys(scopeActivities)) {
			callers = append(callers, matrixCaller{tenantKey(place, scope), place, scope})
		}
	}
	return callers
}

// refusal has the status 0 if the caller is to be served.
func (c matrixCaller) refusal(op spec.Operation) (status int, message string) {
	throughAdmin := c.scope == "admin" && (op.Scope == "execute" || op.Scope == "worker")
	switch {
	case op.Scope == spec.None:
	case c.key == "":
		return 401, refusalNoKey
	case c.place == "":
		return 401, refusalUnknownKey
	case c.scope != op.Scope && !throughAdmin:
		return 403, refusalOfScope(op.Scope)
	case c.place == "beta" && !op.AnyProject:
		return 403, refusalOfProject("acme")
	}
	return 0, ""
}

// rows is what the caller's request adds to the audit log, if its route records it.
func (c matrixCaller) rows(op spec.Operation) []string {
	status, _ := c.refusal(op)
	if status == 401 {
		return nil
	}
	project := "acme"
	if op.AnyProject {
		project = strings.Replace(c.place, "top", "default", 1)
	}
	return []string{fmt.Sprintln(project, op.Audit, map[int]string{0: "served", 403: "refused"}[status], keyPrincipal(c.key), c.place, c.scope)}
}

// auditWatch tells which rows a daemon with tenantConfig has added since it was last asked.
type auditWatch struct {
	d    *daemon
	seen map[string]float64
}

func (w auditWatch) added() (lines []string, rows []object) {
	for _, project := range []string{"acme", "beta", "default"} {
		for _, row := range slices.Backward(w.d.list("/audit?limit=3&project="+project, tenantHeader("top", "admin")...)) {
			if seq, _ := row["seq"].(float64); seq > w.seen[project] {
				w.seen[project] = seq
				lines = append(lines, fmt.Sprintln(row["project"], row["action"], row["outcome"], row["principal"], row["key_name"]))
				rows = append(rows, row)
			}
		}
	}
	return lines, rows
}

func TestEveryOperationWithEveryKey(t *testing.T) {
	t.Parallel()
	for _, op := range sampledOperations(t) {
		t.Run(op.ID, func(t *testing.T) {
			t.Parallel()
			watch := auditWatch{startTenants(t, "--redact-key=pepper"), map[string]float64{}}
			sample := accessSample(1)
			watch.d.storeSample("acme", sample)
			for _, trigger := range append([]string{""}, op.AuditWhen...) {
				for _, caller := range matrixCallers() {
					if served := watch.attempt(t, op, caller, sample, trigger); served && op.Method == "DELETE" {
						sample++ // an erased trace cannot be sent again
						watch.d.storeSample("acme", sample)
					}
				}
			}
		})
	}
}

// attempt makes one request, with the parameter trigger if that is not empty, and checks all that follows from it.
func (w auditWatch) attempt(t *testing.T, op spec.Operation, caller matrixCaller, sample accessSample, trigger string) (served bool) {
	address := sample.address(op, map[string]string{"project": "acme", trigger: ""})
	what := fmt.Sprintf("%s %s with the key %q", op.Method, address, caller.key)
	body, mediaType := sample.body(t, op)
	got := w.d.call(op.Method, address, body, append(keyHeader(caller.key), "Content-Type", mediaType)...)

	status, message := caller.refusal(op)
	if served = status == 0; served && got.status/100 != 2 || !served && (got.status != status || got.json()["error"] != message) {
		t.Fatalf("%s: %d %.300s, want %d %s", what, got.status, got.body, max(status, 200), message)
	}
	if !served && op.Method == "DELETE" && len(w.d.list("/traces", tenantHeader("acme", "read")...)) == 0 {
		t.Errorf("%s was refused, and still deleted", what)
	}

	var want []string
	if op.Audit != spec.None && (op.AuditWhen == nil || trigger != "") {
		want = caller.rows(op)
	}
	lines, rows := w.added()
	if !slices.Equal(lines, want) {
		t.Fatalf("%s added the audit rows %q, want %q", what, lines, want)
	}
	for name, target := range map[string]string{"{trace_id}": sample.trace(), "{user_id}": digest("pepper", sample.user())} {
		if len(rows) > 0 && strings.Contains(op.Path, name) && rows[0]["target"] != target {
			t.Errorf("%s recorded the target %q, want %q", what, rows[0]["target"], target)
		}
	}
	return served
}

// A route that takes no project does not check the header, so the header must not choose where its row goes.
func TestARouteWithNoProjectIsRecordedWithinTheKeysReach(t *testing.T) {
	t.Parallel()
	watch := auditWatch{startTenants(t), map[string]float64{}}
	for _, op := range sampledOperations(t) {
		if !op.AnyProject {
			continue
		}
		caller := matrixCaller{tenantKey("beta", op.Scope), "beta", op.Scope}
		var want []string
		if op.Audit != spec.None {
			want = caller.rows(op)
		}
		body, mediaType := accessSample(1).body(t, op)
		for _, named := range []string{"acme", strings.Repeat("long", 50)} {
			watch.d.call(op.Method, accessSample(1).address(op, nil), body, "X-Mcpd-Key", caller.key, "X-Mcpd-Project", named, "Content-Type", mediaType).want(200)
			if lines, _ := watch.added(); !slices.Equal(lines, want) {
				t.Errorf("%s, naming %.8s, added the audit rows %q, want %q", op.ID, named, lines, want)
			}
		}
	}
}

// sampleExports returns, by the list that shows its signal, a gRPC call that sends one. It takes metadata as names and values in turn.
func (d *daemon) sampleExports(transport credentials.TransportCredentials) map[string]func(...string) error {
	connection, err := grpc.NewClient("passthrough:///"+d.grpc, grpc.WithTransportCredentials(transport), grpc.WithNoProxy())
	must(d.t, err)
	d.t.Cleanup(func() { _ = connection.Close() })
	traces, logs, metrics := ptraceotlp.NewExportRequest(), plogotlp.NewExportRequest(), pmetricotlp.NewExportRequest()
	for _, read := range []func([]byte) error{traces.UnmarshalJSON, logs.UnmarshalJSON, metrics.UnmarshalJSON} {
		must(d.t, read([]byte(accessSample(1).otlp())))
	}
	with := func(pairs []string) context.Context { return metadata.AppendToOutgoingContext(d.t.Context(), pairs...) }
	return map[string]func(...string) error{
		"/spans": func(pairs ...string) error {
			_, err := ptraceotlp.NewGRPCClient(connection).Export(with(pairs), traces)
			return err
		},
		"/logs": func(pairs ...string) error {
			_, err := plogotlp.NewGRPCClient(connection).Export(with(pairs), logs)
			return err
		},
		"/metrics": func(pairs ...string) error {
			_, err := pmetricotlp.NewGRPCClient(connection).Export(with(pairs), metrics)
			return err
		},
	}
}

func TestEveryGRPCServiceWithEveryKey(t *testing.T) {
	t.Parallel()
	d := startTenants(t)
	for list, export := range d.sampleExports(insecure.NewCredentials()) {
		stored := func(project string) bool {
			return len(d.list(list+"?project="+project, tenantHeader("top", "read")...)) > 0
		}
		admitted := false
		for _, caller := range matrixCallers() {
			httpStatus, message := caller.refusal(spec.Operation{Scope: "ingest"})
			code := map[int]codes.Code{0: codes.OK, 401: codes.Unauthenticated, 403: codes.PermissionDenied}[httpStatus]
			for _, carrier := range keyCarriers(caller.key) {
				if got := status.Convert(export(append(carrier, "x-mcpd-project", "acme")...)); got.Code() != code || got.Message() != message {
					t.Errorf("%s with %q: %v, want %v %s", list, carrier, got, code, message)
				}
			}
			if admitted = admitted || code == codes.OK; stored("acme") != admitted || stored("beta") {
				t.Fatalf("%s after the key %q: stored in acme %v, in beta %v", list, caller.key, stored("acme"), stored("beta"))
			}
		}
		if must(t, export(tenantHeader("beta", "ingest")...)); !stored("beta") {
			t.Errorf("%s: a signal that names no project did not go to its key's", list)
		}
	}
}
