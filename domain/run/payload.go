package run

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/domain/value"
)

const (
	maxInline       = 512
	maxPayloadDepth = 500
)

// Payload is a JSON value; the zero Payload reads as null. A large one is stored once for its
// family, apart from whatever refers to it, so that changing a run or a step does not rewrite it.
type Payload struct {
	JSON jsontext.Value // nil for a large one, until a reader fills it in
	Ref  string         // it follows from the content, which therefore never changes
	Size int            // of a large one
}

// Blob is a large payload.
type Blob struct {
	Root, Ref string
	JSON      []byte
}

// Value reads a payload of a run.
func (p Payload) Value(stored Blobs, runID string) (value.Value, error) {
	switch {
	case p.JSON != nil:
		return value.Parse(p.JSON)
	case p.Ref != "":
		return stored.Blob(Root(runID), p.Ref)
	}
	return value.Null{}, nil
}

// IsOmitted reports whether the payload is a large one whose JSON has not been filled in.
func (p Payload) IsOmitted() bool { return p.Ref != "" && p.JSON == nil }

type blobKey struct{ root, ref string }

type newBlob struct {
	json  []byte
	value value.Value
}

// parsedBlobs lets a command read, and pay for, a blob once, however many items or expressions use it.
type parsedBlobs struct {
	values map[blobKey]value.Value
	bytes  int
}

// maxParsedBytes is more than one step can read.
const maxParsedBytes = 2 * maxOutputsBytes

func (m *machine) read(r *openRun, p Payload) value.Value {
	key := blobKey{Root(r.ID), p.Ref}
	if blob, ok := m.blobs[key]; ok {
		return blob.value
	}
	if v, ok := m.parsed.values[key]; ok {
		return v
	}
	m.spent += 1 + p.Bytes()/bytesPerOperation
	v := must(p.Value(m.stored, r.ID))
	if p.Ref != "" {
		if m.parsed.values == nil || m.parsed.bytes+p.Size > maxParsedBytes {
			m.parsed = parsedBlobs{values: map[blobKey]value.Value{}}
		}
		m.parsed.values[key] = v
		m.parsed.bytes += p.Size
	}
	return v
}

// keep makes a payload, or says which limit the value is over.
func (m *machine) keep(r *openRun, what string, v value.Value) (Payload, *Failure) {
	return m.keepUnder(r, "", what, v)
}

func (m *machine) keepUnder(r *openRun, prefix, what string, v value.Value) (Payload, *Failure) {
	if failure := m.fit(what, v, new(MaxPayload)); failure != nil {
		return Payload{}, failure
	}
	text := value.Append(nil, v)
	if m.spent += len(text) / bytesPerOperation; len(text) > MaxPayload {
		return Payload{}, tooBig(what)
	}
	if len(text) <= maxInline {
		return Payload{JSON: text}, nil
	}
	p := Payload{Ref: prefix + digest(16, string(text)), Size: len(text)}
	m.blobs[blobKey{Root(r.ID), p.Ref}] = newBlob{text, v}
	return p, nil
}

// fit takes v from the room in a payload, or says which limit it is over.
func (m *machine) fit(what string, v value.Value, room *int) (failure *Failure) {
	if !shallow(v, maxPayloadDepth, room) {
		failure = &Failure{Code: OverLimit, Message: fmt.Sprintf("%s is nested over %d deep", what, maxPayloadDepth)}
	} else if *room < 0 {
		failure = tooBig(what)
	}
	if failure != nil { // on_error lets each item of a map try again
		m.spent += (MaxPayload - *room) / bytesPerOperation
	}
	return failure
}

func tooBig(what string) *Failure {
	return &Failure{Code: OverLimit, Message: fmt.Sprintf("%s is over %d MiB; keep it elsewhere, and pass on where", what, MaxPayload>>20)}
}

// setState gives each state a blob of its own, so that the one before can be dropped.
func (m *machine) setState(r *openRun, state value.Value) *Failure {
	p, failure := m.keepUnder(r, r.ID+":", "the state", state)
	if failure != nil {
		return failure
	}
	if old := r.State.Ref; old != "" && old != p.Ref {
		delete(m.blobs, blobKey{Root(r.ID), old})
		m.out.DroppedBlobs = append(m.out.DroppedBlobs, Blob{Root: Root(r.ID), Ref: old})
	}
	r.State, r.changed = p, true
	return nil
}

// shallow reports whether v is within a depth. It takes from room no more than v's size as JSON,
// and stops when that has run out: an expression can name one large value very many times.
func shallow(v value.Value, depth int, room *int) bool {
	*room -= max(1, len(value.Text(v)))
	ok := depth >= 0
	switch v := v.(type) {
	case value.Array:
		for i := 0; i < len(v) && ok && *room >= 0; i++ {
			ok = shallow(v[i], depth-1, room)
		}
	case value.Object:
		for i := 0; i < len(v) && ok && *room >= 0; i++ {
			*room -= len(v[i].Key)
			ok = shallow(v[i].Value, depth-1, room)
		}
	}
	return ok
}

// Bytes is the payload's size as JSON.
func (p Payload) Bytes() int { return max(len(p.JSON), p.Size) }
