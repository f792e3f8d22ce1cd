// Package series turns metric points into values by step, whether their sender
// reports each interval's change (delta) or a running total (cumulative).
package series

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// maxCells bounds the memory of one answer.
const maxCells = 200_000

// Stream identifies the points that continue one another: one instrument of one process, with one set of labels.
func Stream(m *signal.Metric) string {
	identity := value.Array{value.String(m.Name), value.String(m.Type), sorted(m.Labels)}
	for _, text := range m.Correlation {
		identity = append(identity, value.String(text))
	}
	if m.Origin != nil && len(m.Origin.Resource)+len(m.Origin.Scope) > 0 { // stores read an empty origin back as none
		identity = append(identity, sorted(m.Origin.Resource), m.Origin.Scope)
	}
	sum := sha256.Sum256(value.Append(nil, identity))
	return hex.EncodeToString(sum[:12])
}

func sorted(labels value.Object) value.Object {
	return slices.SortedFunc(slices.Values(labels), func(a, b value.Member) int { return cmp.Compare(a.Key, b.Key) })
}

// Series is one group's values.
type Series struct {
	Group  string
	Kind   signal.MetricKind
	Unit   string
	Points []Point
}

// Point is one step: a counter's increase, a gauge's mean, or the mean of what a histogram observed.
type Point struct {
	At    time.Time
	Value float64
	Count int64 // of points, or of a histogram's observations
	Sum   float64
}

// Builder gathers one metric's points, oldest first.
type Builder struct {
	From    time.Time
	Step    time.Duration
	GroupBy string // a correlation field, else a label
	// Preceding returns the latest point of m's run before From, or nil.
	Preceding func(m *signal.Metric) (*signal.Metric, error)

	last  map[run]*signal.Metric
	cells map[cell]*Point
}

// run is a stream since one start. Replicas with equal resources differ in nothing else.
type run struct {
	stream    string
	startedAt time.Time
}

type cell struct {
	group, unit string
	kind        signal.MetricKind
	at          time.Time
}

// Add counts a point. One that is not finite is passed over.
func (b *Builder) Add(m *signal.Metric) error {
	if b.cells == nil {
		b.last, b.cells = map[run]*signal.Metric{}, map[cell]*Point{}
	}
	sum, count := amounts(m)
	if !isFinite(sum) {
		return nil
	}
	if m.Cumulative {
		previous, err := b.previous(m)
		if err != nil {
			return err
		}
		sum, count = increase(m, previous)
	}
	key := cell{b.group(m), m.Unit, m.Type, analytics.StepStart(m.Timestamp, b.Step)}
	if b.cells[key] == nil {
		if len(b.cells) == maxCells {
			return fault.New(fault.Invalid, "these series have over %d points; choose a longer step or a shorter window", maxCells)
		}
		b.cells[key] = &Point{At: key.at}
	}
	point := b.cells[key]
	point.Sum = max(-math.MaxFloat64, min(point.Sum+sum, math.MaxFloat64))
	point.Count += min(count, math.MaxInt64-point.Count)
	return nil
}

func (b *Builder) previous(m *signal.Metric) (*signal.Metric, error) {
	key := run{Stream(m), m.StartedAt}
	previous, seen := b.last[key]
	b.last[key] = m
	if seen || b.From.IsZero() || !m.StartedAt.Before(b.From) {
		return previous, nil
	}
	return b.Preceding(m)
}

func amounts(m *signal.Metric) (sum float64, count int64) {
	if m.Histogram != nil {
		return m.Histogram.Sum, m.Histogram.Count
	}
	sum, _ = value.AsFloat(m.Value)
	return sum, 1
}

func isFinite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }

// increase takes a total that fell for a restart, after which all of it is new.
func increase(m, previous *signal.Metric) (float64, int64) {
	sum, count := amounts(m)
	if previous == nil {
		return sum, count
	}
	sumBefore, countBefore := amounts(previous)
	if !isFinite(sumBefore) { // the run is under way from an unknown total, so m can only be the baseline
		sumBefore = sum
	}
	switch {
	case m.Histogram != nil && count >= countBefore:
		return sum - sumBefore, count - countBefore
	case m.Histogram == nil && sum >= sumBefore:
		return sum - sumBefore, 1
	}
	return sum, count
}

func (b *Builder) group(m *signal.Metric) string {
	label := value.Text(m.Labels.Get(b.GroupBy))
	if field, ok := signal.FieldNamed(b.GroupBy); ok {
		return cmp.Or(m.Correlation[field], label)
	}
	return label
}

// Series returns the groups in order, each with its steps in time order.
func (b *Builder) Series() []Series {
	var all []Series
	for _, key := range slices.SortedFunc(maps.Keys(b.cells), func(a, b cell) int {
		return cmp.Or(cmp.Compare(a.group, b.group), cmp.Compare(a.kind, b.kind), cmp.Compare(a.unit, b.unit), a.at.Compare(b.at))
	}) {
		if n := len(all) - 1; n < 0 || all[n].Group != key.group || all[n].Kind != key.kind || all[n].Unit != key.unit {
			all = append(all, Series{Group: key.group, Kind: key.kind, Unit: key.unit})
		}
		point := *b.cells[key]
		if point.Value = point.Sum; key.kind != signal.Counter {
			point.Value = point.Sum / float64(max(point.Count, 1))
		}
		all[len(all)-1].Points = append(all[len(all)-1].Points, point)
	}
	return all
}
