package evaluation

import (
	"cmp"
	"context"
	"slices"

	"go.uber.org/zap"

	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/scoring"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
)

// SaveRule begins to score new traces.
type SaveRule struct {
	Library
	Grader Grader
}

// Run gives the rule its id.
func (uc SaveRule) Run(ctx context.Context, project tenancy.Project, rule scoring.Rule) (scoring.Rule, error) {
	rule.ID, rule.CreatedAt = uc.NewID(), uc.Now().UTC()
	_, err := uc.Grader.Choose(rule.Scorers)
	if err = cmp.Or(rule.Check(), err); err == nil {
		_, err = uc.Rules.Put(ctx, project, rule)
	}
	return rule, err
}

// ApplyRules scores the traces that have gone quiet, by every project's rules. It is safe to run on every replica at once.
type ApplyRules struct {
	Follower
	Evaluate EvaluateTraces
}

// Run logs what fails. One rule's failure does not stop the next.
func (uc ApplyRules) Run(ctx context.Context) {
	const failed = "a scoring rule failed, and will be tried again"
	projects, err := uc.Rules.Owners(ctx, tenancy.Everything(), "")
	uc.report(ctx, failed, tenancy.Project{}, err)
	for _, project := range projects {
		for rule, err := range uc.Rules.Each(ctx, project, document.Query{}) {
			if err == nil {
				err = uc.apply(ctx, project, rule)
			}
			uc.report(ctx, failed, project, err)
		}
	}
}

func (uc ApplyRules) apply(ctx context.Context, project tenancy.Project, rule scoring.Rule) error {
	f, filterErr := filter.ParseSaved(rule.Filter)
	scorers, err := uc.Evaluate.Grader.Choose(rule.Scorers)
	if err = cmp.Or(filterErr, err); err != nil {
		return err
	}
	return uc.follow(ctx, project, job{rule.ID, rule.CreatedAt, f, pageSizeFor(scorers), func(listed []*trace.Trace) error {
		sampled := slices.DeleteFunc(slices.Clone(listed), func(t *trace.Trace) bool { return !rule.Samples(t.ID) })
		scored, err := uc.Evaluate.score(ctx, project, scorers, sampled)
		var judged, failures []error
		for _, outcomes := range scored {
			for i, outcome := range outcomes {
				if scorers[i].IsJudge() {
					judged = append(judged, outcome.Err)
				}
				if outcome.Err != nil {
					failures = append(failures, outcome.Err)
				}
			}
		}
		if err = cmp.Or(err, outage(judged)); err == nil && len(failures) > 0 {
			uc.Log.Warn("a scoring rule left some scores out", zap.String("project", project.Name()), zap.String("rule", rule.ID),
				zap.Int("scores", len(failures)), zap.Error(failures[0]))
		}
		return err
	}})
}
