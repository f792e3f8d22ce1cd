package signalfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

var (
	errNotAnObject = errors.New("it is not a JSON object")
	errCutOff      = errors.New("the JSON is cut off")
)

// jsonText cuts text into JSON objects, however they are laid out over lines.
type jsonText struct {
	window  *bufio.Reader
	decoder jsontext.Decoder
	line    int
	indent  int // the blanks that the current line begins with
}

func (t *jsonText) documents(yield func(Document, error) bool) {
	const junkBeforeGivingUp = 20
	for junk, anyObject := 0, false; t.skipSeparators(); {
		document := Document{Place: Place{Line: t.line}}
		var err error
		if t.next() == '{' {
			anyObject = true
			document.Body, err = t.object()
		} else if junk++; !anyObject && junk > junkBeforeGivingUp {
			yield(Document{}, errors.New("it is neither JSON nor OTLP protobuf, so the rest is not read"))
			return
		} else {
			err = errNotAnObject
			t.skipLine()
		}
		if !yield(document, err) {
			return
		}
	}
}

// object reads the object that begins here. If it cannot, it skips the object's lines.
func (t *jsonText) object() ([]byte, error) {
	first := t.line
	for want := t.window.Buffered(); ; want = min(2*want+4096, t.window.Size()) {
		text, end := t.window.Peek(want)
		t.decoder.Reset(bytes.NewBuffer(text), lenient)
		body, err := t.decoder.ReadValue()
		switch cutOff := errors.Is(err, io.ErrUnexpectedEOF); {
		case err == nil:
			t.line += countLines(body)
			_, _ = t.window.Discard(len(body))
			return body, nil
		case !cutOff:
			return nil, t.skipInvalid(text, err)
		case end != nil:
			return nil, withSkipped(errCutOff, first, t.skipObject())
		case want == t.window.Size():
			return nil, withSkipped(tooLarge(want), first, t.skipObject())
		}
	}
}

func (t *jsonText) skipInvalid(text []byte, cause error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](cause); ok {
		text = text[:min(int(syntax.ByteOffset), len(text))]
	}
	first, faulty, offset := t.line, t.line+countLines(text), len(text)
	switch last := t.skipObject(); {
	case faulty > last:
		return withSkipped(errCutOff, first, last)
	case faulty > first:
		return withSkipped(fmt.Errorf("invalid JSON on line %d", faulty), first, last)
	default:
		return withSkipped(fmt.Errorf("invalid JSON at byte %d of the record", offset), first, last)
	}
}

func withSkipped(problem error, first, last int) error {
	if last == first {
		return problem
	}
	return fmt.Errorf("%w; lines %d to %d are skipped", problem, first, last)
}

// skipObject passes over a broken object by its layout, since its brackets cannot be trusted:
// its later lines are indented further, or begin as no record does. It returns the last of them.
func (t *jsonText) skipObject() (last int) {
	for indent := t.indent; ; {
		last = t.line
		t.skipLine()
		if !t.skip(blanks) || t.indent <= indent && !strings.ContainsRune(`"}]`, rune(t.next())) {
			return last
		}
	}
}

func (t *jsonText) skipLine() {
	for {
		if _, err := t.window.ReadSlice('\n'); !errors.Is(err, bufio.ErrBufferFull) {
			t.line, t.indent = t.line+1, 0
			return
		}
	}
}

const blanks = " \t\r\n"

// skipSeparators lets the objects stand in a list, and files be joined with their byte order marks.
func (t *jsonText) skipSeparators() bool { return t.skip(blanks + "[,]\uFEFF") }

// skip passes over any of the characters, and reports whether there is more.
func (t *jsonText) skip(characters string) bool {
	for {
		character, _, err := t.window.ReadRune()
		switch {
		case err != nil:
			return false
		case !strings.ContainsRune(characters, character):
			_ = t.window.UnreadRune()
			return true
		case character == '\n':
			t.line, t.indent = t.line+1, 0
		case character == ' ' || character == '\t':
			t.indent++
		}
	}
}

// next is the byte that skip stopped at.
func (t *jsonText) next() byte {
	ahead, _ := t.window.Peek(1)
	return ahead[0]
}

func countLines(text []byte) int { return bytes.Count(text, []byte{'\n'}) }
