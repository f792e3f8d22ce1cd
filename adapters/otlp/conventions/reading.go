package conventions

import (
	"cmp"
	"slices"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// reading is one span being mapped.
type reading struct {
	*Mapper
	span     *signal.Span
	present  []*convention
	slots    [slotCount][]candidate // each with the best first
	consumed []bool                 // by attribute
	facts    facts
}

// facts are what raw requests and responses, and the conventions' own functions, tell about a model call.
type facts struct {
	user, requestModel, responseModel, responseID, provider string

	reports    []counts
	cacheApart bool // this sender leaves the cache out of the input count
}

// candidate is an attribute that could fill a slot.
type candidate struct {
	*rule
	index int
}

// read sorts the span's attributes into slots.
func (m *Mapper) read(span *signal.Span) *reading {
	r := &m.reading
	r.Mapper, r.span, r.present, r.facts = m, span, r.present[:0], facts{}
	r.consumed = append(r.consumed[:0], make([]bool, len(span.Attributes))...)
	for s := range r.slots {
		r.slots[s] = r.slots[s][:0]
	}
	for i := range span.Attributes {
		rule := ruleFor(span.Attributes[i].Key)
		if rule == nil || !rule.isList && slices.ContainsFunc(r.slots[rule.slot], func(c candidate) bool { return c.rule == rule }) {
			continue // a repeated name stays an attribute, which keeps slots short
		}
		r.slots[rule.slot] = append(r.slots[rule.slot], candidate{rule, i})
		if !slices.Contains(r.present, rule.convention) {
			r.present = append(r.present, rule.convention)
		}
	}
	for s := range r.slots {
		if len(r.slots[s]) > 1 {
			slices.SortStableFunc(r.slots[s], func(a, b candidate) int { return cmp.Compare(a.rank, b.rank) })
		}
	}
	return r
}

// find returns the attribute that k names. It serves names that mean something only beside their convention's keys.
func (r *reading) find(k key) (candidate, bool) {
	index := slices.IndexFunc(r.span.Attributes, func(m value.Member) bool { return m.Key == k.name })
	if index < 0 {
		return candidate{}, false
	}
	return candidate{&rule{key: k}, index}, true
}

// offer puts such attributes last in their slots.
func (r *reading) offer(keys ...key) {
	for _, k := range keys {
		if c, ok := r.find(k); ok {
			r.slots[k.slot] = append(r.slots[k.slot], c)
		}
	}
}

// readAsEncoded has an attribute read as JSON on this span, whatever its key's form.
func (r *reading) readAsEncoded(s slot, name string) {
	for i, c := range r.slots[s] {
		if c.name == name {
			changed := *c.rule
			changed.form = encoded
			r.slots[s][i].rule = &changed
		}
	}
}

func (r *reading) has(s slot) bool { return len(r.slots[s]) > 0 }

func (r *reading) raw(c candidate) value.Value { return r.span.Attributes[c.index].Value }

func (r *reading) value(c candidate) value.Value {
	v := r.raw(c)
	switch c.form {
	case structured:
		v = r.structure(v)
	case encoded:
		v = r.decode(v)
	case plain:
	}
	if c.convert != nil {
		return c.convert(v)
	}
	return v
}

func (r *reading) consume(c candidate) {
	if !c.keep {
		r.consumed[c.index] = true
	}
}

// pick returns the slot's best value that read understands, and consumes the attributes that agree with it.
func pick[T comparable](r *reading, s slot, read func(value.Value) (T, bool)) (best T, found bool) {
	for _, c := range r.slots[s] {
		if v, ok := read(r.value(c)); ok && (!found || v == best) {
			best, found = v, true
			r.consume(c)
		}
	}
	return best, found
}

func (r *reading) text(s slot) string {
	text, _ := pick(r, s, asLabel)
	return text
}

// textOr is text for a slot that loses to better, if that is set.
func (r *reading) textOr(better string, s slot) string {
	text, _ := pick(r, s, func(v value.Value) (string, bool) {
		text, ok := asLabel(v)
		return text, ok && (better == "" || text == better)
	})
	return cmp.Or(better, text)
}

func (r *reading) scopeName() string {
	if r.span.Origin == nil {
		return ""
	}
	return value.Text(r.span.Origin.Scope.Get("name"))
}
