package contract

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

const modelTraces, modelSpans = 8, 3

// sharedPrompt is long enough for a store to keep it once for each trace.
var sharedPrompt = strings.Repeat("Be helpful and brief. ", 10)

// Removals runs random ingests, erasures, deletions and sweeps against a model, in projects that use the
// same ids. open returns an empty store, and a check of what its ports do not show, which runs after each removal.
func Removals(t *testing.T, seeds int, open func(*testing.T) (Store, func())) {
	fx.Seeds(t, seeds, func(t *testing.T, d fx.Dice) {
		store, inspect := open(t)
		var projects []*modelled
		for _, name := range []string{"north", "south", "North"} {
			projects = append(projects, &modelled{client{store, fx.Project(name)}, newModel()})
		}
		for step := 0; step < 90 && !t.Failed(); step++ {
			p, now := fx.Pick(d, projects[0], projects[0], projects[0], projects[1], projects[2]), fx.At(time.Duration(step)*hour)
			if !d.OneIn(3) {
				p.ingest(t, d, now)
				continue
			}
			p.remove(t, d, now)
			for _, p := range projects {
				p.compare(t)
			}
			inspect()
		}
	})
}

// modelled is a project and the model of it.
type modelled struct {
	client
	model *model
}

func drawPerson(d fx.Dice, nobody int) string {
	return fx.Pick(d, append(make([]string, nobody), "ann", "bob", "cy", "di")...)
}

func (p *modelled) ingest(t *testing.T, d fx.Dice, now time.Time) {
	var batch []signal.Signal
	refused := map[int]bool{}
	for i := range 1 + d.IntN(8) {
		f := fact{kind: signal.KindSpan, trace: 1 + d.IntN(modelTraces), user: drawPerson(d, 8), received: now}
		f.span = 10*f.trace + 1 + d.IntN(modelSpans)
		var s signal.Signal
		if d.OneIn(2) {
			s = drawSpan(d, f)
		} else {
			s = drawRecord(d, &f, fmt.Sprint(now.Unix(), "-", i))
		}
		batch = append(batch, fx.Arrived(now, fx.Of(f.user, s)))
		if p.model.add(names([]signal.Signal{s})[0], f) {
			refused[f.anchor()] = true
		}
	}
	fx.Equal(t, "refused", p.offer(t, batch...), slices.Sorted(maps.Keys(refused)))
}

func drawSpan(d fx.Dice, f fact) signal.Signal {
	s := d.Span(f.trace, f.span%10, modelSpans)
	if s.SpanID = fx.SpanID(f.span); s.ParentSpanID != "" {
		s.ParentSpanID = fx.SpanID(10*f.trace + fx.Number(s.ParentSpanID))
	}
	s.Correlation[signal.SessionID], s.Correlation[signal.ThreadID] = sessionOf(f.trace), ""
	s.Input, s.Output = value.String(sharedPrompt), value.String(fmt.Sprint("word", f.trace))
	return s
}

func drawRecord(d fx.Dice, f *fact, id string) signal.Signal {
	f.kind, f.made = fx.Pick(d, signal.RecordKinds...), f.received.Add(time.Duration(d.IntN(40)-10)*hour)
	if f.kind != signal.KindNote && d.OneIn(3) {
		f.trace, f.span = 0, fx.Pick(d, 0, f.span, f.span)
	} else {
		id = fmt.Sprint(f.kind, f.trace, "-", d.IntN(2)) // so that some are replaced
	}
	h := fx.Header(id, f.trace, f.span, 0)
	h.Timestamp = f.made
	record := fx.Record(f.kind, h)
	if feedback, ok := record.(*signal.Feedback); ok {
		f.author = drawPerson(d, 1)
		feedback.AuthorID = f.author
	}
	return record
}

func (p *modelled) remove(t *testing.T, d fx.Dice, now time.Time) {
	switch d.IntN(3) {
	case 0:
		person, until := drawPerson(d, 0), now.Add(8*hour)
		fx.Equal(t, "erasing "+person, p.erase(t, until, person), p.model.erase(person, until))
	case 1:
		trace := 1 + d.IntN(modelTraces)
		fx.Equal(t, fmt.Sprint("deleting trace ", trace), p.deleteTrace(t, trace), p.model.deleteTrace(trace))
	default:
		cutoff := now.Add(-time.Duration(d.IntN(20)) * hour)
		fx.NoError(t, p.store.ForgetErased(t.Context(), now))
		fx.Equal(t, fmt.Sprint("sweeping before ", cutoff), p.sweep(t, cutoff), p.model.sweep(cutoff))
	}
}

func (p *modelled) compare(t *testing.T) {
	held, traces := p.held(t), p.model.traces()
	fx.Equal(t, "signals in "+p.project.Name(), names(held), slices.Sorted(maps.Keys(p.model.facts)))
	for _, s := range held {
		if span, ok := s.(*signal.Span); ok {
			fx.Equal(t, "input", value.Text(span.Input), sharedPrompt)
		}
	}
	found := p.traces(t, filter.Traces{Text: fx.Query("helpful")}, filter.Newest, 100)
	fx.Equal(t, "traces found", slices.Sorted(slices.Values(found)), slices.Sorted(maps.Keys(traces)))
	var charted int64
	for _, point := range p.points(t, analytics.Query{Step: hour}) {
		charted += point.Count
	}
	fx.Equal(t, "traces charted", charted, int64(len(traces)))
}
