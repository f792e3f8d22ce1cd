package trace_test

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// ledger keeps a trace as a store does, and counts the calls of trace.Stored and the nodes that they return.
type ledger struct {
	trace *trace.Trace
	nodes map[string]trace.Node
	reads int
	fails error
}

func (l *ledger) Node(spanID string) (*trace.Node, error) {
	nodes, err := l.where(func(n trace.Node) bool { return n.SpanID == spanID })
	if len(nodes) == 0 {
		return nil, err
	}
	return nodes[0], nil
}

func (l *ledger) Children(spanID string) ([]*trace.Node, error) {
	return l.where(func(n trace.Node) bool { return n.ParentSpanID == spanID })
}

func (l *ledger) All() ([]*trace.Node, error) { return l.where(func(trace.Node) bool { return true }) }

func (l *ledger) where(wanted func(trace.Node) bool) (nodes []*trace.Node, err error) {
	if l.fails != nil {
		return nil, l.fails
	}
	for _, n := range l.nodes {
		if wanted(n) {
			nodes = append(nodes, &n)
		}
	}
	l.reads += 1 + len(nodes)
	return nodes, nil
}

func (l *ledger) apply(t *testing.T, spans ...*signal.Span) *ledger {
	t.Helper()
	after, changes, err := trace.Apply(l.trace, l, spans)
	fx.NoError(t, err)
	for _, change := range changes {
		if stored, ok := l.nodes[change.Now.SpanID]; ok != (change.Was != nil) || ok && !reflect.DeepEqual(stored, *change.Was) {
			t.Fatalf("Was is %+v, but the store holds %+v", change.Was, stored)
		}
		l.nodes[change.Now.SpanID] = change.Now
	}
	l.trace = after
	return l
}

func newLedger() *ledger { return &ledger{nodes: map[string]trace.Node{}} }

func TestAnyOrderAndSplitEqualsOneApplyOfTheFinalSpans(t *testing.T) {
	fx.Seeds(t, 3000, func(t *testing.T, d fx.Dice) {
		spans, pieces, final := fx.Pick(d, 2, 4, 12), newLedger(), map[int]*signal.Span{}
		for range 1 + d.IntN(10) {
			var batch []*signal.Span
			for range 1 + d.IntN(3) {
				if n := 1 + d.IntN(spans); final[n] == nil {
					final[n] = d.Span(1, n, spans)
					batch = append(batch, final[n])
				} else {
					final[n] = d.Resend(final[n], spans)
					batch = append(batch, final[n])
				}
			}
			pieces.apply(t, batch...)
		}
		whole := newLedger().apply(t, slices.Collect(maps.Values(final))...)
		if !reflect.DeepEqual(pieces.trace, whole.trace) || !reflect.DeepEqual(pieces.nodes, whole.nodes) {
			fx.Equal(t, "trace", pieces.trace, whole.trace)
			fx.Equal(t, "nodes", pieces.nodes, whole.nodes)
		}
	})
}

func TestLayersAreCountedAlikeInAnyOrder(t *testing.T) {
	fx.Seeds(t, 200, func(t *testing.T, d fx.Dice) {
		links, l := fx.Pick(d, 8, 9), newLedger()
		for _, depth := range d.Perm(links + 1) {
			span := fx.Span(1, depth+1, fx.Under(depth))
			if depth == 0 || depth == links {
				fx.Call("m", 1, 1)(span)
			}
			l.apply(t, span)
		}
		fx.Equal(t, fmt.Sprint("calls ", links, " links apart"), l.trace.ModelCalls, map[int]int64{8: 1, 9: 2}[links])
	})
}

func TestAddingASpanReadsNoMoreOfABigTrace(t *testing.T) {
	call := fx.Call("m", 1, 1)
	for shape, member := range map[string]func(n int) *signal.Span{
		"calls under an agent":  func(n int) *signal.Span { return fx.Span(1, n, fx.Under(min(n-1, 1)), fx.Typed(signal.AgentRun)) },
		"calls under a wrapper": func(n int) *signal.Span { return fx.Span(1, n, fx.Under(min(n-1, 1)), call) },
		"a deep chain":          func(n int) *signal.Span { return fx.Span(1, n, fx.Under(n-1)) },
	} {
		reads := func(size int) (counts []int) {
			var spans []*signal.Span
			for n := 1; n <= size; n++ {
				spans = append(spans, member(n))
			}
			l := newLedger().apply(t, spans...)
			parent := fx.Under(fx.Number(member(size + 1).ParentSpanID))
			for _, arrival := range []*signal.Span{
				fx.Span(1, size+1, parent, call), fx.Span(1, size+1, parent, call), // new, and sent again
				fx.Span(1, size+2, parent, fx.Timed(0, 0)), fx.Span(1, size+2, parent), // at its start, and at its end
			} {
				l.reads = 0
				counts = append(counts, l.apply(t, arrival).reads)
			}
			return counts
		}
		big := reads(1000)
		fx.Equal(t, shape, big, reads(20))
		if slices.Max(big) > 20 {
			t.Errorf("%s: %v reads", shape, big)
		}
	}
}

func TestApplyLeavesTheEarlierTraceAloneAndPassesOnAFailure(t *testing.T) {
	l := newLedger().apply(t, fx.Span(1, 1, fx.Call("m", 1, 1), fx.Tagged("b")))
	before := l.trace
	l.apply(t, fx.Span(1, 2, fx.Call("m", 1, 1), fx.Tagged("a")))
	fx.Equal(t, "the earlier trace", before, newLedger().apply(t, fx.Span(1, 1, fx.Call("m", 1, 1), fx.Tagged("b"))).trace)

	l.fails = errors.New("unreadable")
	if _, _, err := trace.Apply(l.trace, l, []*signal.Span{fx.Span(1, 3)}); !errors.Is(err, l.fails) {
		t.Errorf("error %v", err)
	}
}
