package run

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mcpd/mcpd/domain/excerpt"
	"github.com/mcpd/mcpd/domain/expression"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/domain/workflow"
)

// maxStepCost bounds the values of a set, or the cases of a branch, together. A step cannot be left half begun for a Tick.
const maxStepCost = 4 * expression.MaxCost

// usage is what a step's expressions have taken in this command.
type usage struct {
	cost    int
	outputs map[string]int // the size of each, by its step's id
}

// read counts the outputs of steps, and returns the size of all so far.
func (u *usage) read(steps []*openStep) (size int) {
	if u.outputs == nil {
		u.outputs = map[string]int{}
	}
	for _, s := range steps {
		u.outputs[s.ID()] = s.Output.Bytes()
	}
	for _, bytes := range u.outputs {
		size += bytes
	}
	return size
}

// evaluate notes on the step what the expression read and gave. A nil step stands for the workflow's output.
func (m *machine) evaluate(r *openRun, s *openStep, field string, e *expression.Expression) (value.Value, *Failure) {
	values, used := map[string]value.Value{}, &usage{}
	if s != nil {
		used = &s.used
	}
	for _, path := range e.Reads {
		switch name := path[0]; {
		case values[name] != nil:
		case name == expression.Steps:
			named := m.named(r, s, e)
			if used.read(named) > maxOutputsBytes {
				return nil, overLimit(field, "the outputs that are read come to over %d MiB; name fewer steps, as in steps.id", maxOutputsBytes>>20)
			}
			values[name] = m.outputs(named)
		default:
			values[name] = m.variable(r, s, field, name)
		}
	}
	result, cost, err := e.Eval(values)
	if m.spent += cost; s != nil {
		s.note(field, e, values, result)
	}
	switch used.cost += cost; {
	case errors.Is(err, expression.ErrTooLarge):
		return nil, tooBig("the result of " + excerpt.Of(field, 200))
	case err != nil:
		return nil, badExpression(field, e, err.Error())
	case used.cost > maxStepCost:
		return nil, overLimit(field, "the step's expressions together cost over %d operations; split it into several steps", maxStepCost)
	}
	return result, nil
}

func overLimit(field, format string, limit int) *Failure {
	return &Failure{Code: OverLimit, Message: excerpt.Of(field, 200) + ": " + fmt.Sprintf(format, limit)}
}

func badExpression(field string, e *expression.Expression, cause string) *Failure {
	place := fmt.Sprintf("%s (%s)", field, excerpt.Of(e.Text, 200))
	return &Failure{Code: BadExpression, Message: excerpt.Of(place+": "+cause, 1000), Traced: place + " failed; the run has the cause"}
}

func (m *machine) variable(r *openRun, s *openStep, field, name string) value.Value {
	switch name {
	case expression.Input:
		return m.read(r, r.Input)
	case expression.State:
		return m.read(r, r.State)
	case expression.Item:
		holder := m.around(s, s.def.Map())
		items, _ := m.read(r, holder.Input).(value.Array)
		return items[s.at[len(holder.at)]]
	case expression.Index:
		if field == "while" {
			return value.Int(int64(s.Done))
		}
		return value.Int(int64(s.at[len(s.at)-1]))
	default: // expression.Error
		f := m.around(s, s.def.Handled()).Error
		return value.Object{{Key: "code", Value: value.String(f.Code)}, {Key: "message", Value: value.String(f.Message)}, {Key: "step", Value: value.String(f.Step)}}
	}
}

// named gives the steps whose outputs an expression may look at, and reads none of those.
func (m *machine) named(r *openRun, s *openStep, e *expression.Expression) []*openStep {
	var def *workflow.Step
	var at position
	if s != nil {
		def, at = s.def, s.at
	}
	return m.succeeded(r, at, slices.DeleteFunc(r.workflow.Visible(def), func(target *workflow.Step) bool {
		return !slices.ContainsFunc(e.Reads, func(p expression.Path) bool { return p[0] == expression.Steps && (len(p) == 1 || p[1] == target.ID) })
	}))
}

// succeeded gives those of the targets that have, as seen from a position.
func (m *machine) succeeded(r *openRun, at position, targets []*workflow.Step) []*openStep {
	var keys []string
	for _, target := range targets {
		if anchor := target.Anchor(); anchor == len(target.Repeaters) {
			keys = append(keys, at.key(target))
		} else if loop := m.step(r, at.key(target.Repeaters[anchor])); loop != nil && loop.Latest[target.ID] != "" {
			keys = append(keys, loop.Latest[target.ID])
		}
	}
	return slices.DeleteFunc(m.load(r, keys...), func(s *openStep) bool { return s == nil || s.Status != Succeeded })
}

// outputs gives the steps' outputs by id.
func (m *machine) outputs(steps []*openStep) value.Object {
	outputs := make(value.Object, len(steps))
	for i, s := range steps {
		outputs[i] = value.Member{Key: s.ID(), Value: m.read(s.run, s.Output)}
	}
	return outputs
}

// publish makes a step that has succeeded the one that its id stands for in the loops around it.
func (m *machine) publish(s *openStep) {
	if anchor := s.def.Anchor(); anchor < len(s.def.Repeaters) {
		loop := m.around(s, s.def.Repeaters[anchor])
		m.touch(loop)
		loop.Latest = with(loop.Latest, s.ID(), s.Key)
	}
}

func (m *machine) holds(s *openStep, field string, e *expression.Expression) (bool, *Failure) {
	result, failure := m.evaluate(s.run, s, field, e)
	truth, ok := result.(value.Bool)
	if failure == nil && !ok {
		failure = badExpression(field, e, "it must give true or false, and gave "+describe(result))
	}
	return bool(truth), failure
}

// takeInput sets the input of a task or a child.
func (m *machine) takeInput(s *openStep) *Failure {
	if s.def.Input == nil {
		s.Input = s.run.Input
		return nil
	}
	input, failure := m.evaluate(s.run, s, "input", s.def.Input)
	if failure == nil {
		s.Input, failure = m.keep(s.run, "the step's input", input)
	}
	return failure
}

func (s *openStep) note(field string, e *expression.Expression, values map[string]value.Value, result value.Value) {
	const mostPaths = 8
	readings := slices.DeleteFunc(slices.Clone(s.Readings), func(r Reading) bool { return r.Field == field })
	for _, path := range e.Reads[:min(len(e.Reads), mostPaths)] {
		if text := path.String(); text != e.Text || result == nil {
			readings = append(readings, Reading{field, text, describe(value.At(values[path[0]], path[1:]...))})
		}
	}
	if result != nil {
		readings = append(readings, Reading{field, excerpt.Of(e.Text, 200), describe(result)})
	}
	s.Readings = readings
}

func describe(v value.Value) string {
	switch v := v.(type) {
	case nil:
		return "missing"
	case value.Array:
		return fmt.Sprintf("a list of %d", len(v))
	case value.Object:
		return "an object"
	case value.Number:
		return excerpt.Of(string(v), 100)
	case value.String:
		return string(value.AppendString(nil, excerpt.Of(string(v), 100)))
	}
	return excerpt.Of(string(value.Append(nil, v)), 100)
}
