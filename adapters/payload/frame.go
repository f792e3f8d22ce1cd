// Package payload is the stored form of what signals say, shared by the stores:
// plain zstd frames of JSON, which an auditor can open with `zstd -d`.
//
// A chunk holds the spans that one request brought for one trace, as JSON Lines.
// A line ["@id", value] defines a long string, or a resource and scope, that the
// trace keeps once. A line {"span_id": ...} is a span's payload, in which the
// string "@id" stands for a value defined in this or an earlier chunk of the trace.
package payload

import (
	"errors"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/mcpd/mcpd/domain/fault"
)

// errDamaged says no more, since the bytes at fault are a payload.
var errDamaged = fault.Damaged(errors.New("a payload cannot be parsed"))

var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<20)) // fails only on a bad option
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil)
		return d
	})
)

func compress(text []byte) []byte { return encoder().EncodeAll(text, make([]byte, 0, len(text)/2+64)) }

func decompress(frame []byte) ([]byte, error) {
	text, err := decoder().DecodeAll(frame, nil)
	if err != nil {
		return nil, fault.Damaged(err)
	}
	return text, nil
}
