package e2e

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/types/known/emptypb"
)

func TestFaultAThousandConnections(t *testing.T) {
	t.Parallel()
	d := start(t)
	awaitRest := d.watchResources()
	var sent traffic
	clients, firsts := make([]handClient, 1000), make([]int, 1000)
	for i := range clients {
		clients[i] = d.dialByHand()
	}
	for i, c := range clients {
		if i%sized(10, 1) != 0 {
			c.post("/v1/ingest", "application/json", 2).write("{}")
			continue
		}
		var body []byte
		firsts[i], body = sent.batch(1)
		c.post("/v1/ingest", "application/json", len(body)).write(string(body))
	}
	for i, c := range clients {
		if c.read().want(200); firsts[i] > 0 {
			sent.acknowledge(firsts[i], 1)
		}
	}
	for _, c := range clients {
		must(t, c.conn.Close())
	}
	awaitRest()
	d.wantPeakUnder(400)
	sent.wantNothingLost(d)
}

func TestFaultSlowAndVanishingClientsHoldUpNobodyAndLeaveNothing(t *testing.T) {
	t.Parallel()
	d, random := start(t), rand.New(rand.NewPCG(3, 3))
	awaitRest := d.watchResources()
	healthy, lost := &traffic{}, &traffic{project: "lost"}
	for range sized(1, 70) {
		healthy.store(d, 30)
	}

	var clients []handClient
	for i := range sized(10, 250) {
		_, body := lost.batch(1)
		part := body // every other is a whole batch, and lacks only a byte that was announced
		if i%2 == 0 {
			part = body[:random.IntN(len(body))]
		}
		halfway := d.dialByHand().post("/v1/ingest", "application/json", len(body)+1, "X-Mcpd-Project: lost").write(string(part))
		silent, inItsHead := d.dialByHand(), d.dialByHand().write("POST /v1/ingest HTTP/1.1\r\nHo")
		notReading := d.dialByHand().write(fmt.Sprintf("GET /v1/api/traces/%s HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n", traceID(1)))
		clients = append(clients, halfway, silent, inItsHead, notReading)
	}
	for range sized(2, 20) { // at full size more than the store has connections, each too long to be made whole first
		clients = append(clients, d.dialByHand().write("GET /v1/api/export HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n"))
	}
	stalled, stalledCalls := d.plainGRPC(), []grpc.ClientStream{}
	for range 10 { // more than are read at a time
		ctx := metadata.AppendToOutgoingContext(t.Context(), "x-mcpd-project", "lost")
		call, err := stalled.NewStream(ctx, &grpc.StreamDesc{ClientStreams: true}, "/opentelemetry.proto.collector.trace.v1.TraceService/Export")
		must(t, err)
		stalledCalls = append(stalledCalls, call)
		go func() { _ = call.RecvMsg(&emptypb.Empty{}) }() // an answer ends its context
	}

	healthy.store(d, 5)
	wantWhole(d.call("GET", "/v1/api/traces/"+traceID(healthy.count()), nil).want(200), healthy.count())
	other := d.plainGRPC()
	_, err := ptraceotlp.NewGRPCClient(other).Export(t.Context(), ptraceotlp.NewExportRequest())
	must(t, err)
	for _, call := range stalledCalls {
		must(t, call.Context().Err()) // the export did not have to wait for these to time out
	}

	if silent := clients[1]; *long {
		first, body := healthy.batch(1)
		slow := d.dialByHand()
		must(t, slow.conn.SetDeadline(time.Now().Add(time.Minute+patience)))
		slow.post("/v1/ingest", "application/json", len(body)).write(string(body[:1]))
		time.Sleep(35 * time.Second) // longer than a query may take, and within the minute for sending
		slow.write(string(body[1:])).read().want(200)
		healthy.acknowledge(first, 1)
		clients = append(clients, slow)

		must(t, silent.conn.SetDeadline(time.Now().Add(time.Minute+patience)))
		silent.read().wantRefusal(408, "within a minute")
	}
	for i, c := range clients {
		if i%2 == 0 {
			must(t, c.conn.SetLinger(0)) // a reset
		}
		must(t, c.conn.Close())
	}
	must(t, stalled.Close())
	must(t, other.Close())
	awaitRest()
	d.wantPeakUnder(sized(300, 800))
	healthy.wantNothingLost(d)
	wantValues(t, d.get("/traces", lost.header()...), object{"items.#": 0})
}
