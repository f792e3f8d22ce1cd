package signalfile

import (
	"errors"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/mcpd/mcpd/adapters/otlp"
)

// protobufLists numbers the repeated fields that lead from any service's request to its signals.
var protobufLists = []protowire.Number{1, 2, 2}

// libraryLists is the same for OTLP before 0.19.
var libraryLists = []protowire.Number{1, 1000, 2}

var (
	errInvalidProtobuf = errors.New("invalid or cut-off OTLP protobuf")
	errNoSignals       = errors.New("the request holds no signals")
)

type tag struct {
	number protowire.Number
	wire   protowire.Type
}

// telltales are the fields that only one kind of signal writes with that wire type.
var telltales = map[tag]otlp.Service{
	{6, protowire.VarintType}:   otlp.Traces, // kind
	{7, protowire.Fixed64Type}:  otlp.Traces, // start_time_unix_nano
	{8, protowire.Fixed64Type}:  otlp.Traces, // end_time_unix_nano
	{15, protowire.BytesType}:   otlp.Traces, // status
	{1, protowire.Fixed64Type}:  otlp.Logs,   // time_unix_nano
	{2, protowire.VarintType}:   otlp.Logs,   // severity_number
	{11, protowire.Fixed64Type}: otlp.Logs,   // observed_time_unix_nano
}

// protobufService tells a request's service from its signals, since all three wrap them alike.
// A metric has no field of its own kind, but it has a name where a log record has its time.
func protobufService(request []byte) (otlp.Service, error) {
	service, outcome := otlp.Logs, errNoSignals
	decided := false
	inspect := func(signal []byte) {
		if outcome = nil; decided {
			return
		}
		eachField(signal, func(t tag, _, _ []byte) {
			if told, ok := telltales[t]; ok {
				service, decided = told, true
			} else if !decided && t == (tag{1, protowire.BytesType}) {
				service = otlp.Metrics
			}
		})
	}
	if !eachNested(request, protobufLists, inspect) || !eachNested(request, libraryLists, inspect) {
		return service, errInvalidProtobuf
	}
	return service, outcome
}

func eachNested(message []byte, path []protowire.Number, visit func(message []byte)) bool {
	if len(path) == 0 {
		visit(message)
		return true
	}
	inner := true
	outer := eachField(message, func(t tag, _, content []byte) {
		if t == (tag{path[0], protowire.BytesType}) {
			inner = eachNested(content, path[1:], visit) && inner
		}
	})
	return outer && inner
}

// eachField gives each field whole, and the content of one that has a length. It reports whether the message is sound.
func eachField(message []byte, visit func(t tag, whole, content []byte)) bool {
	for len(message) > 0 {
		number, wire, size := protowire.ConsumeField(message)
		if size < 0 {
			return false
		}
		var content []byte
		if _, _, tagSize := protowire.ConsumeTag(message); wire == protowire.BytesType {
			content, _ = protowire.ConsumeBytes(message[tagSize:])
		}
		visit(tag{number, wire}, message[:size], content)
		message = message[size:]
	}
	return true
}

// halveProtobuf is halveJSON for protobuf.
func halveProtobuf(message []byte, path []protowire.Number) (halves [][]byte) {
	if len(path) == 0 {
		return nil
	}
	var shared, only []byte
	var elements [][]byte
	eachField(message, func(t tag, whole, content []byte) {
		if t == (tag{path[0], protowire.BytesType}) {
			elements, only = append(elements, whole), content
		} else {
			shared = append(shared, whole...)
		}
	})
	if len(elements) > 1 {
		for half := range slices.Chunk(elements, (len(elements)+1)/2) {
			halves = append(halves, slices.Concat(append([][]byte{shared}, half...)...))
		}
		return halves
	}
	for _, half := range halveProtobuf(only, path[1:]) {
		halves = append(halves, protowire.AppendBytes(protowire.AppendTag(slices.Clone(shared), path[0], protowire.BytesType), half))
	}
	return halves
}
