package workflow

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/excerpt"
	"github.com/mcpd/mcpd/domain/expression"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/value"
)

const (
	day = 24 * time.Hour
	// MaxDuration is the longest that a step may sleep or wait.
	MaxDuration = 3660 * day

	// NameRule words what IsName checks.
	NameRule = "1 to 128 letters, digits and _ . : -, beginning with a letter, a digit or _"
	idRule   = "1 to 64 letters, digits, _ and -"
)

var (
	namePattern = regexp.MustCompile(`^\w[\w.:-]{0,127}$`)
	idPattern   = regexp.MustCompile(`^[\w-]{1,64}$`)
)

// IsName reports whether text may name a workflow, a task, a queue or a signal.
func IsName(text string) bool { return namePattern.MatchString(text) }

// fields reads one object of a definition. A null is the same as a member that is left out.
type fields struct {
	*parser
	step    *Step  // nil outside any
	prefix  string // the path to the object from its step
	members value.Object
	known   []string
}

func (p *parser) fields(step *Step, path string, v value.Value) *fields {
	f := &fields{parser: p, step: step}
	members, ok := v.(value.Object)
	if !ok && v != nil {
		f.complain(path, "must be an object")
	}
	if f.members = members; path != "" {
		f.prefix = path + "."
	}
	seen := map[string]bool{}
	for _, member := range members {
		if seen[member.Key] {
			f.complain(excerpt.Quoted(member.Key), "is given twice")
		}
		seen[member.Key] = true
	}
	return f
}

func (f *fields) complain(key, format string, args ...any) {
	f.refuse(f.step, f.prefix+key, fmt.Sprintf(format, args...))
}

// refuse keeps the first problem.
func (p *parser) refuse(step *Step, field, problem string) {
	if p.problem != nil {
		return
	}
	place := "the definition"
	if step != nil {
		place = fmt.Sprintf("step %q", step.ID)
	}
	p.problem = fault.New(fault.Invalid, "%s: %s %s", place, field, problem)
}

func (f *fields) get(key string) value.Value {
	f.known = append(f.known, key)
	if v := f.members.Get(key); v != (value.Null{}) {
		return v
	}
	return nil
}

func (f *fields) require(keys ...string) {
	for _, key := range keys {
		if v := f.members.Get(key); v == nil || v == (value.Null{}) {
			f.complain(key, "is missing")
		}
	}
}

func (f *fields) done() {
	for _, member := range f.members {
		if !slices.Contains(f.known, member.Key) && member.Value != (value.Null{}) {
			f.complain(excerpt.Quoted(member.Key), "is not a field here; those are %s", strings.Join(f.known, ", "))
		}
	}
}

func (f *fields) text(key, what string) (text string, given bool) {
	v := f.get(key)
	s, ok := v.(value.String)
	if !ok && v != nil {
		f.complain(key, "must be %s, in a string", what)
	}
	return string(s), ok
}

func (f *fields) name(key string) string {
	text, given := f.text(key, "a name")
	if given && !IsName(text) {
		f.complain(key, "must be %s", NameRule)
	}
	return text
}

func (f *fields) flag(key string) bool {
	v := f.get(key)
	if _, ok := v.(value.Bool); !ok && v != nil {
		f.complain(key, "must be true or false")
	}
	return v == value.Bool(true)
}

// count returns 0 for a member that is left out.
func (f *fields) count(key string, most int64) int {
	v := f.get(key)
	n, ok := value.AsInt(v)
	if v != nil && (!ok || n < 1 || n > most) {
		f.complain(key, "must be a whole number from 1 to %d", most)
	}
	return int(n)
}

func (f *fields) duration(key string, least time.Duration) (d time.Duration, given bool) {
	const what = "a duration such as 500ms, 30s, 72h or 3d"
	text, given := f.text(key, what)
	d, err := time.ParseDuration(text)
	if count, inDays := strings.CutSuffix(text, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(count, 10, 16)
		d = time.Duration(days) * day
	}
	if given && (err != nil || d < least || d > MaxDuration) {
		f.complain(key, "must be %s, from %v to %dd", what, least, MaxDuration/day)
	}
	return d, given
}

func (f *fields) expression(key string, want expression.Want) *expression.Expression {
	text, given := f.text(key, "a CEL expression")
	if !given {
		return nil
	}
	return f.compile(key, text, want)
}

func (f *fields) compile(key, text string, want expression.Want) *expression.Expression {
	if f.problem != nil {
		return nil
	}
	compiled, err := expression.Compile(text, want)
	if err != nil {
		f.complain(key, "is not a valid expression: %v", err)
		return nil
	}
	f.uses = append(f.uses, use{f.step, f.prefix + key, compiled})
	return compiled
}

func (f *fields) list(key string) value.Array {
	v := f.get(key)
	items, ok := v.(value.Array)
	if !ok && v != nil {
		f.complain(key, "must be a list")
	}
	return items
}

// entries reads an object whose keys the author chooses.
func (f *fields) entries(key string) *fields {
	entries := f.fields(f.step, f.prefix+key, f.get(key))
	if len(entries.members) == 0 || len(entries.members) > MaxSteps {
		f.complain(key, "must have from 1 to %d members", MaxSteps)
		entries.members = nil
	}
	return entries
}
