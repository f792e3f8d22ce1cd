package conventions

import (
	"slices"
	"strings"

	"github.com/mcpd/mcpd/domain/value"
)

// document is JSON that was parsed before. A tool's result, for one, comes back in every later prompt.
type document struct {
	value value.Value // nil if the text is not JSON
	cost  value.Budget
}

// structure parses a string that holds a JSON object or list. Anything else is returned as it is.
func (m *Mapper) structure(v value.Value) value.Value {
	if text, ok := v.(value.String); ok && opensStructure(string(text)) {
		if parsed := m.parse(string(text)); parsed != nil {
			return parsed
		}
	}
	return v
}

// decode is structure for a sender that also writes text and numbers as JSON.
func (m *Mapper) decode(v value.Value) value.Value {
	text, ok := v.(value.String)
	if !ok || opensStructure(string(text)) {
		return m.structure(v)
	}
	free := value.Budget(1) // one value takes the place of one
	if parsed := m.parser.document(string(text), &free); parsed != nil {
		return parsed
	}
	return v
}

func opensStructure(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n")
	return text != "" && (text[0] == '{' || text[0] == '[')
}

func (m *Mapper) parse(text string) value.Value {
	if m.budget <= 0 {
		return nil
	}
	if known, ok := m.documents[text]; ok {
		if !m.spend(known.cost) {
			return nil
		}
		return known.value
	}
	before := m.budget
	parsed := m.parser.document(text, &m.budget)
	m.documents[text] = document{parsed, before - m.budget}
	return parsed
}

// spend pays for a tree that is used again: it is shared here, but later stages copy it.
func (m *Mapper) spend(cost value.Budget) bool {
	m.budget -= cost
	return m.budget >= 0
}

func isEmpty(v value.Value) bool {
	switch v := v.(type) {
	case nil, value.Null:
		return true
	case value.String:
		return v == ""
	case value.Array:
		return len(v) == 0
	case value.Object:
		return len(v) == 0
	}
	return false
}

// first returns the first of the named members that is not empty.
func first(object value.Object, names ...string) value.Value {
	for _, name := range names {
		if v := object.Get(name); !isEmpty(v) {
			return v
		}
	}
	return nil
}

func hasAny(object value.Object, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return object.Get(name) != nil })
}

// asLabel reads an id or a name, but not what a language prints for a value that was never given.
func asLabel(v value.Value) (string, bool) {
	switch text := value.Text(v); text {
	case "", "null", "None", "undefined", "NOT_GIVEN":
		return "", false
	default:
		return text, !strings.Contains(text, " object at 0x")
	}
}

func firstLabel(object value.Object, names ...string) string {
	for _, name := range names {
		if text, ok := asLabel(object.Get(name)); ok {
			return text
		}
	}
	return ""
}

// remainder is the members of an object that have not been mapped yet.
type remainder value.Object

func remainderOf(object value.Object) remainder { return remainder(slices.Clone(object)) }

// take removes and returns the first of the named members that is not null.
func (r *remainder) take(names ...string) value.Value {
	for _, name := range names {
		for i, member := range *r {
			if member.Key == name && member.Value != (value.Null{}) {
				*r = slices.Delete(*r, i, i+1)
				return member.Value
			}
		}
	}
	return nil
}

// takeText is take for a string or a number. A member of another type stays.
func (r *remainder) takeText(names ...string) string {
	for _, name := range names {
		if text := value.Text(value.Object(*r).Get(name)); text != "" {
			r.take(name)
			return text
		}
	}
	return ""
}

// open replaces the first of the named members that is an object by that object's members.
func (r *remainder) open(names ...string) bool {
	for _, name := range names {
		if inner, ok := value.Object(*r).Get(name).(value.Object); ok {
			r.take(name)
			*r = append(*r, inner...)
			return true
		}
	}
	return false
}

// onto appends the members that say something to a new message or part, so that mapping loses nothing.
func (r remainder) onto(object value.Object) value.Object {
	own := object
	for _, member := range r {
		if isEmpty(member.Value) {
			continue
		}
		if own.Get(member.Key) != nil {
			member.Key = "original_" + member.Key
		}
		object = append(object, member)
	}
	return object
}
