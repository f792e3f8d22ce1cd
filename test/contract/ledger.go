package contract

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/tenancy"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func erasedMark(trace int, until time.Time) erasure.Mark {
	return erasure.Mark{Kind: erasure.ErasedMark, Anchor: fx.TraceID(trace), Until: until}
}

func linkMark(trace int, user string) erasure.Mark {
	return erasure.Mark{Kind: erasure.LinkMark, TraceID: fx.TraceID(trace), UserID: user}
}

// marks lists those of one kind, by form, user and trace.
func (c client) marks(t *testing.T, kind erasure.MarkKind) []erasure.Mark {
	t.Helper()
	marks := slices.DeleteFunc(fx.Collect(t, c.store.Marks(t.Context(), c.project)), func(m erasure.Mark) bool { return m.Kind != kind })
	return slices.SortedFunc(slices.Values(marks), func(a, b erasure.Mark) int {
		return cmp.Or(cmp.Compare(a.Form, b.Form), cmp.Compare(a.UserID, b.UserID), cmp.Compare(a.TraceID+a.Anchor, b.TraceID+b.Anchor))
	})
}

func (c client) restore(t *testing.T, marks ...erasure.Mark) {
	t.Helper()
	fx.NoError(t, c.store.RestoreMarks(t.Context(), c.project, marks))
}

var ledgerCases = cases{
	"marks and signals make another project stand in for this one": func(t *testing.T, c client) {
		c.write(t, fx.Of("ann", fx.Span(1, 1)), newerScore("s", 1, 0), fx.Of("bob", fx.Span(2, 1)))
		c.erase(t, refusedUntil, "bob")
		c.sweep(t, fx.Received.Add(hour))

		moved := c.in("moved")
		moved.restore(t, fx.Collect(t, c.store.Marks(t.Context(), c.project))...)
		moved.sweep(t, fx.Received) // one may run in the middle of an import
		fx.Equal(t, "refused", moved.offer(t, newerScore("s", 1, 0), fx.Span(2, 2)), []int{2})
		fx.Equal(t, "forms", moved.census(t, false).Forms, []string{redaction.ClearForm})
		fx.Equal(t, "counts", moved.erase(t, refusedUntil, "ann").Counts, erasure.Counts{Scores: 1})
		c.expectHeld(t, "s")
	},

	"many marks come back once each, however often they are restored": func(t *testing.T, c client) {
		byKind := map[erasure.MarkKind][]erasure.Mark{}
		for i := 1; i <= 600; i++ {
			for _, m := range []erasure.Mark{erasedMark(i, refusedUntil), linkMark(i, fmt.Sprint("user ", i/100)), {Kind: erasure.KeyMark, Form: fx.SpanID(i)}} {
				byKind[m.Kind] = append(byKind[m.Kind], m)
			}
		}
		for _, marks := range byKind {
			c.restore(t, slices.Concat(marks, marks)...)
		}
		for kind, marks := range byKind {
			fx.Equal(t, string(kind), c.marks(t, kind), marks)
			fx.Equal(t, "another project's", c.in("other").marks(t, kind), nil)
		}
	},

	"a refusal is never shortened": func(t *testing.T, c client) {
		c.restore(t, erasedMark(1, fx.Received), erasedMark(1, refusedUntil), erasedMark(1, fx.Received))
		fx.Equal(t, "marks", c.marks(t, erasure.ErasedMark), []erasure.Mark{erasedMark(1, refusedUntil)})
	},

	"a project that holds only a link is listed, so that it is not overlooked": func(t *testing.T, c client) {
		c.restore(t, linkMark(1, "ann"))
		c.in("given nothing").restore(t)
		projects, err := c.store.Projects(t.Context(), tenancy.Everything())
		fx.NoError(t, err)
		fx.Equal(t, "projects", projects, []string{"shop"})
	},
}
