package signalfile

import (
	"bytes"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// lenient accepts what the daemon accepts.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// part is an object's member or a list's element. It is never decoded, so numbers keep every digit.
type part struct {
	name       string
	quotedName []byte
	value      jsontext.Value
	start      int // of the value, in the text that holds it
}

func (p part) end() int { return p.start + len(p.value) }

// text is the value if it is a string, and otherwise empty.
func (p part) text() string { return unquote(p.value) }

func unquote(quoted []byte) string {
	text, _ := jsontext.AppendUnquote(nil, quoted)
	return string(text)
}

var errInvalidJSON = errors.New("invalid JSON")

// parts lists the members of an object, or the elements of a list.
func parts(container []byte) (found []part, err error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(container), lenient)
	opening, err := decoder.ReadToken()
	if err != nil {
		return nil, errInvalidJSON
	}
	for isObject := opening.Kind() == '{'; decoder.PeekKind() != '}' && decoder.PeekKind() != ']'; {
		var p part
		if isObject {
			if p.quotedName, err = decoder.ReadValue(); err != nil {
				return nil, errInvalidJSON
			}
			p.name = unquote(p.quotedName)
		}
		if p.value, err = decoder.ReadValue(); err != nil {
			return nil, errInvalidJSON
		}
		p.start = int(decoder.InputOffset()) - len(p.value)
		found = append(found, p)
	}
	return found, nil
}
