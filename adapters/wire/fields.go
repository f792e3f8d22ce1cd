package wire

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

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
			f.complain("unknown field %s", shortQuote(f.prefix+member.Key))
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

func shortQuote(name string) string {
	return strconv.Quote(strings.ToValidUTF8(name[:min(len(name), 64)], ""))
}
