package runstore

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

type object = map[string]any

// drawn is a step of a random workflow: its definition, and what that means to the model.
type drawn struct {
	definition object
	means      func(scene) result
}

// place is what a step may use where it is drawn.
type place struct {
	depth      int
	visible    []string // the steps that are sure to have succeeded
	item, turn bool     // it is in a map; in a map or a loop
	concurrent bool     // others run beside it, so a write to the state would be a race
	failure    bool     // it handles a failure whose code is certain
}

// author draws workflows whose ends follow from their text, however the steps are timed.
type author struct {
	fx.Dice
	// healing leaves out handlers and lasting failures, so that retrying a run always gets it to its end.
	healing     bool
	ids         int
	definitions []object
	refusals    map[string]int // by task, how many failures its workers report before they succeed
	signals     []string       // those that are ever sent
}

const forever = math.MaxInt

// workflow returns a name, and the model of a run of it.
func (a *author) workflow(depth int) (string, func(path string, input int, outputs object) result) {
	name := a.name("w")
	steps, body, visible := a.block(place{depth: depth})
	output, gives := a.expression(place{visible: visible})
	definition := object{"name": name, "steps": steps}
	hasOutput := a.OneIn(2)
	if hasOutput {
		definition["output"] = output
	}
	a.definitions = append(a.definitions, definition)
	return name, func(path string, input int, outputs object) result {
		s := scene{run: path, input: input, state: object{}, steps: object{}, outputs: outputs}
		r := body(s)
		if r.failures == nil && hasOutput {
			r.output = gives(s)
		}
		return r
	}
}

func (a *author) name(prefix string) string {
	a.ids++
	return fmt.Sprint(prefix, a.ids)
}

// block also returns the steps that are sure to have succeeded if it has.
func (a *author) block(p place) (definitions []object, means func(scene) result, visible []string) {
	var steps []drawn
	for range 1 + a.IntN(3) {
		step, inner := a.step(p)
		steps, definitions = append(steps, step), append(definitions, step.definition)
		p.visible = slices.Concat(p.visible, inner, []string{step.definition["id"].(string)})
	}
	return definitions, func(s scene) (r result) {
		for i := 0; i < len(steps) && r.failures == nil; i++ {
			r = steps[i].means(s)
		}
		return r
	}, p.visible
}

// step draws a kind, and perhaps a handler around it.
func (a *author) step(p place) (_ drawn, visible []string) {
	id, inside := a.name("s"), p
	inside.depth++
	kinds := []func(string, place) (drawn, []string){a.task, a.task, a.task, a.sleep, a.wait, a.set, a.branch, a.loop, a.parallel, a.fanOut, a.child}
	if p.depth >= 3 {
		kinds = kinds[:6]
	}
	step, visible := fx.Pick(a.Dice, kinds...)(id, inside)
	step.definition["id"] = id
	means := step.means
	if !a.healing && p.depth < 3 && a.OneIn(4) {
		inside.failure = step.definition["kind"] == "task"
		means, visible = a.handle(step, inside), nil
	}
	return drawn{step.definition, func(s scene) result {
		r := means(s)
		if r.failures == nil {
			s.steps[id], s.outputs[s.run+"/"+s.key(id)] = r.output, r.output
		}
		return r
	}}, visible
}

func (a *author) handle(step drawn, p place) func(scene) result {
	steps, handler, _ := a.block(p)
	rethrow := a.OneIn(3)
	step.definition["on_error"], step.definition["rethrow"] = steps, rethrow
	return func(s scene) result {
		tried := step.means(s)
		if tried.failures == nil {
			return tried
		}
		s.failure = tried.failures[0].code
		if handled := handler(s); handled.failures != nil || !rethrow {
			return handled
		}
		return tried
	}
}

// expression draws a list of things that can be read in a place.
func (a *author) expression(p place) (string, func(scene) any) {
	readers := map[string]func(scene) any{"input": func(s scene) any { return s.input }, "state": func(s scene) any { return maps.Clone(s.state) }}
	names := []string{"input", "state"}
	offer := func(can bool, name string, read func(scene) any) {
		if can {
			readers[name], names = read, append(names, name)
		}
	}
	offer(p.item, "item", func(s scene) any { return s.item })
	offer(p.turn, "index", func(s scene) any { return s.at[len(s.at)-1] })
	offer(p.failure, "error.code", func(s scene) any { return s.failure })
	for _, id := range p.visible {
		offer(true, "steps."+id, func(s scene) any { return s.steps[id] })
	}
	names = slices.DeleteFunc(names, func(string) bool { return a.OneIn(3) })
	return "[" + strings.Join(names, ", ") + "]", func(s scene) any {
		values := []any{}
		for _, name := range names {
			values = append(values, readers[name](s))
		}
		return values
	}
}

func (a *author) task(id string, p place) (drawn, []string) {
	input, reads := a.expression(p)
	attempts, code := 1+a.IntN(3), ""
	definition := object{"kind": "task", "task": id, "input": input, "retry": object{"attempts": attempts, "backoff": fx.Pick(a.Dice, "0s", "1s", "5m")}}
	switch a.refusals[id] = a.IntN(attempts); {
	case a.healing && a.OneIn(4):
		a.refusals[id] += attempts
	case !a.healing && a.OneIn(12):
		a.refusals[id], code = forever, "task_failed"
	case !a.healing && a.OneIn(20):
		definition["task"], definition["timeout"], code = hangingTask, "10s", "timeout"
	}
	return drawn{definition, func(s scene) result {
		if code != "" {
			return s.fails(id, code)
		}
		return result{output: workOn(id, reads(s))}
	}}, nil
}

func (a *author) sleep(string, place) (drawn, []string) {
	return drawn{object{"kind": "sleep", "duration": nap.String()}, func(scene) result { return result{} }}, nil
}

func (a *author) wait(id string, p place) (drawn, []string) {
	definition := object{"kind": "wait", "signal": id}
	if a.healing || a.OneIn(2) {
		a.signals = append(a.signals, id)
		return drawn{definition, func(scene) result { return result{output: "sent " + id} }}, nil
	}
	if definition["timeout"] = "72h"; a.OneIn(4) {
		return drawn{definition, func(s scene) result { return s.fails(id, "timeout") }}, nil
	}
	steps, means, _ := a.block(p)
	definition["on_timeout"] = steps
	return drawn{definition, means}, nil
}

func (a *author) set(id string, p place) (drawn, []string) {
	switch {
	case !a.healing && a.OneIn(10):
		return drawn{object{"kind": "set", "values": object{"n": "1 / (input - input)"}}, func(s scene) result { return s.fails(id, "expression") }}, nil
	case p.concurrent:
		return a.task(id, p)
	}
	padding := strings.Repeat("x", fx.Pick(a.Dice, 0, 600))
	return drawn{object{"kind": "set", "values": object{"n": "has(state.n) ? state.n + 1 : 1", "pad": "'" + padding + "'"}}, func(s scene) result {
		n, _ := s.state["n"].(int)
		s.state["n"], s.state["pad"] = n+1, padding
		return result{output: maps.Clone(s.state)}
	}}, nil
}

func (a *author) branch(_ string, p place) (drawn, []string) {
	var cases []object
	var blocks []func(scene) result
	for i := range 1 + a.IntN(2) {
		steps, means, _ := a.block(p)
		cases, blocks = append(cases, object{"when": fmt.Sprint("input % 3 <= ", i), "steps": steps}), append(blocks, means)
	}
	definition, otherwise := object{"kind": "branch", "cases": cases}, func(scene) result { return result{} }
	if a.OneIn(2) {
		definition["else"], otherwise, _ = a.block(p)
	}
	return drawn{definition, func(s scene) result {
		if s.input%3 < len(blocks) {
			return blocks[s.input%3](s)
		}
		return otherwise(s)
	}}, nil
}

func (a *author) loop(_ string, p place) (drawn, []string) {
	p.turn = true
	steps, body, visible := a.block(p)
	most, wanted := 1+a.IntN(2), a.IntN(4)
	if wanted == 0 {
		visible = nil
	}
	return drawn{object{"kind": "loop", "max": most, "while": fmt.Sprint("index < ", wanted), "steps": steps}, func(s scene) (r result) {
		for turn := 0; turn < min(most, wanted) && r.failures == nil; turn++ {
			r = body(s.within(turn))
		}
		return r
	}}, visible[min(len(visible), len(p.visible)):]
}

func (a *author) parallel(_ string, p place) (_ drawn, visible []string) {
	p.concurrent = true
	definitions, branches := object{}, map[string]func(scene) result{}
	for _, name := range []string{"a", "b", "c"}[a.IntN(2):] {
		var inner []string
		definitions[name], branches[name], inner = a.block(p)
		visible = append(visible, inner[len(p.visible):]...)
	}
	return drawn{object{"kind": "parallel", "branches": definitions}, func(s scene) result {
		outputs, failures := object{}, []failure(nil)
		for name, branch := range branches {
			r := branch(s)
			outputs[name], failures = r.output, append(failures, r.failures...)
		}
		return result{outputs, failures}
	}}, visible
}

func (a *author) fanOut(_ string, p place) (drawn, []string) {
	p.item, p.turn, p.concurrent = true, true, true
	steps, body, _ := a.block(p)
	items := a.IntN(4)
	return drawn{object{"kind": "map", "items": Numbers(items) + ".map(n, n + input)", "concurrency": 1 + a.IntN(3), "steps": steps}, func(s scene) result {
		outputs, failures := []any{}, []failure(nil)
		for i := range items {
			own := s.within(i)
			own.item, own.steps = i+s.input, maps.Clone(s.steps)
			r := body(own)
			outputs, failures = append(outputs, r.output), append(failures, r.failures...)
		}
		return result{outputs, failures}
	}}, nil
}

func (a *author) child(id string, p place) (drawn, []string) {
	name, model := a.workflow(p.depth)
	return drawn{object{"kind": "child", "definition": name, "input": "input + 1"}, func(s scene) result {
		r := model(s.run+"/"+s.key(id), s.input+1, s.outputs)
		if r.failures != nil {
			return s.fails(id, "child_failed")
		}
		return r
	}}, nil
}
