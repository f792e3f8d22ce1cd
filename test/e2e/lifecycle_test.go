package e2e

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"
)

func TestWhatWasStoredSurvivesARestart(t *testing.T) {
	t.Parallel()
	d := start(t)
	d.ingest(object{"spans": []any{span(1, 1, object{"input": "a teapot"})}})
	if status := d.stop(); status != 0 {
		t.Fatalf("exit status %d after SIGTERM:\n%s", status, d.log())
	}
	if !bytes.Contains(d.written(), []byte("a teapot")) {
		t.Error("the input is not in the files")
	}
	if found := startIn(t, d.dir, nil).list("/traces?q=teapot"); len(found) != 1 {
		t.Errorf("found %v, want the one trace", found)
	}
}

// beginHTTPExport leaves a request open, and returns what finishes it.
func beginHTTPExport(d *daemon, trace int) (finish func()) {
	const size = 20_000
	request := d.dialByHand().post("/v1/ingest", "application/json", size).write(paddedBatch(trace, size-1))
	d.awaitBytesInFlight(size - 1)
	return func() { request.write(" ").read().want(200) }
}

// beginGRPCExport leaves a call open before its message, and returns what finishes it.
func beginGRPCExport(d *daemon, trace byte) (finish func()) {
	t, conn := d.t, d.plainGRPC()
	call, err := conn.NewStream(t.Context(), &grpc.StreamDesc{ClientStreams: true}, "/opentelemetry.proto.collector.trace.v1.TraceService/Export")
	must(t, err)
	// Calls on one connection are taken in order, so this answer shows that the first was taken.
	_, err = ptraceotlp.NewGRPCClient(conn).Export(t.Context(), ptraceotlp.NewExportRequest())
	must(t, err)
	return func() {
		var export emptypb.Empty // it keeps the fields that it does not know
		must(t, proto.Unmarshal(encodeExport(t, spansExport(trace, "step"), protobufMedia), &export))
		must(t, errors.Join(call.SendMsg(&export), call.CloseSend(), call.RecvMsg(&emptypb.Empty{})))
	}
}

// terminateWatching sends SIGTERM, and returns a way to wait until each server has let an idle client go.
func terminateWatching(d *daemon) (httpStopped, grpcStopped func()) {
	t, idle, conn := d.t, d.dialByHand(), d.plainGRPC()
	idle.post("/v1/ingest", "application/json", 2).write("{}").read().want(200)
	_, err := ptraceotlp.NewGRPCClient(conn).Export(t.Context(), ptraceotlp.NewExportRequest())
	must(t, err)
	d.signal(syscall.SIGTERM)
	httpStopped = func() {
		if _, err := idle.answers.ReadByte(); !errors.Is(err, io.EOF) {
			t.Fatalf("an idle connection was not closed: %v", err)
		}
		idle.post("/v1/ingest", "application/json", 1000).write(paddedBatch(99, 1000)) // too late to be stored
	}
	return httpStopped, func() { eventually(t, "gRPC stops", func() bool { return conn.GetState() != connectivity.Ready }) }
}

func wantCleanExit(d *daemon, traces int) {
	d.t.Helper()
	if <-d.exited; d.process.ProcessState.ExitCode() != 0 || strings.Contains(d.log(), "without waiting") {
		d.t.Errorf("%v:\n%s", d.process.ProcessState, d.log())
	}
	wantValues(d.t, startIn(d.t, d.dir, nil).get("/traces"), object{"items.#": traces})
}

func TestSIGTERMFinishesWhatWasTaken(t *testing.T) {
	t.Parallel()
	d := start(t)
	finishHTTP, finishGRPC := beginHTTPExport(d, 1), beginGRPCExport(d, 2)
	httpStopped, grpcStopped := terminateWatching(d)
	grpcStopped()
	finishGRPC()
	httpStopped()
	finishHTTP()
	wantCleanExit(d, 2)
}

func TestSIGTERMStopsHTTPWhileGRPCStillDrains(t *testing.T) {
	t.Parallel()
	d := start(t)
	finishGRPC := beginGRPCExport(d, 1)
	httpStopped, _ := terminateWatching(d)
	httpStopped()
	finishGRPC()
	wantCleanExit(d, 1)
}

func TestTheStoreIsPrivateToItsOwner(t *testing.T) {
	t.Parallel()
	d := start(t)
	d.ingest(object{"spans": []any{span(1, 1, nil)}})
	for _, name := range []string{"mcpd.db", "mcpd.db-wal"} {
		info, err := os.Stat(filepath.Join(d.dir, name))
		if must(t, err); info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
	}
}

func TestProbesAndMetricsNeedNoKeyAndNameNoProject(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	printed := run(t, dir, nil, "version")
	version, named := strings.CutPrefix(strings.TrimSpace(printed.stdout), "mcpd ")
	if wantOnlyFiles(t, dir); printed.status != 0 || !named {
		t.Fatalf("mcpd version gave %+v", printed)
	}

	d := start(t, "--ingest-key=k", "--read-key=k", "--project="+privateText, "--grpc-listen=off")
	d.call("POST", "/v1/ingest", object{"spans": []any{span(1, 1, object{"name": privateText}), "bad"}}, "X-Mcpd-Key", "k").want(200)
	d.call("GET", "/v1/api/traces/"+privateText, nil, "X-Mcpd-Key", "k").want(404)
	for _, path := range []string{"/healthz", "/readyz"} {
		wantValues(t, d.call("GET", path, nil).want(200).json(), object{"status": "ok", "backend": "sqlite", "version": version})
		d.call("HEAD", path, nil).want(200)
	}
	for _, path := range []string{"/", "/healthz", "/readyz", "/metrics"} {
		if body := d.call("GET", path, nil).want(200).body; bytes.Contains(body, []byte(privateText)) {
			t.Errorf("%s shows what a sender chose:\n%s", path, body)
		}
	}
	wantText(t, string(d.call("GET", "/metrics", nil).body),
		`mcpd_signals_total{outcome="accepted",signal="span"} 1`, `mcpd_signals_total{outcome="rejected",signal="span"} 1`,
		`mcpd_http_requests_total{operation="getTrace",status="404"} 1`, `version="`+version+`"`)
	if d.grpc != "" {
		t.Errorf("gRPC listens on %s, though it is off", d.grpc)
	}
}
