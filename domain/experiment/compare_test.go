package experiment

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func results(values ...float64) (made []Result) {
	for i, v := range values {
		made = append(made, Result{ItemID: fmt.Sprint(i), Scores: []Score{{Name: "s", Value: &v}}})
	}
	return made
}

// Student's sleep data (Biometrika, 1908), which R ships as `sleep`. Its paired t-test
// gives a mean difference of 1.58, with a 95% interval from 0.7001142 to 2.4598858.
func TestTheIntervalMatchesStudentsSleepData(t *testing.T) {
	d := Compare(results(0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2), results(1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4)).Scores[0]
	if math.Abs(d.Mean-1.58) > 1e-12 || math.Abs(*d.Low-0.7001142) > 1e-7 || math.Abs(*d.High-2.4598858) > 1e-7 || d.Better != 9 || d.Worse != 0 {
		t.Errorf("%+v, from %v to %v", d, *d.Low, *d.High)
	}
}

func TestCriticalTMatchesTheTables(t *testing.T) {
	for degrees, want := range map[int]float64{1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776, 9: 2.262, 30: 2.042, 100: 1.984, 50_000: 1.960} {
		if got := criticalT(degrees); math.Abs(got-want) > 0.0005 {
			t.Errorf("%d degrees: %v, want %v", degrees, got, want)
		}
	}
}

func TestCasesComeWorstFirst(t *testing.T) {
	baseline, candidate := results(1, 1, 0, 0.3, 1, 0, 1), results(0.8, 0.1, 1, 0.1+0.2, 0, 0)
	candidate[4].Scores[0] = Score{Name: "s", Error: "the judge is away"}
	candidate[5].Error = "it crashed"
	c := Compare(baseline, candidate)
	var got []string
	for _, pair := range c.Pairs {
		got = append(got, pair.ItemID+" "+string(pair.Change))
	}
	if want := []string{"5 worse", "1 worse", "0 worse", "2 better", "6 unpaired", "4 same", "3 same"}; !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
	if c.Scores[0].Pairs != 5 || c.Candidate.Scores[0].Errors != 1 || c.Cost != nil {
		t.Errorf("an error or an unknown cost was counted as a value: %+v", c)
	}
	if one := Compare(results(1), results(0)).Scores[0]; one.Low != nil || one.Mean != -1 {
		t.Errorf("one pair: %+v", one)
	}
}

func TestEachCaseMayHaveAScoreOfItsOwn(t *testing.T) {
	const cases = 50_000
	baseline, candidate := results(make([]float64, cases)...), results(slices.Repeat([]float64{1}, cases)...)
	for i := range cases {
		baseline[i].Scores[0].Name, candidate[i].Scores[0].Name = fmt.Sprint("check ", i), fmt.Sprint("check ", i)
	}
	c := Compare(baseline, candidate)
	if last := c.Scores[len(c.Scores)-1]; len(c.Scores) != cases || last.Name != "check 49999" || last.Pairs != 1 || last.Mean != 1 {
		t.Errorf("%d scores, the last %+v", len(c.Scores), last)
	}
}
