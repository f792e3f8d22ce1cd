package httpapi

import (
	"cmp"

	"github.com/gofiber/fiber/v2"

	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/app/evaluation"
	"github.com/mcpd/mcpd/domain/experiment"
	"github.com/mcpd/mcpd/domain/fault"
)

func (s *Server) createExperiment(r *request) (any, error) {
	wanted, err := readBody(s, r, wire.ReadExperiment)
	if err == nil {
		err = s.enterOwner(r, wanted.DatasetID)
	}
	if err != nil {
		return nil, err
	}
	e, err := evaluation.BeginExperiment{Library: s.Quality.Library, Grader: s.Quality.Grader}.Run(r.ctx, r.project, wanted.Experiment, wanted.RawMetadata)
	r.http.Status(fiber.StatusCreated)
	return wire.FromExperiment(r.projectName, e, experiment.Summary{}), err
}

func (s *Server) showExperiment(r *request, e experiment.Experiment) (wire.Experiment, error) {
	summary, err := evaluation.CompareExperiments{Library: s.Quality.Library}.Summary(r.ctx, r.project, e.ID)
	return wire.FromExperiment(r.projectName, e, summary), err
}

func (s *Server) getExperiment(r *request) (any, error) {
	e, err := s.Quality.Experiments.Get(r.ctx, r.project, r.ownedID())
	if err != nil {
		return nil, err
	}
	return s.showExperiment(r, e)
}

func (s *Server) listExperiments(r *request) (any, error) {
	page, err := pageOf(r, s.Quality.Experiments, r.text("dataset_id"))
	list := wire.ExperimentList{Items: make([]wire.Experiment, len(page.Items)), Paged: paged(page.Next)}
	for i := 0; i < len(page.Items) && err == nil; i++ {
		list.Items[i], err = s.showExperiment(r, page.Items[i])
	}
	return list, err
}

func (s *Server) setExperimentVerdict(r *request) (any, error) {
	verdict, err := readBody(s, r, wire.ReadVerdict)
	if err == nil {
		err = evaluation.SetVerdict{Library: s.Quality.Library}.Run(r.ctx, r.project, r.ownedID(), verdict)
	}
	return wire.ExperimentVerdict{Verdict: verdict}, err
}

func (s *Server) addExperimentResults(r *request) (any, error) {
	e, err := s.Quality.Experiments.Get(r.ctx, r.project, r.ownedID())
	if err == nil && len(e.Scorers) > 0 {
		err = r.alsoRead()
	}
	if err != nil {
		return nil, err
	}
	drafts, err := readBody(s, r, wire.ReadResults)
	if err != nil {
		return nil, err
	}
	results, err := evaluation.RecordResults{Library: s.Quality.Library, Grader: s.Quality.Grader}.Run(r.untimed(), r.project, e, drafts)
	for _, result := range results {
		r.served = append(r.served, result.Key().Links()...)
	}
	r.http.Status(fiber.StatusCreated)
	return wire.ExperimentResults{Items: wire.Each(results, wire.FromResult)}, err
}

func (s *Server) listExperimentResults(r *request) (any, error) {
	page, err := pageOf(r, s.Quality.Results, r.ownedID())
	return wire.ExperimentResultList{Items: wire.Each(page.Items, wire.FromResult), Paged: paged(page.Next)}, err
}

func (s *Server) compareExperiments(r *request) (any, error) {
	in := s.read(r)
	paging := in.paging()
	if err := cmp.Or(s.enterOwner(r, r.text("candidate")), in.err); err != nil {
		return nil, err
	}
	candidate, candidateErr := s.Quality.Experiments.Get(r.ctx, r.project, r.text("candidate"))
	baseline, err := s.Quality.Experiments.Get(r.ctx, r.project, r.text("baseline"))
	if err = cmp.Or(candidateErr, err); fault.Is(err, fault.NotFound) {
		return nil, r.missing()
	} else if err != nil {
		return nil, err
	}
	c, err := evaluation.CompareExperiments{Library: s.Quality.Library}.Run(r.ctx, r.project, baseline, candidate, experiment.Change(r.text("change")), paging)
	for _, pair := range c.Page.Items {
		r.served = append(r.served, c.Items[pair.ItemID].Key().Links()...)
		for _, side := range []*experiment.Result{pair.Baseline, pair.Candidate} {
			if side != nil {
				r.served = append(r.served, side.Key().Links()...)
			}
		}
	}
	answer := wire.FromComparison(r.projectName, baseline, candidate, c.Comparison, c.Page.Items, c.Items)
	answer.Paged = paged(c.Page.Next)
	return answer, err
}
