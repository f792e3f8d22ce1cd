package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/mcpd/mcpd/domain/excerpt"
	"github.com/mcpd/mcpd/domain/expression"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/value"
)

// The limits of a definition.
const (
	MaxBytes   = 256 << 10
	MaxSteps   = 500
	MaxNesting = 16
	MaxItems   = 10_000 // of a map, and the turns of a loop
	maxVersion = 1_000_000_000
)

type parser struct {
	workflow *Workflow
	uses     []use
	position int
	depth    int
	problem  error
}

// use is an expression in its place. What it reads is checked once every step is known.
type use struct {
	step       *Step
	field      string
	expression *expression.Expression
}

// Parse checks a definition. Its error names the step and the field.
func Parse(document value.Value) (*Workflow, error) {
	if _, ok := document.(value.Object); !ok {
		return nil, fault.New(fault.Invalid, "a definition is a JSON object with a name and steps")
	}
	w := &Workflow{Text: value.Append(nil, document), byID: map[string]*Step{}}
	if len(w.Text) > MaxBytes {
		return nil, fault.New(fault.TooLarge, "the definition is over %d KiB; move a part of it to a child workflow", MaxBytes>>10)
	}
	p := &parser{workflow: w}
	f := p.fields(nil, "", document)
	f.require("name", "steps")
	w.Name = f.name("name")
	f.text("description", "text")
	w.Body = f.block("steps", BodyPhase)
	w.Output = f.expression("output", expression.Anything)
	f.done()
	for _, u := range p.uses {
		for _, path := range u.expression.Reads {
			if err := w.checkRead(u.step, u.field, path); err != nil {
				p.refuse(u.step, u.field, fmt.Sprintf("reads %s, but %v", excerpt.Quoted(path.String()), err))
			}
		}
	}
	if p.problem != nil {
		return nil, p.problem
	}
	return w, nil
}

// block reads a list of steps, and adds it to the step that holds it. It returns nil if the list is left out.
func (f *fields) block(key, phase string) *Block {
	items := f.list(key)
	if _, given := f.members.Get(key).(value.Array); !given {
		return nil
	}
	if len(items) == 0 && phase != OnErrorPhase && phase != OnTimeoutPhase {
		f.complain(key, "must hold a step")
	}
	if f.depth++; f.depth > MaxNesting {
		f.complain(key, "is nested over %d deep", MaxNesting)
	}
	b := &Block{Owner: f.step, Phase: phase}
	for i := 0; i < len(items) && f.problem == nil; i++ {
		b.Steps = append(b.Steps, f.parseStep(b, fmt.Sprintf("%s%s[%d]", f.prefix, key, i), items[i]))
		if i > 0 {
			b.Steps[i-1].Next = b.Steps[i]
		}
	}
	if f.depth--; f.step != nil {
		f.step.Blocks = append(f.step.Blocks, b)
	}
	return b
}

func (p *parser) parseStep(in *Block, place string, v value.Value) *Step {
	p.position++
	s := &Step{In: in, opens: p.position}
	if in.Owner != nil {
		s.Repeaters = in.Owner.Repeaters
	}
	if in.Repeats() {
		s.Repeaters = append(slices.Clone(s.Repeaters), in.Owner)
	}

	f := p.fields(in.Owner, place, v)
	f.require("id")
	switch s.ID, _ = f.text("id", idRule); {
	case !idPattern.MatchString(s.ID):
		f.complain("id", "must be %s", idRule)
	case p.workflow.byID[s.ID] != nil:
		p.refuse(s, "id", "is that of an earlier step too")
	case len(p.workflow.steps) == MaxSteps:
		p.refuse(s, "steps", fmt.Sprintf("number over %d with this one; move some to a child workflow", MaxSteps))
	}
	p.workflow.steps, p.workflow.byID[s.ID] = append(p.workflow.steps, s), s

	f.step, f.prefix = s, ""
	f.readKind(s)
	if handler := f.block("on_error", OnErrorPhase); f.flag("rethrow") {
		if s.Rethrow = true; handler == nil {
			f.complain("rethrow", "needs on_error")
		}
	}
	f.done()
	p.position++
	s.closes = p.position
	return s
}

func (f *fields) readKind(s *Step) {
	kind, _ := f.text("kind", "a kind")
	switch s.Kind = Kind(kind); s.Kind {
	case Task:
		f.require("task")
		s.Task, s.Queue = f.name("task"), cmp.Or(f.name("queue"), DefaultQueue)
		s.Input, s.Retry = f.expression("input", expression.Anything), f.retry()
		s.Timeout, _ = f.duration("timeout", time.Millisecond)
	case Sleep:
		f.sleep(s)
	case Wait:
		f.require("signal")
		s.Signal = f.name("signal")
		s.Timeout, _ = f.duration("timeout", time.Millisecond)
		if f.block("on_timeout", OnTimeoutPhase) != nil && s.Timeout == 0 {
			f.complain("on_timeout", "needs a timeout")
		}
	case Set:
		values := f.entries("values")
		for _, member := range values.members {
			s.Values = append(s.Values, Assignment{member.Key, values.expression(member.Key, expression.Anything)})
			values.require(member.Key)
		}
	case Branch:
		f.cases()
	case Loop:
		f.require("max", "steps")
		s.While, s.Max = f.expression("while", expression.Truth), f.count("max", MaxItems)
		f.block("steps", BodyPhase)
	case Parallel:
		branches := f.entries("branches")
		for _, member := range branches.members {
			branches.require(member.Key)
			if b := branches.block(member.Key, BranchesPhase); b != nil {
				b.Name = member.Key
			}
		}
	case Map:
		f.require("items", "steps")
		s.Items, s.Concurrency = f.expression("items", expression.List), cmp.Or(f.count("concurrency", MaxItems), MaxItems)
		f.block("steps", BodyPhase)
	case Child:
		f.require("definition")
		s.Definition, s.Version, s.Input = f.name("definition"), f.count("version", maxVersion), f.expression("input", expression.Anything)
	default:
		f.complain("kind", "must be task, sleep, wait, set, branch, loop, parallel, map or child")
	}
}

func (f *fields) retry() Retry {
	const usualAttempts, mostAttempts, usualMaxBackoff = 3, 1000, 10 * time.Minute
	given := f.fields(f.step, "retry", f.get("retry"))
	defer given.done()
	r := Retry{Attempts: cmp.Or(given.count("attempts", mostAttempts), usualAttempts), Backoff: time.Second}
	if backoff, ok := given.duration("backoff", 0); ok {
		r.Backoff = backoff
	}
	r.MaxBackoff = max(usualMaxBackoff, r.Backoff)
	if longest, ok := given.duration("max_backoff", r.Backoff); ok {
		r.MaxBackoff = longest
	}
	return r
}

func (f *fields) sleep(s *Step) {
	var forDuration bool
	s.Duration, forDuration = f.duration("duration", 0)
	until, untilTime := f.text("until", "a time or a CEL expression")
	if forDuration == untilTime {
		f.complain("duration", "or until must be given, and not both")
	}
	if _, err := time.Parse(time.RFC3339, until); err == nil {
		until = strconv.Quote(until)
	}
	if untilTime {
		s.Until = f.compile("until", until, expression.Time)
	}
}

func (f *fields) cases() {
	cases := f.list("cases")
	if len(cases) == 0 {
		f.complain("cases", "must hold a case")
	}
	for i := 0; i < len(cases) && f.problem == nil; i++ {
		phase := fmt.Sprintf("cases[%d]", i)
		each := f.fields(f.step, phase, cases[i])
		each.require("when", "steps")
		when := each.expression("when", expression.Truth)
		if b := each.block("steps", phase); b != nil {
			b.When = when
		}
		each.done()
	}
	f.block("else", ElsePhase)
}
