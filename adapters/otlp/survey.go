package otlp

import (
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/mcpd/mcpd/domain/fault"
)

// maxMessageDepth is where checks stop descending. It lies below all that is decoded:
// a level of an attribute's value takes at most three messages.
const maxMessageDepth = 3*maxValueDepth + 16

// survey checks and counts a protobuf request without building any of it.
func survey(schema *messageSchema, body []byte) (*export, error) {
	e := &export{protobuf: body}
	return e, e.surveyMessage(schema, body, 0)
}

func (e *export) surveyMessage(schema *messageSchema, message []byte, depth int) error {
	var f field
	for len(message) > 0 && depth < maxMessageDepth {
		size := f.read(message)
		if size < 0 {
			return e.malformed(message)
		}
		if known := schema.byNumber(f.number); known != nil {
			elements, ok := known.elements(&f)
			if !ok {
				return e.malformed(message)
			}
			if err := e.surveyField(known, f.bytes, elements, depth); err != nil {
				return err
			}
		}
		message = message[size:]
	}
	return nil
}

func (e *export) surveyField(known *fieldSchema, content []byte, elements, depth int) error {
	if known.repeated {
		if err := e.count(known, elements); err != nil {
			return err
		}
	}
	if known.message == nil {
		return nil
	}
	if err := e.surveyMessage(known.message, content, depth+1); err != nil {
		return e.isolate(known.message, offset(e.protobuf, content), err)
	}
	return nil
}

// elements counts the values in f, and reports whether it is written as the schema says.
func (s *fieldSchema) elements(f *field) (n int, ok bool) {
	switch wire := s.is.wire(); {
	case f.wire == wire:
		return 1, true
	case f.wire != protowire.BytesType || !s.repeated:
		return 0, false
	case wire == protowire.Fixed64Type:
		return len(f.bytes) / 8, len(f.bytes)%8 == 0
	}
	for rest := f.bytes; len(rest) > 0; n++ {
		_, size := protowire.ConsumeVarint(rest)
		if size < 0 {
			return 0, false
		}
		rest = rest[size:]
	}
	return n, true
}

func (e *export) malformed(rest []byte) error {
	return fault.New(fault.Invalid, "invalid OTLP protobuf at byte %d", offset(e.protobuf, rest))
}
