package workflow

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mcpd/mcpd/domain/excerpt"
	"github.com/mcpd/mcpd/domain/expression"
)

// Visible lists the steps whose output a step may find. A nil step stands for the workflow's output.
func (w *Workflow) Visible(from *Step) []*Step {
	return slices.DeleteFunc(slices.Clone(w.steps), func(target *Step) bool { return hiddenInMap(target, from) || !mayPrecede(target, from) })
}

// Anchor is how many of the step's repeaters tell its outputs apart for a reader. Those after it are loops, of which only the latest turn shows.
func (s *Step) Anchor() int {
	for i, repeater := range slices.Backward(s.Repeaters) {
		if repeater.Kind == Map {
			return i + 1
		}
	}
	return 0
}

// Map returns the innermost map whose body holds the step, or nil.
func (s *Step) Map() *Step {
	if anchor := s.Anchor(); anchor > 0 {
		return s.Repeaters[anchor-1]
	}
	return nil
}

// Handled returns the innermost step whose on_error holds this one, or nil.
func (s *Step) Handled() *Step {
	for ; s != nil; s = s.In.Owner {
		if s.In.Phase == OnErrorPhase {
			return s.In.Owner
		}
	}
	return nil
}

func hiddenInMap(target, from *Step) bool {
	return target.Map() != nil && (from == nil || !slices.Contains(from.Repeaters, target.Map()))
}

func mayPrecede(target, from *Step) bool {
	if from == nil || target.closes < from.opens {
		return true
	}
	for outer := from; outer != nil; outer = outer.In.Owner {
		holds := outer.opens < target.opens && target.closes < outer.closes
		if holds && (outer.Kind == Loop || outer.Kind == Parallel && outer != from && target.opens > from.closes) {
			return true
		}
	}
	return false
}

// checkRead says why an expression in a field of a step could never find a path.
func (w *Workflow) checkRead(from *Step, field string, path expression.Path) error {
	switch variable := path[0]; {
	case variable == expression.Item && (from == nil || from.Map() == nil):
		return errors.New("item exists only in the steps of a map")
	case variable == expression.Index && field != "while" && (from == nil || len(from.Repeaters) == 0):
		return errors.New("index exists only in the steps of a map or a loop")
	case variable == expression.Error && from.Handled() == nil:
		return errors.New("error exists only in on_error steps")
	case variable != expression.Steps || len(path) == 1:
		return nil
	}
	switch target := w.byID[path[1]]; {
	case target == nil:
		return fmt.Errorf("no step has the id %s", excerpt.Quoted(path[1]))
	case hiddenInMap(target, from):
		return fmt.Errorf("the step %q is inside the map %q, whose own output lists its items' outputs", target.ID, target.Map().ID)
	case !mayPrecede(target, from):
		return fmt.Errorf("the step %q cannot have finished by then", target.ID)
	}
	return nil
}
