package httpapi

import (
	"slices"
	"time"

	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/theme"
)

// showThemes leaves out those that have no note in the window.
func showThemes(r *request, g theme.Grouping, window filter.Window) wire.Themes {
	summaries, notes := g.Summaries(window)
	shown := wire.Themes{Items: []wire.Theme{}, Notes: notes, Ungrouped: notes}
	for _, summary := range summaries {
		if summary.Size > 0 {
			shown.Items, shown.Ungrouped = append(shown.Items, showTheme(r, summary)), shown.Ungrouped-summary.Size
		}
	}
	return shown
}

func showTheme(r *request, summary theme.Summary) wire.Theme {
	r.served = append(r.served, summary.Notes[0].TraceID) // the label is its note
	return wire.FromTheme(r.projectName, summary)
}

func (s *Server) listThemes(r *request) (any, error) {
	g, err := s.Quality.Themes.Run(r.ctx, r.project, r.text("aspect"))
	return showThemes(r, g, s.read(r).window()), err
}

func (s *Server) getThemeFlow(r *request) (any, error) {
	flow, window := wire.ThemeFlow{Nodes: []wire.Theme{}}, s.read(r).window()
	var stages []theme.Grouping
	for _, aspect := range theme.FlowAspects {
		g, err := s.Quality.Themes.Run(r.ctx, r.project, aspect)
		if err != nil {
			return nil, err
		}
		stages, flow.Nodes = append(stages, g), append(flow.Nodes, showThemes(r, g, window).Items...)
	}
	flow.Links = wire.Each(theme.Links(stages, window), func(l theme.Link) wire.ThemeLink {
		return wire.ThemeLink{Source: l.Source, Target: l.Target, Traces: l.Traces, Errors: l.Errors}
	})
	return flow, nil
}

func (s *Server) withTheme(show func(*request, *theme.Theme, theme.Grouping, *reading) any) handler {
	return func(r *request) (any, error) {
		t, g, err := s.Quality.Themes.One(r.ctx, r.project, r.ownedID())
		if fault.Is(err, fault.NotFound) {
			return nil, r.missing()
		} else if err != nil {
			return nil, err
		}
		return show(r, t, g, s.read(r)), nil
	}
}

func getTheme(r *request, t *theme.Theme, g theme.Grouping, in *reading) any {
	summaries, _ := g.Summaries(in.window())
	return showTheme(r, summaries[slices.IndexFunc(summaries, func(s theme.Summary) bool { return s.Theme == t })])
}

func listThemeHistory(r *request, t *theme.Theme, _ theme.Grouping, in *reading) any {
	step := get[time.Duration](r.params, "step")
	return wire.ThemeHistory{StepSeconds: int64(step / time.Second), Items: wire.Each(t.History(in.window(), step), func(p theme.Point) wire.ThemePoint {
		return wire.ThemePoint{At: p.At, Size: p.Size, Errors: p.Errors}
	})}
}

func listThemeExamples(r *request, t *theme.Theme, _ theme.Grouping, in *reading) any {
	return wire.ThemeExampleList{Items: wire.Each(t.Examples(in.window(), in.limit()), func(n *theme.Note) wire.ThemeExample {
		r.served = append(r.served, n.TraceID)
		return wire.ThemeExample{NoteID: n.ID, TraceID: n.TraceID, Text: n.Text, Timestamp: n.At, Similarity: n.Similarity}
	})}
}
