package otlp

import (
	"iter"
	"math"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// field is one protobuf field: a number in bits, or a length-delimited value in bytes.
type field struct {
	number protowire.Number
	wire   protowire.Type
	bits   uint64
	bytes  []byte
}

// read takes the first field of message and returns its size, which is negative if it is malformed.
func (f *field) read(message []byte) int {
	number, wire, tagSize := protowire.ConsumeTag(message)
	if tagSize < 0 {
		return tagSize
	}
	*f = field{number: number, wire: wire}
	var size int
	switch rest := message[tagSize:]; wire {
	case protowire.BytesType:
		f.bytes, size = protowire.ConsumeBytes(rest)
	case protowire.VarintType:
		f.bits, size = protowire.ConsumeVarint(rest)
	case protowire.Fixed64Type:
		f.bits, size = protowire.ConsumeFixed64(rest)
	default:
		size = protowire.ConsumeFieldValue(number, wire, rest)
	}
	if size < 0 {
		return size
	}
	return tagSize + size
}

// fields yields the fields of a message that has been checked.
func fields(message []byte) iter.Seq[field] {
	return func(yield func(field) bool) {
		var f field
		for rest := message; len(rest) > 0; {
			size := f.read(rest)
			if size < 0 || !yield(f) {
				return
			}
			rest = rest[size:]
		}
	}
}

// offset is where part, a slice of whole, begins.
func offset(whole, part []byte) int { return cap(whole) - cap(part) }

func (f field) float() float64 { return math.Float64frombits(f.bits) }

func (f field) time() time.Time {
	if f.bits == 0 {
		return time.Time{}
	}
	return time.Unix(int64(f.bits/1e9), int64(f.bits%1e9)).UTC()
}

// appendNumbers appends the elements of a repeated number field, packed or not.
func (f field) appendNumbers(numbers []uint64, element protowire.Type) []uint64 {
	if f.wire != protowire.BytesType {
		return append(numbers, f.bits)
	}
	consume := protowire.ConsumeVarint
	if element == protowire.Fixed64Type {
		consume = protowire.ConsumeFixed64
	}
	for rest := f.bytes; ; {
		number, size := consume(rest)
		if size < 0 {
			return numbers
		}
		numbers, rest = append(numbers, number), rest[size:]
	}
}
