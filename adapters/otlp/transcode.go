package otlp

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/mcpd/mcpd/adapters/lenient"
	"github.com/mcpd/mcpd/domain/fault"
)

// transcoder rewrites OTLP JSON as protobuf, token by token, and counts it on the way.
// Its methods return a fault for JSON of the wrong shape, and any other error for text that is not JSON.
type transcoder struct {
	export
	json     *jsontext.Decoder
	path     []step
	unquoted []byte
	meantFor string // the route that takes a list which this one passed over
}

var routesByList = map[string]string{
	"resourceSpans": "/v1/traces", "resourceLogs": "/v1/logs", "resourceMetrics": "/v1/metrics",
	"resource_spans": "/v1/traces", "resource_logs": "/v1/logs", "resource_metrics": "/v1/metrics",
	"spans": "/v1/ingest", "logs": "/v1/ingest", "metrics": "/v1/ingest",
}

// step is a field on the way to the current token. Its name is the schema's, so a path quotes no payload.
type step struct {
	name  string
	index int // negative outside a list
}

// transcode is survey for a JSON request.
func transcode(schema *messageSchema, body []byte) (*export, error) {
	text, err := lenient.Mend(body)
	if err != nil {
		return nil, err
	}
	t := &transcoder{json: jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))}
	t.protobuf = make([]byte, 0, len(text))

	if err = t.members(schema); err == nil {
		if _, err = t.json.ReadToken(); errors.Is(err, io.EOF) {
			if len(t.protobuf) == 0 && t.meantFor != "" { // a success would hide that all of it was lost
				return nil, fault.New(fault.Invalid, "this body holds nothing for this route; send it to %s", t.meantFor)
			}
			return &t.export, nil
		}
	}
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return nil, known
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fault.New(fault.Invalid, "the JSON is cut off at byte %d", len(body))
	}
	place := t.json.InputOffset()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		place = syntax.ByteOffset
	}
	return nil, fault.New(fault.Invalid, "invalid JSON at byte %d", lenient.OffsetAsSent(body, place))
}

func (t *transcoder) members(schema *messageSchema) error {
	if err := t.open('{', "an object"); err != nil {
		return err
	}
	for t.json.PeekKind() != '}' {
		name, err := t.json.ReadValue()
		if err != nil {
			return err
		}
		known := schema.byName[string(t.text(name))]
		if known == nil && len(t.path) == 0 {
			t.meantFor = cmp.Or(t.meantFor, routesByList[string(t.text(name))])
		}
		if known == nil || t.json.PeekKind() == 'n' || len(t.path) >= maxMessageDepth {
			err = t.json.SkipValue()
		} else {
			err = t.member(schema, known)
		}
		if err != nil {
			return err
		}
	}
	_, err := t.json.ReadToken()
	return err
}

func (t *transcoder) member(schema *messageSchema, f *fieldSchema) error {
	depth := len(t.path)
	t.path = append(t.path, step{f.name, -1})
	defer func() { t.path = t.path[:depth] }()
	switch {
	case f.repeated:
		return t.list(f)
	case f.message != nil:
		return t.message(f)
	case schema == anyValueSchema:
		return t.anyScalar(f)
	}
	return t.scalar(f)
}

func (t *transcoder) list(f *fieldSchema) error {
	if err := t.open('[', "a list"); err != nil {
		return err
	}
	element := t.scalar
	if f.message != nil {
		element = t.message
	}
	for t.json.PeekKind() != ']' {
		t.path[len(t.path)-1].index++
		if err := t.count(f, 1); err != nil {
			return err
		}
		if err := element(f); err != nil {
			return err
		}
	}
	_, err := t.json.ReadToken()
	return err
}

func (t *transcoder) message(f *fieldSchema) error {
	// The length is filled in afterwards, as a varint padded to a fixed size, so that nothing has to move.
	t.protobuf = append(protowire.AppendTag(t.protobuf, f.number, protowire.BytesType), 0x80, 0x80, 0x80, 0x80, 0)
	start, depth := len(t.protobuf), t.json.StackDepth()

	var err error
	switch kind := t.json.PeekKind(); {
	case kind == 'n' && !f.message.isolated:
		err = t.json.SkipValue()
	case kind != '{' && f.message == anyValueSchema:
		err = t.bareValue()
	default:
		err = t.members(f.message)
	}
	if err != nil {
		if err := t.isolate(f.message, start, err); err != nil {
			return err
		}
		t.protobuf = t.protobuf[:start]
		for t.json.StackDepth() > depth {
			if _, err := t.json.ReadToken(); err != nil {
				return err
			}
		}
	}
	for i, size := start-5, len(t.protobuf)-start; size > 0; i, size = i+1, size>>7 {
		t.protobuf[i] |= byte(size & 0x7f)
	}
	return nil
}

// open reads the token that begins an object or a list.
func (t *transcoder) open(kind jsontext.Kind, wanted string) error {
	token, err := t.json.ReadToken()
	if err == nil && token.Kind() != kind {
		return t.mustBe(wanted)
	}
	return err
}

// text returns a string's content or any other value's JSON. It is valid until the next read.
func (t *transcoder) text(raw jsontext.Value) []byte {
	switch {
	case raw[0] != '"':
		return raw
	case bytes.IndexByte(raw, '\\') < 0:
		return raw[1 : len(raw)-1]
	}
	t.unquoted, _ = jsontext.AppendUnquote(t.unquoted[:0], raw) // its only error tells that a lone surrogate became U+FFFD
	return t.unquoted
}

func (t *transcoder) mustBe(wanted string) error {
	const mostSteps = 8
	var place []string
	for _, s := range t.path[:min(len(t.path), mostSteps)] {
		if s.index >= 0 {
			s.name = fmt.Sprintf("%s[%d]", s.name, s.index)
		}
		place = append(place, s.name)
	}
	switch {
	case len(place) == 0:
		return fault.New(fault.Invalid, "the request must be %s", wanted)
	case len(t.path) > mostSteps:
		return fault.New(fault.Invalid, "a value in %s must be %s", strings.Join(place, "."), wanted)
	}
	return fault.New(fault.Invalid, "%s must be %s", strings.Join(place, "."), wanted)
}
