package wire

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mcpd/mcpd/domain/dataset"
	"github.com/mcpd/mcpd/domain/experiment"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/scoring"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

func (f *fields) scorers() scoring.Choices {
	return Each(f.array("scorers"), func(choice value.Value) json.RawMessage {
		if name, bare := choice.(value.String); bare {
			choice = value.Object{{Key: "name", Value: name}}
		}
		return FromValue(choice)
	})
}

// Named is a request that may name its project.
type Named[T any] struct {
	Thing   T
	Project string
}

// ReadDataset reads a DatasetRequest.
func ReadDataset(body value.Value) (Named[dataset.Dataset], error) {
	return readObject(body, func(f *fields) Named[dataset.Dataset] {
		return Named[dataset.Dataset]{dataset.Dataset{Name: strings.TrimSpace(f.text("name")), Description: f.text("description")}, f.text("project")}
	})
}

// ReadCapture reads a CaptureRequest.
func ReadCapture(body value.Value) (Named[dataset.Capture], error) {
	return readObject(body, func(f *fields) Named[dataset.Capture] {
		f.needs("trace_id")
		return Named[dataset.Capture]{dataset.Capture{
			TraceID: f.hexID(f.text("trace_id"), signal.TraceID), SpanID: f.hexID(f.text("span_id"), signal.SpanID),
			Expected: f.any("expected"), Metadata: f.object("metadata"),
		}, f.text("project")}
	})
}

// NewExperiment is an experiment with its metadata as it was sent.
type NewExperiment struct {
	experiment.Experiment
	RawMetadata value.Value
}

// ReadExperiment reads an ExperimentRequest.
func ReadExperiment(body value.Value) (NewExperiment, error) {
	return readObject(body, func(f *fields) NewExperiment {
		f.needs("dataset_id")
		return NewExperiment{experiment.Experiment{DatasetID: f.text("dataset_id"), Name: f.text("name"), Scorers: f.scorers()}, f.any("metadata")}
	})
}

// ReadVerdict reads an ExperimentVerdict.
func ReadVerdict(body value.Value) (string, error) {
	return readObject(body, func(f *fields) string { return f.text("verdict") })
}

// ReadResults reads an ExperimentResultsRequest.
func ReadResults(body value.Value) ([]experiment.Draft, error) {
	return readObject(body, func(f *fields) []experiment.Draft {
		if n := len(f.array("items")); n == 0 || n > experiment.MostResultsAtOnce {
			f.mustBe("items", fmt.Sprintf("a list of 1 to %d results", experiment.MostResultsAtOnce))
			return nil
		}
		return each(f, "items", func(f *fields) experiment.Draft {
			return experiment.Draft{RawOutput: f.any("output"), Result: experiment.Result{
				ItemID: signal.CleanText(f.text("item_id")), Error: f.text("error"), TraceID: f.text("trace_id"), DurationMS: f.number("duration_ms"), CostUSD: f.number("cost_usd"),
				Scores: each(f, "scores", func(f *fields) experiment.Score {
					return experiment.Score{Name: f.text("name"), Value: f.finite("value"), Reason: f.text("reason")}
				}),
			}}
		})
	})
}

// Evaluating is what to score, and with what.
type Evaluating struct {
	Scorers scoring.Choices
	Filter  filter.Traces
	Limit   int // 0 for none
}

// ReadEvaluation reads an EvaluationRequest.
func ReadEvaluation(body value.Value) (Evaluating, error) {
	const mostIDs = 1000
	return readObject(body, func(f *fields) (e Evaluating) {
		var err error
		e.Scorers, e.Limit = f.scorers(), int(f.count("limit"))
		e.Filter, err = filter.Parse(f.raw("filter"))
		switch listed := f.any("trace_ids") != nil; {
		case err != nil:
			f.complain("%v", err)
		case len(e.Scorers) == 0:
			f.complain("%v", scoring.ErrNoScorers)
		case listed == (f.any("filter") != nil):
			f.complain(`give either trace_ids or a filter; "filter": {} is every trace`)
		case f.any("limit") != nil && (listed || e.Limit == 0):
			f.mustBe("limit", "1 or more, and goes only with a filter")
		case len(f.array("trace_ids")) > mostIDs:
			f.mustBe("trace_ids", "a list of at most 1,000; use a filter for more")
		case listed:
			e.Filter = filter.Among(Each(f.array("trace_ids"), func(id value.Value) string {
				return f.hexID(cmp.Or(value.Text(id), "none"), signal.TraceID)
			}))
		}
		return e
	})
}

// ReadRule reads a ScoringRuleRequest.
func ReadRule(body value.Value) (scoring.Rule, error) {
	return readObject(body, func(f *fields) scoring.Rule {
		return scoring.Rule{Name: f.text("name"), Filter: f.raw("filter"), SampleRate: f.finiteOr("sample_rate", 1), Scorers: f.scorers()}
	})
}
