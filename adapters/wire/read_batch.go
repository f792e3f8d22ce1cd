package wire

import (
	"bytes"
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/adapters/lenient"
	"github.com/mcpd/mcpd/domain/excerpt"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// Lists names a batch's list of each kind of signal.
var Lists = map[string]signal.Kind{
	"spans": signal.KindSpan, "logs": signal.KindLog, "metrics": signal.KindMetric,
	"scores": signal.KindScore, "feedback": signal.KindFeedback, "aspect_notes": signal.KindNote,
}

// ReadDocument parses a request's JSON.
func ReadDocument(body []byte) (value.Value, error) {
	mended, err := lenient.Mend(body)
	if err == nil {
		err = CheckValueCount(mended)
	}
	if err != nil {
		return nil, err
	}
	document, err := value.Parse(mended)
	if syntax, ok := errors.AsType[*value.SyntaxError](err); ok {
		syntax.Offset = lenient.OffsetAsSent(body, syntax.Offset)
	}
	if err != nil {
		return nil, fault.New(fault.Invalid, "the body cannot be read: %v", err)
	}
	return document, nil
}

// CheckValueCount counts before anything is built. Syntax errors are left to the parser.
func CheckValueCount(body []byte) error {
	if len(body) < 2*signal.MaxValues {
		return nil // a value and its comma take two bytes at least
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(body), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	for values := 0; values <= signal.MaxValues; {
		container, read := decoder.StackIndex(decoder.StackDepth())
		token, err := decoder.ReadToken()
		if err != nil {
			return nil //nolint:nilerr // the end of the text, or an error that the parser will place
		}
		if isKey := container == '{' && read%2 == 0; !isKey && token.Kind() != ']' {
			values++
		}
	}
	return lenient.ErrTooManyValues
}

// ReadBatch reads a native batch. A signal that cannot be read becomes a *signal.Unreadable in its place.
func ReadBatch(body []byte) ([]signal.Signal, error) {
	document, err := ReadDocument(body)
	if err != nil {
		return nil, err
	}
	const shape = "a batch is an object with the lists spans, logs, metrics, scores, feedback and aspect_notes"
	lists, ok := document.(value.Object)
	if !ok {
		return nil, fault.New(fault.Invalid, shape)
	}
	count := 0
	for _, list := range lists {
		items, isList := list.Value.(value.Array)
		if Lists[list.Key] == "" {
			return nil, fault.New(fault.Invalid, "unknown key %s: %s", excerpt.Quoted(list.Key), shape)
		}
		if !isList && list.Value != (value.Null{}) {
			return nil, fault.New(fault.Invalid, "%s must be a list", list.Key)
		}
		if count += len(items); count > signal.MaxSignals {
			return nil, fault.New(fault.TooLarge, "the batch holds over %d signals; send smaller batches", signal.MaxSignals)
		}
	}
	signals := make([]signal.Signal, 0, count)
	for _, list := range lists {
		items, _ := list.Value.(value.Array)
		for _, item := range items {
			signals = append(signals, ReadSignal(Lists[list.Key], item))
		}
	}
	return signals, nil
}
