package forward

import (
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/ports"
)

func (r *rig) eraseTrace(t *testing.T, n int) {
	must(0, r.EraseDerived(t.Context(), shop, erasure.Target{TraceIDs: map[string]bool{traceNumbered(n): true}}))
}

func TestErasureInterruptsAnAttemptAndTheRestIsSentAgain(t *testing.T) {
	inRig(t, hangAtFirst, func(t *testing.T, r *rig) {
		r.Forward(shop, stored(spanOf(1), spanOf(2)))
		r.pass(0)
		r.Forward(shop, stored(spanOf(3), spanOf(4)))
		r.eraseTrace(t, 3)
		r.pass(0)
		r.wantRequests(t, "1 2") // the attempt holds nothing of it, and goes on
		r.eraseTrace(t, 1)
		r.pass(0)
		r.wantRequests(t, "1 2, 2, 4")
		r.want(t, outcomes{ports.Forwarded: 2, ports.DroppedErased: 2})
	})
}

func TestErasureReachesARetryAndKeepsItsPause(t *testing.T) {
	inRig(t, atFirst(1, 429, "Retry-After", "20"), func(t *testing.T, r *rig) {
		r.Forward(shop, stored(spanOf(1), spanOf(2)))
		r.pass(time.Second)
		r.eraseTrace(t, 2)
		r.pass(time.Second)
		r.wantRequests(t, "1 2")
		r.pass(time.Minute)
		r.wantRequests(t, "1 2, 1")
	})
}

func TestErasureLeavesOtherProjects(t *testing.T) {
	inRig(t, atFirst(1, 503), func(t *testing.T, r *rig) {
		r.Forward(other, stored(spanOf(1)))
		r.pass(0)
		r.eraseTrace(t, 1)
		r.Forward(other, stored(spanOf(1)))
		r.pass(time.Minute)
		r.want(t, outcomes{ports.Forwarded: 2})
	})
}

func TestErasureCatchesWhatWasStoredBeforeItButNotWhatCameAfter(t *testing.T) {
	inRig(t, accept, func(t *testing.T, r *rig) {
		persons := func(span *signal.Span) *signal.Span {
			span.Correlation[signal.UserID] = "customer-17"
			return span
		}
		overtaken := stored(persons(spanOf(1)), spanOf(2))
		must(0, r.EraseDerived(t.Context(), shop, erasure.Target{Identifiers: []string{overtaken.Spans()[0].Correlation[signal.UserID]}}))
		r.pass(time.Second)
		r.eraseTrace(t, 9)
		r.Forward(shop, overtaken)
		r.pass(0)
		r.Forward(shop, stored(persons(spanOf(3))))
		r.pass(2 * erasureMemory)
		r.wantRequests(t, "2, 3")
		r.want(t, outcomes{ports.Forwarded: 2, ports.DroppedErased: 1})

		if r.Forward(shop, stored()); len(r.queue.erasures) > 0 {
			t.Error("the person is still remembered")
		}
	})
}
