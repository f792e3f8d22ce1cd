package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/domain/trace"
	"github.com/mcpd/mcpd/domain/value"
)

const mostCasesShown = 20

// evalReport is what came of a run.
type evalReport struct {
	experiment wire.Experiment
	troubles   []wire.ExperimentResult
	baseline   *wire.Experiment // nil if there is none
	comparison wire.Comparison  // with the cases that got worse
}

// objections are the reasons to fail. What could not be measured never passes.
func (c *evalCommand) objections(r evalReport) (reasons []string) {
	object := func(holds bool, format string, args ...any) {
		if holds {
			reasons = append(reasons, fmt.Sprintf(format, args...))
		}
	}
	summary := r.experiment.Summary
	object(summary.Errors == summary.Results, "the command failed on every case")
	for _, score := range summary.Scores {
		object(score.Errors > 0, "%s could not score %s", score.Name, counted(score.Errors, "case"))
		object(score.Mean != nil && *score.Mean < c.MinScore-1e-9, "the mean of %s is below %g", score.Name, c.MinScore)
	}
	object(c.Baseline != "" && len(r.comparison.Scores) == 0, "the baseline has no case and score in common with this run")
	object(c.FailOn == "case" && r.comparison.Worse > 0, "%s got worse", counted(r.comparison.Worse, "case"))
	for _, d := range r.comparison.Scores {
		object(c.FailOn == "mean" && d.Difference < 0, "the mean of %s fell by %.3g", d.Name, -d.Difference)
		object(c.FailOn == "significant" && d.CiHigh != nil && *d.CiHigh < 0, "%s fell by more than chance explains", d.Name)
	}
	return reasons
}

func (r evalReport) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	say := func(format string, args ...any) { fmt.Fprintf(table, format+"\n", args...) }
	say("Experiment %q (%s): %s.", r.experiment.Name, r.experiment.ID, counted(r.experiment.Summary.Results, "case"))
	c := r.comparison
	if r.baseline == nil {
		say("No experiment of this dataset has passed with these scorers yet, so there is no baseline.\n\nscore\tmean")
	} else {
		say("Against %q (%s): %d better, %d worse, %d the same, %d in only one of the two.", r.baseline.Name, r.baseline.ID, c.Better, c.Worse, c.Same, c.Unpaired)
		say("\nscore\tmean\tbaseline\tdifference\t95%% interval\tbetter\tworse")
	}
	for _, score := range r.experiment.Summary.Scores {
		if at := slices.IndexFunc(c.Scores, func(d wire.Difference) bool { return d.Name == score.Name }); at >= 0 {
			say("%s", differenceRow(c.Scores[at], 3))
		} else if r.baseline != nil {
			say("%s\t%s\tnone\t\t\t\t", score.Name, shownScore(score.Mean))
		} else {
			say("%s\t%s", score.Name, shownScore(score.Mean))
		}
	}
	if c.CostUSD != nil {
		say("%s", differenceRow(*c.CostUSD, 5))
	}
	if c.DurationMs != nil {
		say("%s", differenceRow(*c.DurationMs, 0))
	}
	for _, compared := range c.Items {
		describeWorse(say, compared)
	}
	if more := c.Worse - int64(len(c.Items)); more > 0 {
		say("\n%d more got worse.", more)
	}
	if len(r.troubles) > 0 {
		say("\nErrors, in %s:", counted(len(r.troubles), "case"))
	}
	for _, result := range r.troubles[:min(len(r.troubles), mostCasesShown)] {
		say("  %s\t%s", oneLine(result.ItemID), oneLine(troubleWith(result)))
	}
	_ = table.Flush() // a Builder takes all
	return text.String()
}

func differenceRow(d wire.Difference, decimals int) string {
	interval := "none"
	if d.CiLow != nil && d.CiHigh != nil {
		interval = fmt.Sprintf("%+.*f to %+.*f", decimals, *d.CiLow, decimals, *d.CiHigh)
	}
	return fmt.Sprintf("%s\t%.*f\t%.*f\t%+.*f\t%s\t%d\t%d", d.Name, decimals, d.Candidate, decimals, d.Baseline, decimals, d.Difference, interval, d.Better, d.Worse)
}

func shownScore(v *float64) string {
	if v == nil {
		return "none"
	}
	return fmt.Sprintf("%.3f", *v)
}

func describeWorse(say func(string, ...any), c wire.ComparedCase) {
	say("\nWorse: %s", oneLine(c.ItemID))
	if c.Item != nil {
		say("  input\t%s", shownPayload(c.Item.Input))
		say("  expected\t%s", shownPayload(c.Item.Expected))
	}
	say("  before\t%s", shownPayload(c.Baseline.Output))
	say("  now\t%s", cmp.Or(oneLine(*cmp.Or(c.Candidate.Error, new(""))), shownPayload(c.Candidate.Output)))
	for _, score := range c.Candidate.Scores {
		for _, before := range c.Baseline.Scores {
			if before.Name == score.Name && before.Value != nil && score.Value != nil && *score.Value < *before.Value {
				say("  %s\t%s to %s. %s", score.Name, shownScore(before.Value), shownScore(score.Value), oneLine(score.Reason))
			}
		}
	}
}

func troubleWith(result wire.ExperimentResult) string {
	if result.Error != nil {
		return *result.Error
	}
	for _, score := range result.Scores {
		if score.Error != nil {
			return score.Name + ": " + *score.Error
		}
	}
	return ""
}

func shownPayload(payload wire.JSON) string {
	parsed, _ := value.Parse([]byte(payload))
	return oneLine(cmp.Or(trace.AnswerText(parsed), string(payload)))
}

// oneLine keeps both ends of a long text, and lets none of it steer the terminal.
func oneLine(text string) string {
	const longest = 200
	runes := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " "))
	if len(runes) > longest {
		return string(runes[:longest/2]) + "…" + string(runes[len(runes)-longest/2:])
	}
	return string(runes)
}
