package httpapi

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"net"
	"time"

	"github.com/gofiber/fiber/v2"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/domain/audit"
)

// An export within these bounds is made whole before any of it is sent, so that its audit row can name its traces.
const (
	smallExportTraces = 1000
	smallExportBytes  = 16 << 20
)

// stream answers with JSON Lines. If the lines fail later, the connection is cut, so that no client takes a part for the whole.
func (s *Server) stream(r *request, lines iter.Seq2[wire.Line, error]) error {
	body := &lineReader{conn: r.http.Context().Conn(), log: s.Log}
	body.next, body.stop = iter.Pull2(lines)
	served := newServedTraces()
	for body.err == nil && len(served.traces) <= smallExportTraces && body.buffer.Len() <= smallExportBytes {
		line := body.pull()
		if line.Signal != nil {
			served.add(line.Signal)
		}
		for _, traceID := range line.Traces {
			served.traces[traceID] = true
		}
	}
	r.http.Set(fiber.HeaderContentType, "application/x-ndjson")
	if body.err == nil {
		r.served = []string{audit.AnyTrace}
		r.http.Response().SetBodyStream(body, -1)
		return nil
	}
	if body.stop(); !errors.Is(body.err, io.EOF) {
		return body.err
	}
	r.served = served.list()
	return r.http.Send(body.buffer.Bytes())
}

// lineReader is read by the server after the handler has returned, at the client's pace.
type lineReader struct {
	buffer bytes.Buffer
	next   func() (wire.Line, error, bool)
	stop   func()
	err    error // io.EOF after the last line
	conn   net.Conn
	log    *zap.Logger
}

func (l *lineReader) pull() wire.Line {
	defer func() {
		if panicked := recover(); panicked != nil { // no middleware stands above a stream
			l.err = fmt.Errorf("panic: %v", panicked)
		}
	}()
	line, err, more := l.next()
	if l.err = err; !more {
		l.err = io.EOF
	} else if err == nil {
		l.err = line.Write(&l.buffer)
	}
	return line
}

func (l *lineReader) Read(p []byte) (int, error) {
	for l.err == nil && l.buffer.Len() < len(p) {
		l.pull()
	}
	// The server's write timeout would cover the whole stream; this makes it the time allowed for each part.
	if err := cmp.Or(l.conn.SetWriteDeadline(time.Now().Add(time.Minute)), l.err); err != nil && !errors.Is(err, io.EOF) {
		l.log.Error("an export was cut off", zap.Error(err))
		return 0, err
	}
	return l.buffer.Read(p)
}

func (l *lineReader) Close() error {
	l.stop()
	return nil
}
