package evaluation

import (
	"context"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/domain/dataset"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/experiment"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// CompareExperiments reads experiments' results, alone or side by side.
type CompareExperiments struct{ Library }

// Compared is the totals of a comparison, and one page of its cases with their payloads.
type Compared struct {
	experiment.Comparison
	Page  filter.Page[experiment.Pair]
	Items map[string]dataset.Item // by id; those that are still there
}

// Summary adds up one experiment's results.
func (uc CompareExperiments) Summary(ctx context.Context, project tenancy.Project, id string) (summary experiment.Summary, _ error) {
	for result, err := range uc.Results.Each(ctx, project, document.Query{Parent: id}) {
		if err != nil {
			return summary, err
		}
		summary.Add(result)
	}
	return summary, nil
}

// Run lists only the cases with a change, unless that is "". It holds no payloads but the page's.
func (uc CompareExperiments) Run(ctx context.Context, project tenancy.Project, baseline, candidate experiment.Experiment, change experiment.Change, paging filter.Paging) (c Compared, _ error) {
	if baseline.DatasetID != candidate.DatasetID {
		return c, fault.New(fault.Invalid, "the two experiments are of different datasets")
	}
	var sides [2][]experiment.Result
	for i, id := range []string{baseline.ID, candidate.ID} {
		for result, err := range uc.Results.Each(ctx, project, document.Query{Parent: id}) {
			if err != nil {
				return c, err
			}
			sides[i] = append(sides[i], result.Numbers())
		}
	}
	c.Comparison = experiment.Compare(sides[0], sides[1])
	c.Page = filter.PageOf(slices.DeleteFunc(slices.Clone(c.Pairs), func(p experiment.Pair) bool {
		return change != "" && p.Change != change || paging.After != nil && p.Position().Compare(*paging.After) <= 0
	}), paging.Limit, experiment.Pair.Position)
	err := uc.fill(ctx, project, candidate.DatasetID, &c)
	return c, err
}

func (uc CompareExperiments) fill(ctx context.Context, project tenancy.Project, datasetID string, c *Compared) error {
	itemIDs, places := []string{}, map[string]*experiment.Result{}
	for _, pair := range c.Page.Items {
		itemIDs = append(itemIDs, dataset.ItemID(datasetID, pair.ItemID))
		for _, side := range []*experiment.Result{pair.Baseline, pair.Candidate} {
			if side != nil {
				places[side.Key().ID] = side
			}
		}
	}
	results, err := uc.Results.All(ctx, project, document.Query{IDs: slices.AppendSeq([]string{}, maps.Keys(places))})
	if err != nil {
		return err
	}
	for _, result := range results {
		*places[result.Key().ID] = result
	}
	items, err := uc.Items.All(ctx, project, document.Query{IDs: itemIDs})
	c.Items = map[string]dataset.Item{}
	for _, item := range items {
		c.Items[item.ID] = item
	}
	return err
}
