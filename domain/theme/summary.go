package theme

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
)

// Summary is a theme within a window.
type Summary struct {
	*Theme
	Size         int64
	Share, Trend float64
	ErrorRate    *float64
	Cost         *signal.Money
}

// Label is the theme's most typical note.
func (t *Theme) Label() string { return t.Notes[0].Text }

// Summaries describes every theme, the largest first, and counts all notes in the window.
func (g Grouping) Summaries(w filter.Window) (summaries []Summary, notes int64) {
	all := within(g.Notes, w)
	slices.SortFunc(all, func(a, b *Note) int { return a.At.Compare(b.At) })
	var middle time.Time
	if len(all) > 0 {
		middle = all[len(all)/2].At
	}
	earlier := filter.Window{From: w.From, To: middle}
	allEarlier := len(within(all, earlier))
	for _, t := range g.Themes {
		own := within(t.Notes, w)
		s := Summary{Theme: t, Size: int64(len(own)), Share: float64(len(own)) / float64(max(len(all), 1))}
		if ownEarlier := len(within(own, earlier)); allEarlier > 0 {
			s.Trend = float64(len(own)-ownEarlier)/float64(len(all)-allEarlier) - float64(ownEarlier)/float64(allEarlier)
		}
		s.ErrorRate, s.Cost = overTraces(own)
		summaries = append(summaries, s)
	}
	slices.SortFunc(summaries, func(a, b Summary) int { return cmp.Or(cmp.Compare(b.Size, a.Size), cmp.Compare(a.ID, b.ID)) })
	return summaries, int64(len(all))
}

// overTraces counts a trace once, however many notes it has.
func overTraces(notes []*Note) (errorRate *float64, cost *signal.Money) {
	seen, failed := map[string]bool{}, int64(0)
	for _, note := range notes {
		if !note.Stored || seen[note.TraceID] {
			continue
		}
		if seen[note.TraceID], failed = true, failed+oneIf(note.Failed); note.Cost != nil {
			cost = cmp.Or(cost, new(signal.Money))
			*cost += *note.Cost
		}
	}
	if len(seen) > 0 {
		errorRate = new(float64(failed) / float64(len(seen)))
	}
	return errorRate, cost
}

// FlowAspects are the stages of a flow.
var FlowAspects = []string{"goal", "behavior", "outcome"}

// Link is the traces that two themes of neighbouring stages share.
type Link struct {
	Source, Target string
	Traces, Errors int64
}

// Links are the largest first.
func Links(stages []Grouping, w filter.Window) []Link {
	links, before := map[[2]string]Link{}, map[string][]string{}
	for _, stage := range stages {
		themesOf := map[string][]string{}
		for _, t := range stage.Themes {
			for _, note := range within(t.Notes, w) {
				if slices.Contains(themesOf[note.TraceID], t.ID) {
					continue
				}
				themesOf[note.TraceID] = append(themesOf[note.TraceID], t.ID)
				for _, source := range before[note.TraceID] {
					key := [2]string{source, t.ID}
					links[key] = Link{source, t.ID, links[key].Traces + 1, links[key].Errors + oneIf(note.Failed)}
				}
			}
		}
		before = themesOf
	}
	return slices.SortedFunc(maps.Values(links), func(a, b Link) int {
		return cmp.Or(cmp.Compare(b.Traces, a.Traces), cmp.Compare(a.Source, b.Source), cmp.Compare(a.Target, b.Target))
	})
}
