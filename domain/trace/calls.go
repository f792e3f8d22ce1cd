package trace

import (
	"regexp"
	"strings"

	"github.com/mcpd/mcpd/domain/signal"
)

// maxLayers is how many parent links may lie between two spans that record one
// call. The bound keeps each arrival's work constant and ends the walk round a cycle.
const maxLayers = 8

// isPlumbing reports whether a span can lie between two records of one call, as
// an HTTP request or a retry does. A call made by a tool or an agent is a call of its own.
func isPlumbing(n *Node) bool { return n.Type == signal.Generic || n.Type == signal.WorkflowStep }

// judge decides which of two nested spans that both claim to be a model call is
// one. It only ever sets flags, so pairs can be judged in any order.
// On a parent cycle every call would be the wrapper of another, so none is.
func judge(outer, inner *Node, onCycle bool) {
	outer.Nested, inner.Nested = true, true
	switch {
	case onCycle || !recordOneCall(outer, inner):
	case !inner.Usage.IsZero() || outer.Usage.IsZero():
		outer.Demoted = true
	case !inner.Failed: // only the outer layer saw the usage; a failed attempt stays a call of its own
		inner.Demoted = true
	}
}

func recordOneCall(outer, inner *Node) bool {
	if outer.Type != inner.Type {
		return false
	}
	if outer.ResponseID != "" && outer.ResponseID == inner.ResponseID {
		return true
	}
	if outer.ResponseID != "" && inner.ResponseID != "" {
		return false
	}
	// The middle, not both ends: some SDKs round a span's start to the millisecond.
	middle := inner.StartedAt.Add(inner.Duration() / 2)
	during := !middle.Before(outer.StartedAt) && !middle.After(outer.EndedAt)
	sameModel := spellsOut(outer.Model, inner.Model) || spellsOut(inner.Model, outer.Model)
	sameTokens := outer.Usage.Input == inner.Usage.Input && outer.Usage.Output == inner.Usage.Output
	return during && (sameModel || sameTokens || outer.Usage.IsZero())
}

// spellsOut reports whether long is short with a provider before it or a version after it. gpt-4o-mini is not gpt-4o.
func spellsOut(long, short string) bool {
	_, rest, found := strings.Cut(long, short[strings.LastIndexByte(short, '/')+1:])
	return short == "" || found && version.MatchString(rest)
}

var version = regexp.MustCompile(`^$|^[-@:](v?\d|latest|preview|exp)`)
