package mcpclient

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/value"
)

var errBadAnswer = refusal.New(refusal.ServerUnavailable, "the server's answer is cut off, not JSON, or over 16 MiB")

// answer implements ports.UpstreamAnswer.
type answer struct {
	response *http.Response
	cancel   context.CancelFunc
	detach   func() bool // from the caller's context
	lines    *bufio.Scanner
	ended    bool
}

func (a *answer) Status() int     { return a.response.StatusCode }
func (a *answer) Session() string { return a.response.Header.Get("Mcp-Session-Id") }

func (a *answer) Next() (value.Value, error) {
	read := a.body
	if strings.HasPrefix(strings.ToLower(a.response.Header.Get("Content-Type")), "text/event-stream") {
		read = a.event
	}
	text, err := read()
	if err != nil || len(text) > mcp.MaxAnswerBytes {
		return nil, errBadAnswer
	}
	if len(text) == 0 {
		return nil, io.EOF
	}
	document, err := mcp.ParseDocument(text)
	if err != nil {
		return nil, refusal.New(refusal.ServerUnavailable, "the server answered %d with something other than JSON", a.Status())
	}
	return document, nil
}

func (a *answer) body() ([]byte, error) {
	a.ended = true
	return io.ReadAll(io.LimitReader(a.response.Body, mcp.MaxAnswerBytes+1))
}

// event returns the data of the next message event that has any, or nothing at the end.
func (a *answer) event() (data []byte, _ error) {
	if a.lines == nil {
		a.lines = bufio.NewScanner(a.response.Body)
		a.lines.Buffer(nil, mcp.MaxAnswerBytes+len("data: \r\n"))
		a.lines.Split(linesInOnePass())
	}
	isMessage := true
	for a.lines.Scan() && len(data) <= mcp.MaxAnswerBytes {
		line := bytes.TrimPrefix(a.lines.Bytes(), []byte("\uFEFF"))
		switch field, part, _ := bytes.Cut(line, []byte(":")); {
		case string(field) == "data" && len(bytes.TrimSpace(part)) > 0:
			data = append(append(data, part...), '\n')
		case string(field) == "event":
			part = bytes.TrimSpace(part)
			isMessage = len(part) == 0 || string(part) == "message"
		case len(line) == 0 && isMessage && data != nil:
			return data, nil
		case len(line) == 0:
			data, isMessage = nil, true
		}
	}
	a.ended = true
	return data, a.lines.Err()
}

// linesInOnePass is bufio.ScanLines, which would search a long line from its start after each read.
func linesInOnePass() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF && bytes.IndexByte(data[searched:], '\n') < 0 {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return bufio.ScanLines(data, atEOF)
	}
}

// Close gives a stream a moment to end by itself, which keeps its connection for the next request.
func (a *answer) Close() {
	release := func() {
		_ = a.response.Body.Close()
		a.cancel()
	}
	if !a.detach() || a.ended || a.response.ContentLength == 0 {
		release()
		return
	}
	go func() {
		defer release()
		defer time.AfterFunc(250*time.Millisecond, a.cancel).Stop()
		_, _ = io.CopyN(io.Discard, a.response.Body, 64<<10)
	}()
}
