package e2e

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
)

const protobufMedia = "application/x-protobuf"

// spansExport has one span for each name, all in one trace and each under a resource of its own.
func spansExport(trace byte, names ...string) ptraceotlp.ExportRequest {
	traces := ptrace.NewTraces()
	for i, name := range names {
		s := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans().AppendEmpty()
		s.SetTraceID(pcommon.TraceID{15: trace})
		s.SetSpanID(pcommon.SpanID{7: byte(i + 1)})
		s.SetName(name)
		s.SetStartTimestamp(pcommon.NewTimestampFromTime(time.Date(2026, 3, 1, 10, 0, i, 0, time.UTC)))
		s.SetEndTimestamp(s.StartTimestamp() + 1e8)
	}
	return ptraceotlp.NewExportRequestFromTraces(traces)
}

func exportedSpan(export ptraceotlp.ExportRequest, i int) ptrace.Span {
	return export.Traces().ResourceSpans().At(i).ScopeSpans().At(0).Spans().At(0)
}

type otlpMessage interface {
	MarshalProto() ([]byte, error)
	MarshalJSON() ([]byte, error)
}

func encodeExport(t *testing.T, export otlpMessage, media string) []byte {
	t.Helper()
	encode := export.MarshalJSON
	if media == protobufMedia {
		encode = export.MarshalProto
	}
	body, err := encode()
	must(t, err)
	return body
}

func compressBody(t *testing.T, encoding string, body []byte) []byte {
	t.Helper()
	var packed bytes.Buffer
	var writer io.WriteCloser
	switch encoding {
	case "gzip":
		writer = gzip.NewWriter(&packed)
	case "zstd":
		var err error
		writer, err = zstd.NewWriter(&packed)
		must(t, err)
	default:
		return body
	}
	_, err := writer.Write(body)
	must(t, err)
	must(t, writer.Close())
	return packed.Bytes()
}

func (d *daemon) plainGRPC() *grpc.ClientConn {
	d.t.Helper()
	conn, err := grpc.NewClient(d.grpc, grpc.WithTransportCredentials(insecure.NewCredentials()))
	must(d.t, err)
	d.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// scraped is the value of one series of /metrics, or -1.
func (d *daemon) scraped(series string) float64 {
	d.t.Helper()
	line := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(series) + ` (.+)$`).FindSubmatch(d.call("GET", "/metrics", nil).want(200).body)
	if line == nil {
		return -1
	}
	n, err := strconv.ParseFloat(string(line[1]), 64)
	must(d.t, err)
	return n
}

func (d *daemon) awaitBytesInFlight(n int) {
	d.t.Helper()
	eventually(d.t, fmt.Sprint(n, " bytes are in flight"), func() bool { return d.scraped("mcpd_body_bytes_in_flight") == float64(n) })
}

// handClient writes HTTP by hand, to pause or stop in the middle of a request.
type handClient struct {
	t       *testing.T
	conn    *net.TCPConn
	answers *bufio.Reader
}

func (d *daemon) dialByHand() handClient {
	d.t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(d.url, "http://"))
	must(d.t, err)
	d.t.Cleanup(func() { _ = conn.Close() })
	must(d.t, conn.SetDeadline(time.Now().Add(patience)))
	return handClient{d.t, conn.(*net.TCPConn), bufio.NewReader(conn)}
}

// post writes a request's head. A length of -1 announces chunks.
func (c handClient) post(path, media string, length int, headers ...string) handClient {
	c.t.Helper()
	framing := fmt.Sprint("Content-Length: ", length)
	if length < 0 {
		framing = "Transfer-Encoding: chunked"
	}
	head := append([]string{"POST " + path + " HTTP/1.1", "Host: 127.0.0.1", "Content-Type: " + media, framing}, headers...)
	return c.write(strings.Join(head, "\r\n") + "\r\n\r\n")
}

func (c handClient) write(text string) handClient {
	c.t.Helper()
	_, err := io.WriteString(c.conn, text)
	must(c.t, err)
	return c
}

func (c handClient) read() answer {
	c.t.Helper()
	response, err := http.ReadResponse(c.answers, nil)
	must(c.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(c.t, err)
	if response.Close {
		response.Header.Set("Connection", "close") // net/http takes it out
	}
	return answer{c.t, response.StatusCode, response.Header, body}
}

// paddedBatch is a batch of one span, of exactly size bytes.
func paddedBatch(trace, size int) string {
	batch := asJSONText(object{"spans": []any{span(trace, 1, nil)}})
	return batch + strings.Repeat(" ", size-len(batch))
}
