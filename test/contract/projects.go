package contract

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

var projectCases = cases{
	"projects with equal ids are kept apart": func(t *testing.T, c client) {
		names := []string{"north", "south"}
		long := strings.Repeat("shared ", 30)
		for i, name := range names {
			c.in(name).write(t,
				fx.Span(1, 1, fx.Named(name), fx.Call(name, int64(i+1), 0), fx.Saying(long), fx.With(signal.UserID, "ann")),
				contentLog("l", 1, 0, nil, fx.Said("assistant", name+"ern")), fx.Score("s", 1, name, 1), fx.Total(name, 0, time.Minute, 1))
		}
		for i, name := range names {
			c, other := c.in(name), names[1-i]
			c.expectContent(t, 1, value.String(long), fx.Said("assistant", name+"ern"))
			c.expectFound(t, "shared "+name+" "+name+"ern", []int{1}, []int{1})
			c.expectFound(t, other, nil, nil)
			c.expectFound(t, other+"ern", nil, nil)
			c.expectLogs(t, other+"ern")
			c.expectPreceding(t, fx.Total("asked", 0, hour, 2), hour, name)
			for _, step := range []time.Duration{time.Minute, hour} {
				c.expectChart(t, analytics.Query{Step: step, GroupBy: "name"}, cell{0, name, 1, 0, int64(i + 1), 0})
				c.expectChart(t, analytics.Query{Step: step, GroupBy: "model"}, cell{0, name, 1, 0, int64(i + 1), 0})
			}
			ann := filter.Traces{Correlation: signal.Correlation{signal.UserID: "ann"}}
			fx.Equal(t, "the user's spans", len(c.spans(t, filter.Spans{Traces: ann})), 1)
			fx.Equal(t, "the user's tokens", fx.Map(c.groups(t, analytics.ByUser, ann), func(g *analytics.Group) int64 { return g.Usage.Input }), []int64{int64(i + 1)})
			fx.Equal(t, "traces with the other's score", c.newest(t, filter.Traces{Score: filter.Score{Name: other}}), nil)
			fx.Equal(t, "scores", fx.Map(c.records(t, filter.Records{Kind: signal.KindScore}), signal.Record.Label), []string{name})
		}
		if _, _, err := c.store.GetTrace(t.Context(), fx.Project("North"), fx.TraceID(1)); !errors.Is(err, trace.ErrNotFound) {
			t.Errorf("in a third project: error %v, want not found", err)
		}
	},

	"the projects within reach that were written to are listed in order": func(t *testing.T, c client) {
		c.in("b").write(t, fx.Span(1, 1))
		c.in("a").write(t, fx.Log("l", 0, 0, 0, ""))
		c.in("C").write(t, fx.Delta("m", 0, 1))
		c.in("given nothing").write(t)
		c.in("only read").newest(t, filter.Traces{})
		for name, tc := range map[string]struct {
			reach tenancy.Reach
			want  []string
		}{
			"everything": {tenancy.Everything(), []string{"C", "a", "b"}},
			"only":       {tenancy.Only("b", "unused"), []string{"b"}},
			"all but":    {tenancy.AllBut("a"), []string{"C", "b"}},
			"nothing":    {tenancy.Reach{}, nil},
		} {
			got, err := c.store.Projects(t.Context(), tc.reach)
			fx.NoError(t, err)
			fx.Equal(t, name, got, tc.want)
		}
	},

	"an empty store answers and names its backend": func(t *testing.T, c client) {
		fx.NoError(t, c.store.Ping(t.Context()))
		capabilities, err := c.store.Capabilities(t.Context())
		if err != nil || capabilities.Backend == "" || capabilities.PendingDeletes != 0 {
			t.Errorf("capabilities %+v, error %v", capabilities, err)
		}
		c.expectFound(t, "anything", nil, nil)
		fx.Equal(t, "sessions", c.groups(t, analytics.BySession, filter.Traces{}), nil)
	},
}
