package analytics

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
)

// MaxCells bounds the memory of one chart.
const MaxCells = 200_000

// Query asks for a chart. Grouped by model or tool it counts the calls that
// start in the window, of the traces that pass the other filters; else it counts traces.
type Query struct {
	Filter  filter.Traces
	Step    time.Duration
	GroupBy string // "", "model", "tool", "name" or a correlation field's name
}

// Unit is what the chart counts.
func (q Query) Unit() Unit {
	if unit := Unit(q.GroupBy); unit == ModelCalls || unit == ToolCalls {
		return unit
	}
	return Traces
}

// StepStart returns the start of the step that holds t. Steps are counted from 1970, in UTC.
func StepStart(t time.Time, step time.Duration) time.Time {
	return time.Unix(0, t.UnixNano()/int64(step)*int64(step)).UTC()
}

// Chart gathers a query's answer from whatever a store feeds it.
type Chart struct {
	Query
	cells map[cell]*Tally
}

type cell struct {
	at    time.Time
	group string
}

// Point is one group's tally, for one step or, with a zero At, for the whole window.
type Point struct {
	At    time.Time
	Group string
	*Tally
}

// NewChart returns an empty chart.
func NewChart(q Query) *Chart { return &Chart{Query: q, cells: map[cell]*Tally{}} }

// AddTrace counts a trace that passed the filter.
func (c *Chart) AddTrace(t *trace.Trace) error {
	c.tally(t.StartedAt, c.group(t.Name, t.Correlation)).Observe(OfTrace(t), 1)
	return c.checkSize()
}

// AddSpan counts a span, if it is a call of the kind that the chart counts.
func (c *Chart) AddSpan(n *trace.Node) error {
	if unit, name := unitOf(n); unit == c.Unit() {
		c.tally(n.StartedAt, name).Observe(OfCall(n), 1)
	}
	return c.checkSize()
}

// AddRollup counts an hour's rollup of the chart's unit, if it passes the filter.
func (c *Chart) AddRollup(key RollupKey, tally *Tally) error {
	var correlation signal.Correlation
	for i, field := range RolledUpFields {
		correlation[field] = key.Fields[i]
	}
	if correlation.Has(c.Filter.Correlation) && cmp.Or(c.Filter.Name, key.Name) == key.Name {
		at := cell{StepStart(key.Hour, c.Step), c.group(key.Name, correlation)}
		if tallyAt(c.cells, at).Merge(tally); c.cells[at].IsZero() { // one rollup may take back another
			delete(c.cells, at)
		}
	}
	return c.checkSize()
}

// AddPoint counts what a store has added up by itself.
func (c *Chart) AddPoint(p Point) error {
	c.tally(p.At, p.Group).Merge(p.Tally)
	return c.checkSize()
}

func (c *Chart) group(name string, correlation signal.Correlation) string {
	if c.GroupBy == "" {
		return ""
	}
	if field, ok := signal.FieldNamed(c.GroupBy); ok {
		return correlation[field]
	}
	return name
}

func (c *Chart) tally(at time.Time, group string) *Tally {
	return tallyAt(c.cells, cell{StepStart(at, c.Step), group})
}

func (c *Chart) checkSize() error {
	if len(c.cells) > MaxCells {
		return fault.New(fault.Invalid, "this chart has over %d points; choose a longer step or a shorter window", MaxCells)
	}
	return nil
}

// Top returns the totals of the most frequent groups, their points in time order, and how many groups are left out.
func (c *Chart) Top(groups int) (totals, points []Point, omitted int) {
	byGroup := map[string]*Tally{}
	for key, tally := range c.cells {
		tallyAt(byGroup, key.group).Merge(tally)
	}
	ranked := slices.SortedFunc(maps.Keys(byGroup), func(a, b string) int {
		return cmp.Or(cmp.Compare(byGroup[b].Count, byGroup[a].Count), cmp.Compare(a, b))
	})
	kept := map[string]bool{}
	for _, group := range ranked[:min(groups, len(ranked))] {
		totals, kept[group] = append(totals, Point{Group: group, Tally: byGroup[group]}), true
	}
	for key, tally := range c.cells {
		if kept[key.group] {
			points = append(points, Point{key.at, key.group, tally})
		}
	}
	slices.SortFunc(points, func(a, b Point) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Group, b.Group)) })
	return totals, points, len(ranked) - len(totals)
}
