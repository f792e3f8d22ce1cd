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
	"github.com/mcpd/mcpd/domain/fault"
)

// An export within these bounds is made whole before any of it is sent, so that its audit row can name its traces.
const (
	smallExportTraces = 1000
	smallExportBytes  = 16 << 20
)

// A client that does not read keeps all of that in memory, so few of a project's exports may hold much at once.
const (
	slightExportBytes = 1 << 20
	heavyExports      = 4
)

var errExportsBusy = fault.Busy("this project's earlier exports are still being read", nil)

// stream answers with JSON Lines. If the lines fail later, the connection is cut, so that no client takes a part for the whole.
func (s *Server) stream(r *request, lines iter.Seq2[wire.Line, error]) error {
	body := &lineReader{conn: r.http.Context().Conn(), log: s.Log}
	body.next, body.stop = iter.Pull2(lines)
	served := newServedTraces()
	for body.err == nil && len(served.traces) <= smallExportTraces && body.buffer.Len() <= smallExportBytes {
		if body.endTurn == nil && body.buffer.Len() > slightExportBytes {
			var err error
			r.startClock()
			if body.endTurn, err = s.exports.Wait(r.ctx, r.account(), 1, heavyExports); err != nil {
				body.err = errExportsBusy
				break
			}
		}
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
	if !errors.Is(body.err, io.EOF) {
		return cmp.Or(body.err, body.Close())
	}
	r.served = served.list()
	r.http.Response().SetBodyStream(body, body.buffer.Len())
	return nil
}

// lineReader is read by the server after the handler has returned, at the client's pace.
type lineReader struct {
	buffer  bytes.Buffer
	next    func() (wire.Line, error, bool)
	stop    func()
	endTurn func() // nil unless it counts among the heavy exports
	err     error  // io.EOF after the last line
	conn    net.Conn
	log     *zap.Logger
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
	if l.endTurn != nil && l.buffer.Len() < len(p) {
		l.buffer = *bytes.NewBuffer(bytes.Clone(l.buffer.Bytes()))
		l.leave()
	}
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
	l.leave()
	return nil
}

func (l *lineReader) leave() {
	if l.endTurn != nil {
		l.endTurn()
		l.endTurn = nil
	}
}
