package conventions

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/domain/value"
)

// maxJSONDepth bounds recursion. Deeper JSON stays text.
const maxJSONDepth = 1000

// parser reads the JSON in attributes, which is most of what a span weighs. Unlike value.Parse it
// returns slices of the text rather than copies, and finds a string's end without looking at each
// byte, so it lets a raw line break in a string pass. Its methods return nil or false for what is not JSON.
type parser struct {
	rest    string
	budget  *value.Budget
	items   []value.Value // stacks of children, so that each container is allocated once
	members []value.Member
}

// document reads a whole text.
func (p *parser) document(text string, budget *value.Budget) value.Value {
	p.rest, p.budget, p.items, p.members = text, budget, p.items[:0], p.members[:0]
	v := p.value(0)
	if p.peek(); p.rest != "" {
		return nil
	}
	return v
}

// peek skips white space and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for ; p.rest != ""; p.rest = p.rest[1:] {
		if next := p.rest[0]; next != ' ' && next != '\n' && next != '\t' && next != '\r' {
			return next
		}
	}
	return 0
}

func (p *parser) skip(wanted byte) bool {
	if p.peek() != wanted {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

func (p *parser) value(depth int) value.Value {
	if *p.budget--; *p.budget < 0 || depth > maxJSONDepth {
		return nil
	}
	switch p.peek() {
	case '"':
		if text, ok := p.text(); ok {
			return value.String(text)
		}
		return nil
	case '{':
		return p.object(depth + 1)
	case '[':
		return p.array(depth + 1)
	case 't':
		return p.word("true", value.Bool(true))
	case 'f':
		return p.word("false", value.Bool(false))
	case 'n':
		return p.word("null", value.Null{})
	}
	return p.number()
}

func (p *parser) array(depth int) value.Value {
	p.skip('[')
	first := len(p.items)
	for !p.skip(']') {
		if len(p.items) > first && !p.skip(',') {
			return nil
		}
		item := p.value(depth)
		if item == nil {
			return nil
		}
		p.items = append(p.items, item)
	}
	array := make(value.Array, len(p.items)-first)
	copy(array, p.items[first:])
	p.items = p.items[:first]
	return array
}

func (p *parser) object(depth int) value.Value {
	p.skip('{')
	first := len(p.members)
	for !p.skip('}') {
		if len(p.members) > first && !p.skip(',') {
			return nil
		}
		name, ok := p.text()
		if !ok || !p.skip(':') {
			return nil
		}
		member := p.value(depth)
		if member == nil {
			return nil
		}
		p.members = append(p.members, value.Member{Key: name, Value: member})
	}
	object := make(value.Object, len(p.members)-first)
	copy(object, p.members[first:])
	p.members = p.members[:first]
	return object
}

func (p *parser) word(spelling string, v value.Value) value.Value {
	var ok bool
	if p.rest, ok = strings.CutPrefix(p.rest, spelling); !ok {
		return nil
	}
	return v
}

func (p *parser) number() value.Value {
	text, end := p.rest, 0
	one := func(of string) bool {
		found := end < len(text) && strings.IndexByte(of, text[end]) >= 0
		if found {
			end++
		}
		return found
	}
	digits := func() bool {
		start := end
		for end < len(text) && text[end] >= '0' && text[end] <= '9' {
			end++
		}
		return end > start
	}
	one("-")
	if !one("0") && !digits() || one(".") && !digits() {
		return nil
	}
	if one("eE") {
		if one("+-"); !digits() {
			return nil
		}
	}
	p.rest = text[end:]
	return value.Number(text[:end])
}

func (p *parser) text() (string, bool) {
	if p.peek() != '"' {
		return "", false
	}
	for end := 1; ; end++ {
		next := strings.IndexByte(p.rest[end:], '"')
		if next < 0 {
			return "", false
		}
		end += next
		backslashes := 0
		for p.rest[end-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			quoted := p.rest[:end+1]
			p.rest = p.rest[end+1:]
			return unquote(quoted)
		}
	}
}

func unquote(quoted string) (string, bool) {
	rest := quoted[1 : len(quoted)-1]
	escape := strings.IndexByte(rest, '\\')
	if escape < 0 {
		return rest, true
	}
	var text strings.Builder
	text.Grow(len(rest))
	for ; escape >= 0; escape = strings.IndexByte(rest, '\\') {
		short := strings.IndexByte(`"\/bfnrt`, rest[escape+1])
		if short < 0 {
			return unquoteUnicode(quoted)
		}
		text.WriteString(rest[:escape])
		text.WriteByte("\"\\/\b\f\n\r\t"[short])
		rest = rest[escape+2:]
	}
	text.WriteString(rest)
	return text.String(), true
}

func unquoteUnicode(quoted string) (string, bool) {
	if text, err := jsontext.AppendUnquote(nil, quoted); err == nil {
		return string(text), true
	}
	repaired, err := value.Parse(quoted) // replaces a lone surrogate
	return value.Text(repaired), err == nil
}
