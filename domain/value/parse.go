package value

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// ErrTooManyValues says that a Budget ran out.
var ErrTooManyValues = errors.New("too many JSON values")

// SyntaxError gives the place where a text stops being JSON. It quotes none of the text, which may be a secret.
type SyntaxError struct {
	Offset int64
	CutOff bool
}

func (e *SyntaxError) Error() string {
	if e.CutOff {
		return fmt.Sprintf("the JSON is cut off at byte %d", e.Offset)
	}
	return fmt.Sprintf("invalid JSON at byte %d", e.Offset)
}

// Budget is how many more values may be built. A tree takes many times the
// memory of its text, so everything parsed for one request shares one budget.
type Budget int

// Parse reads one JSON document that is known to be of a reasonable size.
func Parse[T ~string | ~[]byte](text T) (Value, error) {
	unlimited := Budget(math.MaxInt)
	return ParseWithin(text, &unlimited)
}

// ParseWithin reads one JSON document and takes its values from budget.
// Invalid UTF-8 and lone surrogates become U+FFFD; repeated keys are all kept.
func ParseWithin[T ~string | ~[]byte](text T, budget *Budget) (Value, error) {
	p := parsers.Get().(*parser)
	defer p.release()
	p.text = append(p.text[:0], text...)
	p.source = *bytes.NewBuffer(p.text)
	p.decoder.Reset(&p.source, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	p.budget = budget

	v, err := p.value()
	if err == nil {
		end := p.decoder.InputOffset()
		if _, err := p.decoder.ReadToken(); !errors.Is(err, io.EOF) {
			return nil, &SyntaxError{Offset: end}
		}
		return v, nil
	}
	if errors.Is(err, ErrTooManyValues) {
		return nil, err
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, &SyntaxError{Offset: syntax.ByteOffset}
	}
	return nil, &SyntaxError{Offset: int64(len(text)), CutOff: true}
}

// parser gathers children on shared stacks, so that each container is allocated once, at its final size.
type parser struct {
	text    []byte
	source  bytes.Buffer
	decoder jsontext.Decoder
	budget  *Budget
	items   []Value
	members []Member
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

func (p *parser) release() {
	const largestPooled = 1 << 20
	if cap(p.text) <= largestPooled {
		clear(p.items)
		clear(p.members)
		p.items, p.members, p.budget = p.items[:0], p.members[:0], nil
		parsers.Put(p)
	}
}

func (p *parser) value() (Value, error) {
	if *p.budget--; *p.budget < 0 {
		return nil, ErrTooManyValues
	}
	token, err := p.decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '"':
		return String(token.String()), nil
	case '0':
		return Number(token.String()), nil
	case 't', 'f':
		return Bool(token.Bool()), nil
	case '[':
		return p.array()
	case '{':
		return p.object()
	}
	return Null{}, nil
}

func (p *parser) array() (Value, error) {
	first := len(p.items)
	for p.decoder.PeekKind() != ']' {
		item, err := p.value()
		if err != nil {
			return nil, err
		}
		p.items = append(p.items, item)
	}
	_, err := p.decoder.ReadToken()
	return Array(pop(&p.items, first)), err
}

func (p *parser) object() (Value, error) {
	first := len(p.members)
	for {
		token, err := p.decoder.ReadToken()
		if err != nil {
			return nil, err
		}
		if token.Kind() == '}' {
			return Object(pop(&p.members, first)), nil
		}
		member := Member{Key: token.String()}
		if member.Value, err = p.value(); err != nil {
			return nil, err
		}
		p.members = append(p.members, member)
	}
}

func pop[T any](stack *[]T, first int) []T {
	top := make([]T, len(*stack)-first)
	copy(top, (*stack)[first:])
	*stack = slices.Delete(*stack, first, len(*stack))
	return top
}
