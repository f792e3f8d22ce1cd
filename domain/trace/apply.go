package trace

import (
	"maps"
	"slices"

	"github.com/mcpd/mcpd/domain/signal"
)

// Stored reads the nodes that a trace already has.
type Stored interface {
	// Node returns nil for an unknown span.
	Node(spanID string) (*Node, error)
	Children(spanID string) ([]*Node, error)
	All() ([]*Node, error)
}

// Change is a node to write.
type Change struct {
	Was     *Node // nil for a new span
	Now     Node
	Arrived bool // else a stored span that the arrivals showed in a new light
}

// Apply adds spans of one trace to its projection, and returns the new one with
// the nodes to write. A span replaces any earlier one with its id. For a new
// trace, before is nil and stored is never called.
func Apply(before *Trace, stored Stored, spans []*signal.Span) (*Trace, []*Change, error) {
	f := &fold{stored: stored, complete: before == nil, byID: make(map[string]*Change, len(spans))}
	for _, span := range spans {
		f.arrive(span)
	}
	f.rebuild = f.rebuild || before != nil && f.touchesCycle()
	after := &Trace{ID: spans[0].TraceID, Models: map[string]int64{}}
	if f.rebuild {
		f.loadAll()
	} else if before != nil {
		maps.Copy(after.Models, before.Models)
		models := after.Models
		*after = *before
		after.Models = models
	}
	for _, change := range f.touched {
		if change.Arrived || f.rebuild {
			f.judgeAround(&change.Now)
		}
	}

	var changes []*Change
	for _, change := range f.touched {
		if change.Was != nil && !f.rebuild {
			after.count(change.Was, -1)
		}
		after.count(&change.Now, 1)
		after.describe(&change.Now)
		if change.Arrived || change.Now.Nested != change.Was.Nested || change.Now.Demoted != change.Was.Demoted {
			changes = append(changes, change)
		}
	}
	return after, changes, f.err
}

// fold holds the nodes that one Apply has looked at.
type fold struct {
	stored   Stored
	complete bool // every node of the trace is in byID
	rebuild  bool // an arrival contradicts what was concluded before, so the trace is worked out afresh
	byID     map[string]*Change
	touched  []*Change
	err      error // the first failure of stored, after which nothing more is read
}

func (f *fold) arrive(span *signal.Span) {
	change := f.find(span.SpanID)
	if change == nil {
		change = &Change{}
		f.byID[span.SpanID], f.touched = change, append(f.touched, change)
	}
	earlier := change.Now
	change.Now, change.Arrived = NodeOf(span), true
	switch {
	case change.Was == nil:
	case change.Now.repeats(&earlier):
		change.Now.Nested, change.Now.Demoted = earlier.Nested, earlier.Demoted
	case !change.Now.extends(&earlier):
		f.rebuild = true
	}
}

func (f *fold) find(spanID string) *Change {
	change, looked := f.byID[spanID]
	if looked || f.complete || spanID == "" || f.err != nil {
		return change
	}
	var node *Node
	if node, f.err = f.stored.Node(spanID); node == nil {
		f.byID[spanID] = nil
		return nil
	}
	return f.adopt(node)
}

func (f *fold) adopt(node *Node) *Change {
	change := f.byID[node.SpanID]
	if change == nil {
		change = &Change{Was: node, Now: *node}
		f.byID[node.SpanID], f.touched = change, append(f.touched, change)
	}
	return change
}

func (f *fold) adoptAll(read func() ([]*Node, error)) (changes []*Change) {
	if f.complete || f.err != nil {
		return nil
	}
	var nodes []*Node
	nodes, f.err = read()
	for _, node := range nodes {
		changes = append(changes, f.adopt(node))
	}
	return changes
}

func (f *fold) loadAll() {
	f.adoptAll(f.stored.All)
	f.complete = true
	for _, change := range f.touched {
		change.Now.Nested, change.Now.Demoted = false, false
	}
}

// judgeAround judges each pair of nested calls that n's arrival completes.
func (f *fold) judgeAround(n *Node) {
	if !n.Type.IsModelCall() && !isPlumbing(n) {
		return
	}
	outer, layers := f.callAbove(n)
	if n.Type.IsModelCall() {
		if outer != nil {
			judge(outer, n, f.onCycle(n))
		}
		outer, layers = n, 0
	}
	if outer != nil {
		f.judgeBelow(outer, n.SpanID, layers+1)
	}
}

func (f *fold) callAbove(n *Node) (call *Node, layers int) {
	for at := n; layers < maxLayers; {
		parent := f.find(at.ParentSpanID)
		if parent == nil || parent.Now.SpanID == n.SpanID {
			break
		}
		if at, layers = &parent.Now, layers+1; at.Type.IsModelCall() {
			return at, layers
		}
		if !isPlumbing(at) {
			break
		}
	}
	return nil, 0
}

// onCycle reports whether a call lies, by way of a few other calls, beneath itself.
func (f *fold) onCycle(call *Node) bool {
	for at, hops := call, 0; at != nil && hops < maxLayers; hops++ {
		if at, _ = f.callAbove(at); at == call {
			return true
		}
	}
	return false
}

// touchesCycle reports whether an arrival may have closed a cycle of calls, whose pairs were judged too soon.
func (f *fold) touchesCycle() bool {
	return slices.ContainsFunc(f.touched, func(change *Change) bool {
		if n := &change.Now; change.Arrived && (n.Type.IsModelCall() || isPlumbing(n)) {
			outer, _ := f.callAbove(n)
			return f.onCycle(outer)
		}
		return false
	})
}

// judgeBelow visits stored spans only: those that arrive now look upward for themselves.
func (f *fold) judgeBelow(outer *Node, parentID string, layers int) {
	if layers > maxLayers {
		return
	}
	for _, child := range f.adoptAll(func() ([]*Node, error) { return f.stored.Children(parentID) }) {
		switch n := &child.Now; {
		case child.Arrived || n == outer:
		case n.Type.IsModelCall():
			judge(outer, n, f.onCycle(n))
		case isPlumbing(n):
			f.judgeBelow(outer, n.SpanID, layers+1)
		}
	}
}
