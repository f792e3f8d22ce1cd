package wire

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/excerpt"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/value"
)

// fields reads an object's members by name and remembers the first problem, which never quotes a value.
// A null is the same as a member that is left out.
type fields struct {
	prefix  string
	members value.Object
	asked   map[string]bool
	problem *string
}

func newFields(v value.Value, name string, problem *string) *fields {
	f := &fields{asked: map[string]bool{}, problem: problem}
	if name != "" {
		f.prefix = name + "."
	}
	members, ok := v.(value.Object)
	if f.members = members; !ok && v != nil {
		f.complain("%s must be an object", strings.TrimSuffix(f.prefix, "."))
	}
	return f
}

// readObject reads a request that is one object, all of whose members must be asked for.
func readObject[T any](body value.Value, read func(*fields) T) (thing T, _ error) {
	members, ok := body.(value.Object)
	if !ok {
		return thing, fault.New(fault.Invalid, "it must be one JSON object")
	}
	if err := readMembers(members, func(f *fields) { thing = read(f) }); err != nil {
		return *new(T), err
	}
	return thing, nil
}

// readMembers refuses any that read does not ask for.
func readMembers(members value.Object, read func(*fields)) error {
	var problem string
	f := newFields(members, "", &problem)
	read(f)
	if f.done(); problem != "" {
		return fault.New(fault.Invalid, "%s", problem)
	}
	return nil
}

func (f *fields) complain(format string, args ...any) {
	if *f.problem == "" {
		*f.problem = strings.TrimSpace(fmt.Sprintf(format, args...))
	}
}

func (f *fields) mustBe(key, what string) { f.complain("%s%s must be %s", f.prefix, key, what) }

func (f *fields) any(key string) value.Value {
	f.asked[key] = true
	if v := f.members.Get(key); v != (value.Null{}) {
		return v
	}
	return nil
}

// done complains of a member that nothing asked for, which would otherwise be lost in silence.
func (f *fields) done() {
	for _, member := range f.members {
		if !f.asked[member.Key] && member.Value != (value.Null{}) {
			f.complain("unknown field %s", excerpt.Quoted(f.prefix+member.Key))
			return
		}
	}
}

func (f *fields) scalar(key string) value.Value {
	switch v := f.any(key).(type) {
	case value.Object, value.Array:
		f.mustBe(key, "a string or a number")
		return nil
	default:
		return v
	}
}

func (f *fields) text(key string) string { return value.Text(f.scalar(key)) }

func (f *fields) object(key string) value.Object {
	return newFields(f.any(key), f.prefix+key, f.problem).members
}

func (f *fields) nested(key string) *fields { return newFields(f.any(key), f.prefix+key, f.problem) }

func (f *fields) array(key string) value.Array {
	v := f.any(key)
	items, ok := v.(value.Array)
	if !ok && v != nil {
		f.mustBe(key, "a list")
	}
	return items
}

// number returns nil for a member that is left out, and for NaN and the infinities, which stand for "unknown".
func (f *fields) number(key string) *float64 { return f.numberOf(key, f.any(key)) }

func (f *fields) numberOf(key string, v value.Value) *float64 {
	n, ok := value.AsFloat(v)
	if !ok && v != nil {
		f.mustBe(key, "a number")
	}
	if !ok || math.IsNaN(n) || math.IsInf(n, 0) {
		return nil
	}
	return &n
}

func (f *fields) count(key string) int64 { return f.countOf(key, f.any(key)) }

func (f *fields) countOf(key string, v value.Value) int64 {
	n, ok := value.AsInt(v)
	if !ok && f.numberOf(key, v) != nil || n < 0 {
		f.mustBe(key, "a whole number, 0 or more")
	}
	return n
}

func (f *fields) millis(key string) time.Duration {
	const century = 100 * 365 * 24 * 3600 * 1000
	n := f.number(key)
	if n == nil {
		return 0
	}
	if *n < 0 || *n > century {
		f.mustBe(key, "a number of milliseconds, 0 or more")
	}
	return time.Duration(math.Round(*n * float64(time.Millisecond)))
}

func (f *fields) time(key string) time.Time {
	text := f.text(key)
	if text == "" {
		return time.Time{}
	}
	// RFC 3339 allows a space for the T, and Python's str() writes one.
	t, err := time.Parse(time.RFC3339Nano, strings.ToUpper(strings.Replace(text, " ", "T", 1)))
	if err != nil {
		f.mustBe(key, "an RFC 3339 time with its zone, such as 2026-01-31T09:30:00Z")
	}
	return t.UTC()
}

func (f *fields) needs(keys ...string) {
	for _, key := range keys {
		if v := f.any(key); v == nil || v == value.String("") {
			f.complain("%s%s is required", f.prefix, key)
		}
	}
}

// finite is number for a field in which NaN and the infinities mean nothing.
func (f *fields) finite(key string) *float64 {
	n := f.number(key)
	if n == nil && f.any(key) != nil {
		f.mustBe(key, "a finite number")
	}
	return n
}

func (f *fields) finiteOr(key string, otherwise float64) float64 {
	return *cmp.Or(f.finite(key), &otherwise)
}

func (f *fields) raw(key string) json.RawMessage {
	if v := f.any(key); v != nil {
		return FromValue(v)
	}
	return nil
}

func (f *fields) hexID(text string, canonical func(string) (string, error)) string {
	id, err := canonical(text)
	if err != nil {
		f.complain("%s%v", f.prefix, err)
	}
	return id
}

// each reads a list of objects.
func each[T any](f *fields, key string, read func(*fields) T) (things []T) {
	for i, item := range f.array(key) {
		inner := newFields(item, fmt.Sprintf("%s%s[%d]", f.prefix, key, i), f.problem)
		things = append(things, read(inner))
		inner.done()
	}
	return things
}

func (f *fields) wholeWithin(key string, least, most, usual int64) int64 {
	v := f.any(key)
	if v == nil {
		return usual
	}
	n, ok := value.AsInt(v)
	if !ok || n < least || n > most {
		f.mustBe(key, fmt.Sprintf("a whole number from %d to %d", least, most))
	}
	return n
}

func (f *fields) truth(key string, usual bool) bool {
	v := f.any(key)
	given, ok := v.(value.Bool)
	if !ok && v != nil {
		f.mustBe(key, "true or false")
	}
	return bool(given) || !ok && usual
}
