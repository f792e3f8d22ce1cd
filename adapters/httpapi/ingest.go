package httpapi

import (
	"mime"

	"github.com/gofiber/fiber/v2"

	"github.com/mcpd/mcpd/adapters/otlp"
	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/app/ingest"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/signal"
)

const protobufType = "application/x-protobuf"

func otlpEncoding(c *fiber.Ctx) (otlp.Encoding, error) {
	switch mediaType, _, _ := mime.ParseMediaType(c.Get(fiber.HeaderContentType)); mediaType {
	case protobufType, "application/protobuf":
		return otlp.Protobuf, nil
	case fiber.MIMEApplicationJSON:
		return otlp.JSON, nil
	}
	return otlp.JSON, fault.New(fault.Unsupported, "Content-Type must be application/x-protobuf or application/json")
}

func (s *Server) receive(service otlp.Service) handler {
	return func(r *request) (any, error) {
		encoding, err := otlpEncoding(r.http)
		if err != nil {
			return nil, err
		}
		result, err := s.take(r, func(body []byte) ([]signal.Signal, error) { return otlp.Decode(service, encoding, body) })
		if err != nil {
			return nil, err
		}
		r.http.Set(fiber.HeaderContentType, map[otlp.Encoding]string{otlp.Protobuf: protobufType, otlp.JSON: fiber.MIMEApplicationJSON}[encoding])
		return nil, r.http.Send(otlp.Response(service, encoding, result.RejectedCount, result.Summary()))
	}
}

func (s *Server) ingest(r *request) (any, error) {
	result, err := s.take(r, wire.ReadBatch)
	return fromResult(result), err
}

func fromResult(result ingest.Result) wire.IngestResult {
	return wire.IngestResult{
		Accepted: result.Accepted, SampledOut: result.SampledOut, RejectedCount: result.RejectedCount,
		Rejected: wire.Each(result.Rejected, func(r ingest.Rejection) wire.Rejection {
			return wire.Rejection{Signal: string(r.Kind), Index: r.Index, Reason: r.Reason.Error()}
		}),
	}
}

// create stores one record, and answers with it as it was stored.
func (s *Server) create(kind signal.Kind) handler {
	return func(r *request) (any, error) {
		in := s.read(r)
		var record signal.Signal
		result, err := s.take(r, func(body []byte) ([]signal.Signal, error) {
			document, err := wire.ReadDocument(body)
			if err != nil {
				return nil, err
			}
			record = wire.ReadSignal(kind, document)
			if traceID := in.traceID(); traceID != "" {
				record.Base().TraceID = traceID
			}
			return []signal.Signal{record}, in.err
		})
		if err != nil {
			return nil, err
		}
		if result.RejectedCount > 0 {
			if reason := result.Rejected[0].Reason; !fault.Is(reason, fault.Internal) {
				return nil, reason
			}
			return nil, fault.New(fault.Invalid, "%v", result.Rejected[0].Reason)
		}
		r.http.Status(fiber.StatusCreated)
		return wire.FromSignal(record), nil
	}
}

func (s *Server) take(r *request, decode func(body []byte) ([]signal.Signal, error)) (ingest.Result, error) {
	body, err := s.admit(r)
	if err != nil {
		return ingest.Result{}, err
	}
	signals, err := decode(body)
	if err != nil {
		return ingest.Result{}, err
	}
	return s.Ingest.Run(r.ctx, ingest.Request{Caller: r.caller, Project: r.projectName, Signals: signals})
}
