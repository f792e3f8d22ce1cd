package httpapi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"

	"github.com/gofiber/fiber/v2"

	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/app/evaluation"
	"github.com/mcpd/mcpd/domain/scoring"
	"github.com/mcpd/mcpd/domain/signal"
)

const mostErrorsListed = 1000

func (s *Server) evaluateTraces(r *request) (any, error) {
	wanted, err := readBody(s, r, wire.ReadEvaluation)
	if err != nil {
		return nil, err
	}
	scorers, err := s.Quality.Grader.Choose(wanted.Scorers)
	if err != nil {
		return nil, err
	}
	if user := &wanted.Filter.Correlation[signal.UserID]; *user != "" {
		*user = s.Redactor.Identifier(*user)
	}
	err = s.stream(r, evaluationParts(s.Quality.Evaluate.Run(r.untimed(), r.project, scorers, wanted.Filter, wanted.Limit)))
	r.http.Set(fiber.HeaderContentType, fiber.MIMEApplicationJSON)
	return nil, err
}

// evaluationParts writes an Evaluation a trace at a time, with the scores first.
func evaluationParts(traces iter.Seq2[[]evaluation.Outcome, error]) iter.Seq2[wire.Line, error] {
	return func(yield func(wire.Line, error) bool) {
		const opening = `{"scores":[`
		rest, separator := wire.Evaluation{Errors: []wire.EvaluationError{}}, ""
		if !yield(wire.Line{Text: []byte(opening)}, nil) {
			return
		}
		for outcomes, err := range traces {
			part := wire.Line{Text: []byte{}}
			for _, outcome := range outcomes {
				if outcome.Name != "" {
					part.Traces = []string{outcome.TraceID}
				}
				if outcome.Score != nil {
					text, encodingErr := json.Marshal(wire.FromScore(outcome.Score))
					part.Text, separator, err = append(append(part.Text, separator...), text...), ",\n", cmp.Or(err, encodingErr)
				} else if rest.ErrorCount++; rest.ErrorCount <= mostErrorsListed {
					rest.Errors = append(rest.Errors, wire.EvaluationError{TraceID: outcome.TraceID, Name: outcome.Name, Error: outcome.Err.Error()})
				}
			}
			if rest.Traces += int64(len(part.Traces)); !yield(part, err) {
				return
			}
		}
		failures, err := json.Marshal(rest.Errors)
		yield(wire.Line{Text: fmt.Appendf(nil, `],"errors":%s,"error_count":%d,"traces":%d}`, failures, rest.ErrorCount, rest.Traces)}, err)
	}
}

func (s *Server) createScoringRule(r *request) (any, error) {
	rule, err := readBody(s, r, wire.ReadRule)
	if err == nil {
		rule, err = evaluation.SaveRule{Library: s.Quality.Library, Grader: s.Quality.Grader}.Run(r.ctx, r.project, rule)
	}
	r.filter = rule.ID
	r.http.Status(fiber.StatusCreated)
	return wire.FromScoringRule(r.projectName, rule), err
}

func (s *Server) listScoringRules(r *request) (any, error) {
	page, err := pageOf(r, s.Quality.Rules, "")
	return wire.ScoringRuleList{Paged: paged(page.Next), Items: wire.Each(page.Items, func(rule scoring.Rule) wire.ScoringRule {
		return wire.FromScoringRule(r.projectName, rule)
	})}, err
}
