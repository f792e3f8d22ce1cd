package otlp

import (
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/mcpd/mcpd/domain/value"
)

var rejectedNames = [...]string{Traces: "rejectedSpans", Logs: "rejectedLogRecords", Metrics: "rejectedDataPoints"}

// Response returns the service's Export*ServiceResponse, with partial_success when any signal was rejected.
func Response(service Service, encoding Encoding, rejected int, reason string) []byte {
	switch {
	case encoding == JSON && rejected > 0:
		partial := value.Object{{Key: rejectedNames[service], Value: value.String(strconv.Itoa(rejected))}}
		return value.Append(nil, value.Object{{Key: "partialSuccess", Value: partial.With("errorMessage", value.String(reason))}})
	case encoding == JSON:
		return []byte("{}")
	case rejected > 0:
		return protowire.AppendBytes(protowire.AppendTag(nil, 1, protowire.BytesType), numberAndText(int64(rejected), reason))
	}
	return []byte{}
}

// Status returns a google.rpc.Status with a gRPC code: the body of an OTLP/HTTP failure.
func Status(encoding Encoding, code int32, message string) []byte {
	if encoding == JSON {
		return value.Append(nil, value.Object{{Key: "code", Value: value.Int(int64(code))}, {Key: "message", Value: value.String(message)}})
	}
	return numberAndText(int64(code), message)
}

// numberAndText writes the layout that a Status and every partial success share.
func numberAndText(number int64, text string) []byte {
	message := protowire.AppendVarint(protowire.AppendTag(nil, 1, protowire.VarintType), uint64(number))
	return protowire.AppendString(protowire.AppendTag(message, 2, protowire.BytesType), strings.ToValidUTF8(text, "\uFFFD"))
}
