package wire

import (
	"github.com/mcpd/mcpd/domain/dataset"
	"github.com/mcpd/mcpd/domain/experiment"
	"github.com/mcpd/mcpd/domain/scoring"
	"github.com/mcpd/mcpd/domain/theme"
)

// FromDataset converts a dataset with the number of its cases.
func FromDataset(project string, d dataset.Dataset, items int64) Dataset {
	return Dataset{ID: d.ID, Name: d.Name, Description: d.Description, Project: project, ItemCount: items, CreatedAt: d.CreatedAt}
}

// FromItem converts a case.
func FromItem(i dataset.Item) DatasetItem {
	return DatasetItem{
		ID: i.ID, DatasetID: i.DatasetID, Input: FromValue(i.Input.Value()), Expected: FromValue(i.Expected.Value()), Metadata: FromValue(i.Metadata.Value()),
		SourceTraceID: Optional(i.SourceTraceID), SourceProject: Optional(i.SourceProject), Erased: i.IsErased(), CreatedAt: i.CreatedAt,
	}
}

// FromExperiment converts an experiment with the sums of its results.
func FromExperiment(project string, e experiment.Experiment, s experiment.Summary) Experiment {
	return Experiment{
		ID: e.ID, Name: e.Name, Project: project, DatasetID: e.DatasetID, Scorers: list(e.Scorers), Metadata: FromValue(e.Metadata.Value()),
		Verdict: Optional(e.Verdict), CreatedAt: e.CreatedAt,
		Summary: ExperimentSummary{
			Results: s.Results, Errors: s.Errors, CostUSD: s.Cost.Sum(), MeanDurationMs: s.Duration.Mean(),
			Scores: Each(s.Scores, func(s experiment.ScoreSummary) ScoreSummary {
				return ScoreSummary{Name: s.Name, Count: s.Count, Errors: s.Errors, Mean: s.Mean()}
			}),
		},
	}
}

// FromResult converts a result.
func FromResult(r experiment.Result) ExperimentResult {
	return ExperimentResult{
		ItemID: r.ItemID, Output: FromValue(r.Output.Value()), Error: Optional(r.Error), TraceID: Optional(r.TraceID),
		DurationMs: r.DurationMS, CostUSD: r.CostUSD, Erased: r.Output.IsErased(), CreatedAt: r.CreatedAt,
		Scores: Each(r.Scores, func(s experiment.Score) CaseScore {
			return CaseScore{Name: s.Name, Value: s.Value, Reason: s.Reason, Error: Optional(s.Error), Model: Optional(s.Model)}
		}),
	}
}

func fromDifference(d experiment.Difference) Difference {
	return Difference{
		Name: d.Name, Pairs: d.Pairs, Baseline: d.Baseline, Candidate: d.Candidate, Difference: d.Mean, CiLow: d.Low, CiHigh: d.High,
		Better: d.Better, Worse: d.Worse,
	}
}

// FromComparison converts the totals of a comparison, and some of its pairs with their cases.
func FromComparison(project string, baseline, candidate experiment.Experiment, c experiment.Comparison, pairs []experiment.Pair, items map[string]dataset.Item) Comparison {
	return Comparison{
		Baseline: FromExperiment(project, baseline, c.Baseline), Candidate: FromExperiment(project, candidate, c.Candidate),
		Better: c.Counts[experiment.Better], Worse: c.Counts[experiment.Worse], Same: c.Counts[experiment.Same], Unpaired: c.Counts[experiment.Unpaired],
		Scores: Each(c.Scores, fromDifference), CostUSD: unlessNil(c.Cost, fromDifference), DurationMs: unlessNil(c.Duration, fromDifference),
		Items: Each(pairs, func(p experiment.Pair) ComparedCase {
			compared := ComparedCase{ItemID: p.ItemID, Change: string(p.Change), Baseline: unlessNil(p.Baseline, FromResult), Candidate: unlessNil(p.Candidate, FromResult)}
			if item, found := items[p.ItemID]; found {
				compared.Item = new(FromItem(item))
			}
			return compared
		}),
	}
}

// FromCatalogue lists the scorers.
func FromCatalogue(hasJudge bool) ScorerList {
	return ScorerList{Items: Each(scoring.Catalogue, func(e scoring.Entry) Scorer {
		return Scorer{
			Name: e.Name, Description: e.Description, Available: hasJudge || e.Name != scoring.JudgeName,
			Parameters: Each(e.Parameters, func(p scoring.Parameter) ScorerParameter {
				return ScorerParameter{Name: p.Name, Type: string(p.Type), Required: p.Required, Description: p.Description}
			}),
		}
	})}
}

// FromScoringRule converts a rule.
func FromScoringRule(project string, r scoring.Rule) ScoringRule {
	return ScoringRule{ID: r.ID, Name: r.Name, Project: project, Filter: fromFilter(r.Filter), SampleRate: r.SampleRate, Scorers: r.Scorers, CreatedAt: r.CreatedAt}
}

// FromTheme converts a theme's summary.
func FromTheme(project string, s theme.Summary) Theme {
	return Theme{
		ID: s.ID, Project: project, Aspect: s.Aspect, Label: s.Label(), Size: s.Size, Share: s.Share, ErrorRate: s.ErrorRate, CostUSD: dollars(s.Cost), Trend: s.Trend,
	}
}
