package contract

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

const paper document.Kind = "paper"

func filed(id, parent string, rank int64, body string) document.Document {
	return document.Document{Key: document.Key{Kind: paper, ID: id, Parent: parent, Rank: rank}, Body: []byte(body)}
}

// linked holds text of up to two traces; 0 is none.
func linked(id string, first, second int) document.Document {
	d := filed(id, "", 0, "private")
	d.Traces = [2]string{fx.TraceID(first), fx.TraceID(second)}
	return d
}

// put returns the numbers of the traces that were refused.
func (c client) put(t *testing.T, documents ...document.Document) []int {
	t.Helper()
	refused, err := c.store.PutDocuments(t.Context(), c.project, documents)
	fx.NoError(t, err)
	return slices.Sorted(slices.Values(fx.Map(slices.Collect(maps.Keys(refused)), fx.Number)))
}

func (c client) documents(t *testing.T, q document.Query) []document.Document {
	t.Helper()
	q.Kind = paper
	return fx.Drain(t, smallPage, func(paging filter.Paging) (filter.Page[document.Document], error) {
		return c.store.ListDocuments(t.Context(), c.project, q, paging)
	})
}

func (c client) documentIDs(t *testing.T, q document.Query) []string {
	t.Helper()
	return fx.Map(c.documents(t, q), func(d document.Document) string { return d.ID })
}

func (c client) deleteDocuments(t *testing.T, q document.Query) int64 {
	t.Helper()
	q.Kind = paper
	n, err := c.store.DeleteDocuments(t.Context(), c.project, q)
	fx.NoError(t, err)
	return n
}

func (c client) deleteLinked(ctx context.Context, target erasure.Target) error {
	_, err := c.store.DeleteDocuments(ctx, c.project, document.Query{Kind: paper, Traces: target.Anchors()})
	return err
}

// emptyLinked does what a module does for an erasure: it rewrites documents under their keys, with no links.
func (c client) emptyLinked(ctx context.Context, target erasure.Target) error {
	page, err := c.store.ListDocuments(ctx, c.project, document.Query{Kind: paper, Traces: append([]string{}, target.Anchors()...)}, filter.Paging{Limit: 1000})
	if err == nil {
		_, err = c.store.PutDocuments(ctx, c.project, fx.Map(page.Items, func(d document.Document) document.Document { return filed(d.ID, d.Parent, d.Rank, "erased") }))
	}
	return err
}

func (c client) eraseWithDocuments(t *testing.T, person string) {
	t.Helper()
	_, err := c.store.EraseSubject(t.Context(), c.project, []string{person}, refusedUntil, c.emptyLinked)
	fx.NoError(t, err)
}

func (c client) bodies(t *testing.T) map[string]string {
	t.Helper()
	bodies := map[string]string{}
	for _, d := range c.documents(t, document.Query{}) {
		bodies[d.ID] = string(d.Body)
	}
	return bodies
}

func (c client) linksOf(t *testing.T, person string) []string {
	t.Helper()
	finding, err := c.store.FindSubject(t.Context(), c.project, []string{person})
	fx.NoError(t, err)
	return finding.TraceIDs
}

var documentCases = cases{
	"a document comes back as it was put, and is replaced by its id": func(t *testing.T, c client) {
		odd := filed(`it's "?" \ {é}`, "ü/%", -5, "{\"n\": 9007199254740993, \"t\": \"\x00 \xff\"}")
		c.put(t, odd, filed("a", "p", 1, "first"))
		c.put(t, filed("a", "q", 2, "second"))
		fx.Equal(t, "documents", c.documents(t, document.Query{}), []document.Document{filed("a", "q", 2, "second"), odd})
		fx.Equal(t, "by its id and parent", c.documentIDs(t, document.Query{IDs: []string{odd.ID}, Parent: odd.Parent}), []string{odd.ID})
		fx.Equal(t, "under its old parent", c.documentIDs(t, document.Query{Parent: "p"}), nil)
	},
	"queries list, count and delete what they admit": func(t *testing.T, c client) {
		dice := fx.Dice{Rand: rand.New(rand.NewPCG(1, 0))}
		var all []document.Document
		for i := range 24 {
			d := linked(fmt.Sprint("d", i), dice.IntN(3), dice.IntN(3))
			d.Parent, d.Rank = fx.Pick(dice, "p", "q"), int64(dice.IntN(5))
			all = append(all, d)
		}
		c.put(t, append(all, document.Document{Key: document.Key{Kind: "other", ID: "d1", Parent: "p"}, Body: []byte("{}")})...)
		c.in("elsewhere").put(t, all...)
		for _, q := range []document.Query{
			{}, {Rising: true}, {Parent: "p", Rising: true}, {IDs: []string{}}, {Traces: []string{}}, {IDs: []string{"d1", "d2", "none"}},
			{Traces: traceIDs(2), Parent: "q"}, {Ranks: filter.Range[int64]{Min: new(int64(1)), Max: new(int64(3))}},
		} {
			q.Kind = paper
			want, counts := slices.DeleteFunc(slices.Clone(all), func(d document.Document) bool { return !q.Admits(d.Key) }), map[string]int64{}
			slices.SortFunc(want, func(a, b document.Document) int { return q.Position(a.Key).Compare(q.Position(b.Key)) })
			for _, d := range want {
				counts[d.Parent]++
			}
			fx.Equal(t, fmt.Sprintf("%+v", q), c.documents(t, q), want)
			got, err := c.store.CountDocuments(t.Context(), c.project, q)
			fx.NoError(t, err)
			fx.Equal(t, "counts", got, counts)
		}
		left := c.documentIDs(t, document.Query{Parent: "q"})
		fx.Equal(t, "deleted", c.deleteDocuments(t, document.Query{Parent: "p"}), int64(len(all)-len(left)))
		fx.Equal(t, "left", c.documentIDs(t, document.Query{}), left)
		fx.Equal(t, "left elsewhere", len(c.in("elsewhere").documents(t, document.Query{})), len(all))
	},
	"of racing adds one is kept, and at most one is first": func(t *testing.T, c client) {
		var firsts atomic.Int32
		var wg sync.WaitGroup
		add := func(id, body string) bool {
			first, err := c.store.AddDocument(t.Context(), c.project, filed(id, "", 0, body))
			if err != nil {
				t.Error(err)
			}
			return first
		}
		for i := range 4 {
			wg.Go(func() {
				if add("raced", fmt.Sprint(i)) {
					firsts.Add(1)
				}
			})
		}
		wg.Wait()
		fx.Equal(t, "at most one was first", firsts.Load() <= 1, true)
		kept := c.bodies(t)["raced"]
		fx.Equal(t, "a late add, and a lone one", []bool{add("raced", "late"), add("alone", "added")}, []bool{false, true})
		c.put(t, filed("alone", "", 0, "put"))
		fx.Equal(t, "bodies", c.bodies(t), map[string]string{"raced": kept, "alone": "put"})
	},
	"owners are those within reach": func(t *testing.T, c client) {
		c.put(t, filed("a", "", 0, "{}"))
		c.in("bar").put(t, filed("a", "", 0, "{}"), filed("b", "", 0, "{}"))
		owners := func(reach tenancy.Reach, id string) []string {
			names, err := c.store.DocumentOwners(t.Context(), reach, paper, id)
			fx.NoError(t, err)
			return names
		}
		fx.Equal(t, "of any", owners(tenancy.Everything(), ""), []string{"bar", "shop"})
		fx.Equal(t, "of b", owners(tenancy.Everything(), "b"), []string{"bar"})
		fx.Equal(t, "of b, out of reach", owners(tenancy.Only("shop"), "b"), nil)
	},
	"an erasure rewrites linked documents at once, and refuses late ones": func(t *testing.T, c client) {
		c.write(t, fx.Of("ann", fx.Span(1, 1)), fx.Of("bob", fx.Span(2, 1)))
		c.put(t, linked("first", 1, 0), linked("second", 2, 1), linked("bob's", 2, 0))
		c.in("elsewhere").put(t, linked("first", 1, 0))
		c.eraseWithDocuments(t, "ann")
		fx.Equal(t, "refused", c.put(t, linked("first", 1, 0), linked("late", 0, 1), linked("new", 2, 0)), []int{1})
		fx.Equal(t, "bodies", c.bodies(t), map[string]string{"first": "erased", "second": "erased", "bob's": "private", "new": "private"})
		fx.Equal(t, "elsewhere", c.in("elsewhere").bodies(t), map[string]string{"first": "private"})
	},
	"no document that races with an erasure survives it": func(t *testing.T, c client) {
		c.write(t, fx.Of("ann", fx.Span(1, 1)))
		var wg sync.WaitGroup
		wg.Go(func() {
			for i := range 12 {
				if _, err := c.store.PutDocuments(t.Context(), c.project, []document.Document{linked(fmt.Sprint(i), 1, 0)}); err != nil {
					t.Error(err)
				}
			}
		})
		c.eraseWithDocuments(t, "ann")
		wg.Wait()
		fx.Equal(t, "a private body is left", slices.Contains(slices.Collect(maps.Values(c.bodies(t))), "private"), false)
	},
	"a failed erasure can be repeated": func(t *testing.T, c client) {
		c.write(t, fx.Of("ann", fx.Span(1, 1)))
		c.put(t, linked("case", 1, 0))
		_, err := c.store.EraseSubject(t.Context(), c.project, []string{"ann"}, refusedUntil, func(context.Context, erasure.Target) error { return errors.New("down") })
		fx.Equal(t, "it failed", err != nil, true)
		c.eraseWithDocuments(t, "ann")
		fx.Equal(t, "bodies", c.bodies(t), map[string]string{"case": "erased"})
	},
	"a document keeps its trace's link to a person for as long as it lasts": func(t *testing.T, c client) {
		c.write(t, fx.Of("ann", fx.Span(1, 1)), fx.Of("ann", fx.Span(2, 1)), fx.Of("ann", fx.Span(3, 1)), fx.Of("ann", fx.Span(4, 1)))
		c.put(t, linked("deleted", 1, 0), linked("swept", 0, 2), linked("dropped", 3, 0))
		c.deleteTrace(t, 1)
		c.sweep(t, fx.Received.Add(hour))
		fx.Equal(t, "links", c.linksOf(t, "ann"), traceIDs(1, 2, 3))
		c.deleteDocuments(t, document.Query{IDs: []string{"dropped"}})
		fx.Equal(t, "links after one went", c.linksOf(t, "ann"), traceIDs(1, 2))
		c.eraseWithDocuments(t, "ann")
		fx.Equal(t, "bodies", c.bodies(t), map[string]string{"deleted": "erased", "swept": "erased"})
		fx.Equal(t, "links after the erasure", c.linksOf(t, "ann"), nil)
	},
	"traces are listed by their ids and by their arrival": func(t *testing.T, c client) {
		c.write(t, fx.Span(1, 1), fx.Span(2, 1), fx.Span(3, 1, fx.Failing))
		c.write(t, fx.Arrived(fx.Received.Add(hour), fx.Span(2, 2)))
		failed := filter.Among(traceIDs(1, 3))
		failed.Failed = new(true)
		fx.Equal(t, "among", c.newest(t, filter.Among(traceIDs(1, 3, 9))), []int{3, 1})
		fx.Equal(t, "among none", c.newest(t, filter.Among(nil)), nil)
		fx.Equal(t, "failed among", c.newest(t, failed), []int{3})
		fx.Equal(t, "quiet", c.newest(t, filter.Traces{Received: filter.Window{From: fx.Received, To: fx.Received.Add(hour)}}), []int{3, 1})
		fx.Equal(t, "busy", c.newest(t, filter.Traces{Received: filter.Window{From: fx.Received.Add(hour)}}), []int{2})
	},
	"notes are counted by aspect and arrival": func(t *testing.T, c client) {
		note := func(id, aspect string, late time.Duration) *signal.Note {
			return fx.Arrived(fx.Received.Add(late), &signal.Note{Header: fx.Header(id, 1, 0, 0), Aspect: aspect, Text: "text"})
		}
		count := func(by time.Duration) string {
			n, latest, err := c.store.CountNotes(t.Context(), c.project, "goal", fx.Received.Add(by))
			fx.NoError(t, err)
			if n == 0 && latest.IsZero() {
				return "none"
			}
			return fmt.Sprint(n, " by ", latest.Sub(fx.Received))
		}
		c.write(t, note("a", "goal", 0), note("b", "goal", hour), note("c", "outcome", 0))
		fx.Equal(t, "counts", []string{count(-1), count(0), count(2 * hour)}, []string{"none", "1 by 0s", "2 by 1h0m0s"})
		c.write(t, note("a", "goal", 2*hour))
		fx.Equal(t, "once one is replaced", count(hour), "1 by 1h0m0s")
	},
}
