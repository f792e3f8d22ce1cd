package casefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/adapters/lenient"
	"github.com/mcpd/mcpd/domain/dataset"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// readJSON takes any run of cases, of lists of them, and of {"items": […]}.
func readJSON(text []byte) (drafts []dataset.Draft, _ error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	budget, line, counted := value.Budget(signal.MaxValues), 1, 0
	for {
		start := len(text) - len(bytes.TrimLeft(text[decoder.InputOffset():], " \t\r\n"))
		line, counted = line+bytes.Count(text[counted:start], []byte("\n")), start
		if start == len(text) {
			return drafts, nil
		} else if text[start] == ',' {
			return nil, invalid("line %d: JSON Lines has no commas between cases; remove them, or put the whole list in [ and ]", line)
		}
		raw, err := decoder.ReadValue()
		if err != nil {
			return nil, syntaxFault(text[start:], line, int(offsetOf(err))-start, errors.Is(err, io.ErrUnexpectedEOF))
		}
		parsed, err := value.ParseWithin([]byte(raw), &budget)
		if errors.Is(err, value.ErrTooManyValues) {
			return nil, lenient.ErrTooManyValues
		} else if err != nil {
			return nil, invalid("line %d: %v", line, err)
		}
		if drafts, err = appendCases(drafts, parsed, line); err != nil {
			return nil, err
		}
	}
}

func offsetOf(err error) int64 {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return syntax.ByteOffset
	}
	return 0
}

// syntaxFault takes the text from the start of a value, and the offset of the fault within that.
func syntaxFault(text []byte, line, offset int, cutOff bool) error {
	if cutOff {
		return invalid("line %d: the JSON that begins there is not closed", line)
	}
	before := text[:min(max(offset, 0), len(text))]
	column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	if later := bytes.Count(before, []byte("\n")); later > 0 {
		return invalid("line %d: the JSON that begins there is invalid at line %d, column %d", line, line+later, column)
	}
	return invalid("line %d: it is not valid JSON, at character %d", line, column)
}

func appendCases(drafts []dataset.Draft, parsed value.Value, line int) ([]dataset.Draft, error) {
	cases, isList := parsed.(value.Array)
	if wrapper, _ := parsed.(value.Object); len(wrapper) == 1 || wrapper.Get("next_cursor") != nil {
		cases, isList = wrapper.Get("items").(value.Array)
	}
	if !isList {
		cases = value.Array{parsed}
	}
	if len(drafts)+len(cases) > dataset.MostItemsAtOnce {
		return nil, errTooMany
	}
	for i, c := range cases {
		place := fmt.Sprint("line ", line)
		if isList {
			place = fmt.Sprintf("items[%d]", i)
		}
		draft, err := Draft(place, c)
		if err != nil {
			return nil, err
		}
		drafts = append(drafts, draft)
	}
	return drafts, nil
}
