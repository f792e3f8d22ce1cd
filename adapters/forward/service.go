package forward

import (
	"bytes"

	"github.com/klauspost/compress/gzip"
	"go.opentelemetry.io/collector/pdata/plog/plogotlp"
	"go.opentelemetry.io/collector/pdata/pmetric/pmetricotlp"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"

	"github.com/mcpd/mcpd/domain/signal"
)

// service is one of OTLP's export services.
type service struct {
	kind signal.Kind
	path string
	// encode gives the same bytes for the same entries, by which a second mcpd knows a retry.
	encode   func([]entry) export
	rejected func(answer []byte, isJSON bool) int64
}

type export interface{ MarshalProto() ([]byte, error) }

var services = []service{
	{signal.KindSpan, "v1/traces", encodeSpans, func(answer []byte, isJSON bool) int64 {
		return decoded(ptraceotlp.NewExportResponse, answer, isJSON).PartialSuccess().RejectedSpans()
	}},
	{signal.KindLog, "v1/logs", encodeLogs, func(answer []byte, isJSON bool) int64 {
		return decoded(plogotlp.NewExportResponse, answer, isJSON).PartialSuccess().RejectedLogRecords()
	}},
	{signal.KindMetric, "v1/metrics", encodeMetrics, func(answer []byte, isJSON bool) int64 {
		return decoded(pmetricotlp.NewExportResponse, answer, isJSON).PartialSuccess().RejectedDataPoints()
	}},
}

type exportResponse interface {
	UnmarshalProto([]byte) error
	UnmarshalJSON([]byte) error
}

// decoded gives an empty response for one that cannot be read: many targets answer in a form of their own.
func decoded[R exportResponse](empty func() R, answer []byte, isJSON bool) R {
	response := empty()
	read := response.UnmarshalProto
	if isJSON {
		read = response.UnmarshalJSON
	}
	if read(answer) != nil {
		return empty()
	}
	return response
}

// packer makes request bodies. It keeps its compressor, which is costly to set up.
type packer struct{ zip *gzip.Writer }

func (p *packer) pack(request export) ([]byte, error) {
	plain, err := request.MarshalProto()
	if err != nil {
		return nil, err
	}
	if p.zip == nil {
		if p.zip, err = gzip.NewWriterLevel(nil, gzip.BestSpeed); err != nil {
			return nil, err
		}
	}
	var body bytes.Buffer // never reused: the transport may read it after the answer has come
	p.zip.Reset(&body)
	if _, err := p.zip.Write(plain); err != nil {
		return nil, err
	}
	err = p.zip.Close()
	return body.Bytes(), err
}
