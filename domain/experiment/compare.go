package experiment

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcpd/mcpd/domain/filter"
)

// Change is how a case fared in the candidate.
type Change string

// The changes, in the order of a list.
const (
	Worse    Change = "worse"
	Better   Change = "better"
	Unpaired Change = "unpaired"
	Same     Change = "same"
)

var changes = []Change{Worse, Better, Unpaired, Same}

// noise is less than any real change, and more than the rounding of floats.
const noise = 1e-9

// Pair is a case's results. One is nil if only one experiment ran it.
type Pair struct {
	ItemID              string
	Baseline, Candidate *Result
	Change              Change
	size                float64 // of the largest fall, else of the largest rise
}

// Position puts the cases that got worse first, and within a change the largest.
func (p Pair) Position() filter.Position {
	return filter.Position{Key: int64((p.size - 2*float64(slices.Index(changes, p.Change))) / noise), ID: p.ItemID}
}

// Difference is one quantity over the cases that have it on both sides.
type Difference struct {
	Name                string
	Pairs               int64
	Baseline, Candidate float64 // means
	Mean                float64 // of the candidate's less the baseline's
	Low, High           *float64
	Better, Worse       int64
}

// Comparison is two experiments, case by case.
type Comparison struct {
	Pairs               []Pair
	Counts              map[Change]int64
	Baseline, Candidate Summary
	Scores              []Difference
	Cost, Duration      *Difference
}

// Compare pairs results by their case.
func Compare(baseline, candidate []Result) Comparison {
	c, unmatched := Comparison{Counts: map[Change]int64{}}, map[string]*Result{}
	for i, r := range baseline {
		c.Baseline.Add(r)
		unmatched[r.ItemID] = &baseline[i]
	}
	for i, r := range candidate {
		c.Candidate.Add(r)
		c.Pairs = append(c.Pairs, pairOf(r.ItemID, unmatched[r.ItemID], &candidate[i]))
		delete(unmatched, r.ItemID)
	}
	for id, r := range unmatched {
		c.Pairs = append(c.Pairs, pairOf(id, r, nil))
	}
	slices.SortFunc(c.Pairs, func(a, b Pair) int { return a.Position().Compare(b.Position()) })
	var paired []Pair
	scored := map[string][]Pair{} // by the name of a score, which may be one case's alone
	for _, pair := range c.Pairs {
		if c.Counts[pair.Change]++; pair.Change == Unpaired {
			continue
		}
		paired = append(paired, pair)
		for _, score := range pair.Candidate.Scores {
			scored[score.Name] = append(scored[score.Name], pair)
		}
	}
	for _, score := range c.Candidate.Scores {
		if d := difference(scored[score.Name], score.Name, 1, func(r *Result) *float64 { return r.score(score.Name) }); d != nil {
			c.Scores = append(c.Scores, *d)
		}
	}
	c.Cost = difference(paired, "cost_usd", -1, func(r *Result) *float64 { return r.CostUSD })
	c.Duration = difference(paired, "duration_ms", -1, func(r *Result) *float64 { return r.DurationMS })
	return c
}

func pairOf(itemID string, baseline, candidate *Result) Pair {
	pair := Pair{ItemID: itemID, Baseline: baseline, Candidate: candidate, Change: Unpaired}
	if baseline == nil || candidate == nil {
		return pair
	}
	var fall, rise float64
	for _, score := range candidate.Scores {
		if before := baseline.score(score.Name); before != nil && score.Value != nil {
			fall, rise = max(fall, *before-*score.Value), max(rise, *score.Value-*before)
		}
	}
	// Code that fails may leave no score to compare.
	switch failed, hadFailed := candidate.Error != "", baseline.Error != ""; {
	case failed && !hadFailed:
		pair.Change, pair.size = Worse, 1
	case fall > noise:
		pair.Change, pair.size = Worse, fall
	case rise > noise, hadFailed && !failed:
		pair.Change, pair.size = Better, cmp.Or(rise, 1)
	default:
		pair.Change = Same
	}
	return pair
}

// difference takes the sign of a change for the better. It is nil if no case has the quantity on both sides.
func difference(pairs []Pair, name string, better float64, quantity func(*Result) *float64) *Difference {
	d := Difference{Name: name}
	var steps []float64
	for _, pair := range pairs {
		before, after := quantity(pair.Baseline), quantity(pair.Candidate)
		if before == nil || after == nil {
			continue
		}
		step := *after - *before
		if step*better > noise {
			d.Better++
		} else if step*better < -noise {
			d.Worse++
		}
		steps, d.Baseline, d.Candidate = append(steps, step), d.Baseline+*before, d.Candidate+*after
	}
	n := float64(len(steps))
	if n == 0 {
		return nil
	}
	d.Pairs, d.Baseline, d.Candidate = int64(n), d.Baseline/n, d.Candidate/n
	if d.Mean = d.Candidate - d.Baseline; math.Abs(d.Mean) < noise/1000 {
		d.Mean = 0
	}
	if n > 1 {
		margin := margin95(steps, d.Mean)
		d.Low, d.High = new(d.Mean-margin), new(d.Mean+margin)
	}
	return &d
}
