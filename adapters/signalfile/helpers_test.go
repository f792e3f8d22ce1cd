package signalfile_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/mcpd/mcpd/adapters/otlp"
	"github.com/mcpd/mcpd/adapters/signalfile"
)

const limit = 16 << 10

var serviceNames = [...]string{otlp.Traces: "traces", otlp.Logs: "logs", otlp.Metrics: "metrics"}

// outline gives each record's place, and its kind or its problem.
func outline(file io.Reader) (lines []string) {
	for record, err := range signalfile.NewReader(limit).Records(file) {
		what := record.Signal
		if err != nil {
			what = "! " + err.Error()
		} else if record.Form == signalfile.OTLPRequest {
			what = serviceNames[record.Service]
		}
		lines = append(lines, record.Place.In("f")+" "+what)
	}
	return lines
}

func gzipped(content string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(writer, content)
	_ = writer.Close()
	return packed.String()
}

var zstdEncoder, _ = zstd.NewWriter(nil)

func zstded(content string) string { return string(zstdEncoder.EncodeAll([]byte(content), nil)) }

func prefixed(messages ...string) string {
	var file []byte
	for _, message := range messages {
		file = append(binary.BigEndian.AppendUint32(file, uint32(len(message))), message...)
	}
	return string(file)
}

// request has pdata write the signals that shape counts, by resource and scope. Their names count from 0.
func request(t testing.TB, service otlp.Service, protobuf bool, shape ...[]int) string {
	traces, logs, metrics := ptrace.NewTraces(), plog.NewLogs(), pmetric.NewMetrics()
	n := 0
	for r, scopes := range shape {
		rs, rl, rm := traces.ResourceSpans().AppendEmpty(), logs.ResourceLogs().AppendEmpty(), metrics.ResourceMetrics().AppendEmpty()
		rs.Resource().Attributes().PutStr("service.name", fmt.Sprint("service", r))
		rs.Resource().CopyTo(rl.Resource())
		rs.Resource().CopyTo(rm.Resource())
		for s, count := range scopes {
			ss, sl, sm := rs.ScopeSpans().AppendEmpty(), rl.ScopeLogs().AppendEmpty(), rm.ScopeMetrics().AppendEmpty()
			ss.Scope().SetName(fmt.Sprint("scope", s))
			ss.Scope().CopyTo(sl.Scope())
			ss.Scope().CopyTo(sm.Scope())
			for range count {
				name := fmt.Sprintf("%016d", n) // as long as a trace id, which has a metric name's field number
				span, log, metric := ss.Spans().AppendEmpty(), sl.LogRecords().AppendEmpty(), sm.Metrics().AppendEmpty()
				span.SetTraceID([16]byte{1})
				span.SetSpanID([8]byte{1, byte(n)})
				span.SetStartTimestamp(1e18)
				span.SetName(name)
				log.Body().SetStr(name)
				metric.SetName(name)
				metric.SetDescription("8 bytes.")
				metric.SetEmptyGauge().DataPoints().AppendEmpty().SetIntValue(1)
				n++
			}
		}
	}
	encoders := map[bool][3]func() ([]byte, error){
		true: {
			func() ([]byte, error) { return new(ptrace.ProtoMarshaler).MarshalTraces(traces) },
			func() ([]byte, error) { return new(plog.ProtoMarshaler).MarshalLogs(logs) },
			func() ([]byte, error) { return new(pmetric.ProtoMarshaler).MarshalMetrics(metrics) },
		},
		false: {
			func() ([]byte, error) { return new(ptrace.JSONMarshaler).MarshalTraces(traces) },
			func() ([]byte, error) { return new(plog.JSONMarshaler).MarshalLogs(logs) },
			func() ([]byte, error) { return new(pmetric.JSONMarshaler).MarshalMetrics(metrics) },
		},
	}
	body, err := encoders[protobuf][service]()
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}
