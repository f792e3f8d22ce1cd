// Package scoring judges an answer, or the trace that led to it, with a value from 0 to 1.
package scoring

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
	"github.com/mcpd/mcpd/domain/value"
)

const mostScorers = 32

// Subject is what is scored: a stored trace, or one case of an experiment. All of it is redacted.
type Subject struct {
	Input, Output value.Value
	Expected      value.Value  // nil unless a case says
	Trace         *trace.Trace // nil for a case whose code recorded none
	Spans         []*signal.Span
	Duration      *time.Duration
	Cost          *signal.Money
}

// OfTrace makes a subject of a stored trace.
func OfTrace(t trace.Served) Subject {
	input, output := trace.Exchange(t.Spans)
	return Subject{Input: input, Output: output, Trace: t.Trace, Spans: t.Spans, Duration: new(t.Duration()), Cost: t.KnownCost()}
}

func (s Subject) answer() string { return trace.AnswerText(s.Output) }

// Verdict is a value from 0 to 1, where higher is better. Only a judge's reason may quote the subject.
type Verdict struct {
	Value  float64
	Reason string
}

// check's error says why the subject cannot be scored, which is never the same as a score of 0.
type check func(Subject) (Verdict, error)

func passIf(passed bool, yes, no string) (Verdict, error) {
	if passed {
		return Verdict{1, yes}, nil
	}
	return Verdict{0, no}, nil
}

// Scorer is an entry of the catalogue with its parameters.
type Scorer struct {
	Name   string // of its scores
	Kind   string // its entry's name
	Rubric Rubric // set for the judge, which has no Score of its own
	Score  check
}

// IsJudge reports whether a model has to be asked.
func (s Scorer) IsJudge() bool { return s.Kind == JudgeName }

// Choices is scorers as a request names them, and as they are stored: each a name, or an object of a name and parameters.
type Choices []json.RawMessage

// Parse's error names the scorer and the parameter at fault.
func (c Choices) Parse() (scorers []Scorer, _ error) {
	if len(c) > mostScorers {
		return nil, fault.New(fault.Invalid, "scorers may list at most %d", mostScorers)
	}
	for i, text := range c {
		scorer, err := parseChoice(text)
		if err == nil && slices.ContainsFunc(scorers, func(other Scorer) bool { return other.Name == scorer.Name }) {
			err = fmt.Errorf(`an earlier score is named %q too; give one another name with "as"`, scorer.Name)
		}
		if err != nil {
			return nil, fault.New(fault.Invalid, "scorers[%d]: %v", i, err)
		}
		scorers = append(scorers, scorer)
	}
	return scorers, nil
}

func parseChoice(text json.RawMessage) (Scorer, error) {
	choice, _ := value.Parse([]byte(text))
	name := cmp.Or(value.Text(choice), value.Text(value.At(choice, "name")))
	at := slices.IndexFunc(Catalogue, func(e Entry) bool { return e.Name == name })
	if name == "" {
		return Scorer{}, errors.New(`it must be an object with a name, such as {"name": "exact_match"}`)
	} else if at < 0 {
		return Scorer{}, fmt.Errorf("no scorer is named %.64q; GET /v1/api/scorers lists them", name)
	}
	entry := Catalogue[at]
	members, _ := choice.(value.Object)
	given, err := entry.read(members)
	scorer := Scorer{Name: name, Kind: name}
	if err == nil && scorer.IsJudge() {
		scorer.Name, scorer.Rubric, err = chooseRubric(given)
	} else if err == nil {
		scorer.Score, err = entry.build(given)
	}
	if err != nil {
		return Scorer{}, fmt.Errorf("%s: %w", name, err)
	}
	scorer.Name = cmp.Or(value.Text(members.Get("as")), scorer.Name)
	return scorer, document.CheckName("as", scorer.Name)
}
