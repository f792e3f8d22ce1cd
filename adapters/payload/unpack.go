package payload

import (
	"bytes"
	"strings"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// Unpacker reads the payloads of one trace from the chunks that it is given.
type Unpacker struct {
	// More adds further chunks, when a value is defined in none so far. It reports whether there were any.
	More func() (bool, error)

	chunks  map[int64]map[string][]byte // each span's line, by chunk and span id
	defined map[string][]byte
	parsed  map[string]value.Value
}

// Has reports whether a chunk has been added.
func (u *Unpacker) Has(chunk int64) bool { return u.chunks[chunk] != nil }

// Add opens a chunk. Its lines are parsed only when they are asked for.
func (u *Unpacker) Add(chunk int64, frame []byte) error {
	if u.chunks == nil {
		u.chunks, u.defined, u.parsed = map[int64]map[string][]byte{}, map[string][]byte{}, map[string]value.Value{}
	}
	text, err := decompress(frame)
	if err != nil {
		return err
	}
	spans := map[string][]byte{}
	for line := range bytes.Lines(text) {
		if rest, ok := bytes.CutPrefix(line, []byte(`["`)); ok {
			name, definition, _ := bytes.Cut(rest, []byte(`",`))
			u.defined[string(name)] = bytes.TrimSuffix(definition, []byte("]\n"))
		} else {
			spanID, _, _ := bytes.Cut(bytes.TrimPrefix(line, []byte(`{"span_id":"`)), []byte(`"`))
			spans[string(spanID)] = line
		}
	}
	u.chunks[chunk] = spans
	return nil
}

// Span returns the payload of a span in a chunk that has been added.
func (u *Unpacker) Span(chunk int64, spanID string) (signal.Payload, *signal.Origin, error) {
	doc, err := value.Parse(u.chunks[chunk][spanID])
	if err != nil {
		return signal.Payload{}, nil, errDamaged
	}
	if err := u.resolve(&doc); err != nil {
		return signal.Payload{}, nil, err
	}
	return spanPayload(doc), originOf(value.At(doc, "origin")), nil
}

// resolve replaces references in place: the tree was parsed a moment ago and is not yet shared.
func (u *Unpacker) resolve(v *value.Value) (err error) {
	switch node := (*v).(type) {
	case value.String:
		if strings.HasPrefix(string(node), string(marker)) {
			*v, err = u.shared(string(node))
		}
	case value.Array:
		for i := 0; i < len(node) && err == nil; i++ {
			err = u.resolve(&node[i])
		}
	case value.Object:
		for i := 0; i < len(node) && err == nil; i++ {
			err = u.resolve(&node[i].Value)
		}
	}
	return err
}

func (u *Unpacker) shared(name string) (value.Value, error) {
	if v := u.parsed[name]; v != nil {
		return v, nil
	}
	for u.defined[name] == nil {
		more, err := u.More()
		if err != nil {
			return nil, err
		}
		if !more {
			return nil, errDamaged
		}
	}
	v, err := value.Parse(u.defined[name])
	if err != nil {
		return nil, errDamaged
	}
	u.parsed[name] = v
	return v, nil
}
