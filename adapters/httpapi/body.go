package httpapi

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/gofiber/fiber/v2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/scope"
	"github.com/mcpd/mcpd/domain/value"
)

const largestPooledBody = 4 << 20

var bodyBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// body reads and inflates the request's body, within --max-body on both sides of the inflating.
// It pays the budget as bytes arrive, so a length that is only announced holds nothing.
// The bytes are valid until the handler returns.
func (s *Server) body(r *request) ([]byte, error) {
	if int64(r.http.Request().Header.ContentLength()) > s.Budget.MaxBody {
		return nil, s.tooLarge("")
	}
	source := r.http.Context().RequestBodyStream()
	if source == nil {
		return nil, nil
	}
	account := r.account()
	// In a flood, bodies that are read in part and then refused would take more memory than those that are kept.
	if err := s.Budget.Check(account, r.http.Request().Header.ContentLength()); err != nil {
		return nil, err
	}
	sent := &metered{source: source, limit: s.Budget.MaxBody, over: s.tooLarge("")}
	encoding := strings.ToLower(strings.TrimSpace(r.http.Get(fiber.HeaderContentEncoding)))
	inflated, err := inflate(encoding, sent, s.Budget.MaxBody)
	if err == nil {
		defer inflated.Close()
		pay := func(n int) error { return s.Budget.Take(account, n) }
		held := &metered{source: inflated, limit: s.Budget.MaxBody, over: s.tooLarge(" once it is decompressed"), pay: pay}
		buffer, _ := bodyBuffers.Get().(*bytes.Buffer)
		r.holds = append(r.holds, func() {
			s.Budget.Return(account, held.count)
			if buffer.Reset(); buffer.Cap() <= largestPooledBody {
				bodyBuffers.Put(buffer)
			}
		})
		if _, err = buffer.ReadFrom(held); err == nil && sent.count < r.http.Request().Header.ContentLength() {
			err = io.ErrUnexpectedEOF
		}
		if err == nil {
			r.startClock() // sending has a limit of its own, which is longer
			return buffer.Bytes(), nil
		}
	}
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return nil, refusal
	}
	if errors.Is(err, zstd.ErrDecoderSizeExceeded) || errors.Is(err, zstd.ErrWindowSizeExceeded) {
		return nil, s.tooLarge(" once it is decompressed")
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) || encoding == "" {
		return nil, fault.New(fault.Invalid, "the body is cut off at byte %d", sent.count)
	}
	return nil, fault.New(fault.Invalid, "the body is not valid %s, as its Content-Encoding says, within its first %d bytes", encoding, sent.count)
}

func (r *request) account() string { return r.caller.Account(scope.Scope(r.op.Scope), r.projectName) }

// admit is body for signals: it also waits for the request's turn, which lasts until the handler returns.
func (s *Server) admit(r *request) ([]byte, error) {
	body, err := s.body(r)
	if err != nil {
		return nil, err
	}
	end, err := s.Budget.Begin(r.ctx, r.account(), len(body))
	if err != nil {
		return nil, err
	}
	r.holds = append(r.holds, end)
	return body, nil
}

// readBody reads a request's JSON as one of the wire package's readers does.
func readBody[T any](s *Server, r *request, read func(value.Value) (T, error)) (none T, _ error) {
	body, err := s.body(r)
	if err != nil {
		return none, err
	}
	parsed, err := wire.ReadDocument(body)
	if err != nil {
		return none, err
	}
	return read(parsed)
}

func (s *Server) tooLarge(when string) error {
	return fault.New(fault.TooLarge, "the body is over %d bytes%s; send smaller batches, or raise --max-body", s.Budget.MaxBody, when)
}

func inflate(encoding string, source io.Reader, limit int64) (io.ReadCloser, error) {
	switch encoding {
	case "", "identity":
		return io.NopCloser(source), nil
	case "gzip", "x-gzip":
		return gzip.NewReader(source)
	case "zstd":
		const usualWindow = 8 << 20 // encoders ask for this much however little they send
		decoder, err := zstd.NewReader(source, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(uint64(max(limit, usualWindow))))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return nil, fault.New(fault.Unsupported, "Content-Encoding must be gzip or zstd, or be left out")
}

// metered counts what is read, and fails past a limit or when it cannot be paid for.
type metered struct {
	source io.Reader
	limit  int64
	over   error
	pay    func(n int) error
	count  int
}

func (m *metered) Read(p []byte) (int, error) {
	n, err := m.source.Read(p)
	if int64(m.count+n) > m.limit {
		return 0, m.over
	}
	if m.pay != nil {
		if err := m.pay(n); err != nil {
			return 0, err
		}
	}
	m.count += n
	return n, err
}
