package httpapi

import (
	"context"
	"iter"

	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/app/alerts"
	"github.com/mcpd/mcpd/app/evaluation"
	"github.com/mcpd/mcpd/app/themes"
	"github.com/mcpd/mcpd/domain/alert"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

// Quality is what the routes of datasets, experiments, scoring, alerts and themes work with.
type Quality struct {
	evaluation.Library
	Grader   evaluation.Grader
	Evaluate evaluation.EvaluateTraces
	Alerts   alerts.EditAlerts
	Gauge    alerts.Gauge
	Themes   *themes.FindThemes
	Archive  ports.DocumentArchive
}

// owners are named by the spec's x-owner.
func (q Quality) owners() map[string]ports.Owners {
	return map[string]ports.Owners{
		"dataset": q.Datasets, "experiment": q.Experiments, "scoring_rule": q.Rules,
		alert.MonitorType: q.Alerts, alert.ObjectiveType: q.Alerts, "theme": q.Themes.Identities,
	}
}

func (s *Server) qualityHandlers() map[string]handler {
	remove := evaluation.Delete{Library: s.Quality.Library}
	return map[string]handler{
		"createDataset":      s.createDataset,
		"listDatasets":       s.listDatasets,
		"getDataset":         s.getDataset,
		"deleteDataset":      removing(remove.Dataset),
		"addDatasetItems":    s.addDatasetItems,
		"listDatasetItems":   s.listDatasetItems,
		"replaceDatasetItem": s.replaceDatasetItem,
		"deleteDatasetItem":  s.deleteDatasetItem,
		"exportDataset":      s.exportDataset,
		"captureIntoDataset": s.captureIntoDataset,

		"createExperiment":      s.createExperiment,
		"listExperiments":       s.listExperiments,
		"compareExperiments":    s.compareExperiments,
		"getExperiment":         s.getExperiment,
		"deleteExperiment":      removing(remove.Experiment),
		"setExperimentVerdict":  s.setExperimentVerdict,
		"addExperimentResults":  s.addExperimentResults,
		"listExperimentResults": s.listExperimentResults,

		"listScorers":       func(*request) (any, error) { return wire.FromCatalogue(s.Quality.Grader.Judge != nil), nil },
		"evaluateTraces":    s.evaluateTraces,
		"createScoringRule": s.createScoringRule,
		"listScoringRules":  s.listScoringRules,
		"deleteScoringRule": removing(remove.Rule),

		"createMonitor": s.createAlert, "createObjective": s.createAlert,
		"listMonitors": s.listAlerts, "listObjectives": s.listAlerts,
		"getMonitor": s.withAlert(s.showAlert), "getObjective": s.withAlert(s.showAlert),
		"replaceMonitor": s.withAlert(s.replaceAlert), "replaceObjective": s.withAlert(s.replaceAlert),
		"deleteMonitor": s.withAlert(s.deleteAlert), "deleteObjective": s.withAlert(s.deleteAlert),
		"listMonitorNotices": s.withAlert(s.listNotices), "listObjectiveNotices": s.withAlert(s.listNotices),

		"listThemes":        s.listThemes,
		"getThemeFlow":      s.getThemeFlow,
		"getTheme":          s.withTheme(getTheme),
		"listThemeHistory":  s.withTheme(listThemeHistory),
		"listThemeExamples": s.withTheme(listThemeExamples),
	}
}

func removing(remove func(context.Context, tenancy.Project, string) (int64, error)) handler {
	return func(r *request) (any, error) {
		deleted, err := remove(r.untimed(), r.project, r.ownedID())
		return wire.Removed{Deleted: deleted}, err
	}
}

// pageOf reads the page that a request asks for of what belongs to a parent, or of all for "", and notes the traces whose text it holds.
func pageOf[T document.Storable](r *request, shelf ports.ShelfReader[T], parent string) (filter.Page[T], error) {
	in := reading{params: r.params}
	paging := in.paging()
	if in.err != nil {
		return filter.Page[T]{}, in.err
	}
	page, err := shelf.List(r.ctx, r.project, document.Query{Parent: parent, Rising: r.text("sort") == "oldest"}, paging)
	for _, thing := range page.Items {
		r.served = append(r.served, thing.Key().Links()...)
	}
	return page, err
}

// withCases adds the cases and results that erasing the request's person would empty.
func (s *Server) withCases(r *request, lines iter.Seq2[wire.Line, error]) iter.Seq2[wire.Line, error] {
	ctx, project, userID := r.untimed(), r.project, r.text("user_id")
	return joined(lines, func(yield func(wire.Line, error) bool) {
		report, err := s.EraseSubject.Count(ctx, project, userID)
		if err != nil {
			yield(wire.Line{}, err)
		} else if len(report.TraceIDs) > 0 {
			documentLines(s.Quality.Archive.ExportDocuments(ctx, project, report.TraceIDs))(yield)
		}
	})
}
