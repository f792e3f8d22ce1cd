// Package otlp turns OTLP export requests into signals and writes their answers.
//
// JSON is first rewritten as protobuf, so both encodings share one mapping.
// The protobuf is read here, not by pdata, which refuses a whole request over one bad span.
package otlp

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"

	"github.com/mcpd/mcpd/adapters/otlp/conventions"
	"github.com/mcpd/mcpd/domain/signal"
)

// Service is one of OTLP's export services.
type Service int

// The services.
const (
	Traces Service = iota
	Logs
	Metrics
)

var serviceKinds = [...]signal.Kind{Traces: signal.KindSpan, Logs: signal.KindLog, Metrics: signal.KindMetric}

// Encoding is how a request and its answer are written.
type Encoding int

// The encodings.
const (
	Protobuf Encoding = iota
	JSON
)

// Decode returns the signals of one inflated export request, in order and not yet normalized.
// They hold no reference to body. A signal that cannot be read is a *signal.Unreadable in its
// place. The error is a *fault.Error, Invalid or TooLarge, and quotes nothing from body.
func Decode(service Service, encoding Encoding, body []byte) ([]signal.Signal, error) {
	check := survey
	if encoding == JSON {
		check = transcode
	}
	export, err := check(requestSchemas[service], body)
	if err != nil {
		return nil, err
	}
	resources, err := export.split(service)
	if err != nil {
		return nil, err
	}

	d := decoder{service: service, mapper: conventions.NewMapper(), signals: make([]signal.Signal, 0, export.signals)}
	if service != Traces {
		digest := sha256.Sum256(body)
		copy(d.id[:], digest[:digestBytes])
	}
	for _, resource := range resources {
		d.readResource(resource)
	}
	return d.signals, nil
}

const digestBytes = 12

// decoder builds the signals of one request.
type decoder struct {
	service Service
	mapper  *conventions.Mapper
	id      [digestBytes + 4]byte
	signals []signal.Signal
}

func (d *decoder) readResource(resource resourceGroup) {
	attributes := newSource(resource.resource).attributes(resource.resource, 1)
	common := signal.Common{Project: conventions.Project(attributes), Correlation: conventions.Correlation(attributes)}
	for _, scope := range resource.scopes {
		common.Origin = &signal.Origin{Resource: attributes, Scope: readScope(scope.scope)}
		for _, item := range scope.items {
			if read := d.readItem(item, common); read != nil {
				d.signals = append(d.signals, read)
			}
		}
	}
}

// readItem returns nil for an item that records nothing.
func (d *decoder) readItem(item item, common signal.Common) signal.Signal {
	switch {
	case item.unreadable != "":
		return &signal.Unreadable{Common: common, Of: serviceKinds[d.service], Reason: item.unreadable}
	case d.service == Traces:
		return readSpan(item.message, common, d.mapper)
	case d.service == Logs:
		return readLog(item.message, d.header(common), d.mapper)
	}
	return readPoint(item.message, item.metric, d.header(common))
}

// header gives the next record an id that is the same when the request is retried, and that sorts in its order.
func (d *decoder) header(common signal.Common) signal.Header {
	binary.BigEndian.PutUint32(d.id[digestBytes:], uint32(len(d.signals)))
	return signal.Header{Common: common, ID: hex.EncodeToString(d.id[:])}
}
