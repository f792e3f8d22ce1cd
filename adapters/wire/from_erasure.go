package wire

import "github.com/mcpd/mcpd/domain/erasure"

// FromReport converts the report of an erasure in the named project.
func FromReport(project string, r erasure.Report) ErasureReport {
	return ErasureReport{
		Project: project, Traces: r.Traces, Spans: r.Spans, Logs: r.Logs, Metrics: r.Metrics, Scores: r.Scores, Feedback: r.Feedback,
		Deleted: r.Deleted(), AspectNotesErased: r.Notes, DatasetItemsErased: int64(len(r.Cases.Items)), Datasets: list(r.Cases.Datasets()), DeletesPending: r.DeletesPending,
		RunsErased: int64(len(r.Runs.Finished)), RunsInFlight: int64(len(r.Runs.InFlight)),
		UnmatchableIdentifiers: r.OtherForm, UnsearchedKeys: r.UnsearchedKeys(), UnattributedTraces: r.UnattributedTraces(), Note: r.Note(),
	}
}
