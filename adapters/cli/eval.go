package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/domain/experiment"
	"github.com/mcpd/mcpd/domain/scoring"
	"github.com/mcpd/mcpd/domain/value"
)

type evalCommand struct {
	Daemon   client        `embed:""`
	Dataset  string        `required:"" env:"-" placeholder:"NAME" help:"The dataset's name or id."`
	Scorer   []string      `required:"" env:"-" sep:"none" placeholder:"SCORER" help:"NAME, NAME:PARAMETER=VALUE,… or a JSON object; repeat the flag for more."`
	Name     string        `env:"-" placeholder:"NAME" help:"The experiment's name (default: the time)."`
	Baseline string        `env:"-" placeholder:"NAME" help:"The name or id of the experiment to compare with (default: the dataset's newest that passed with these scorers)."`
	FailOn   string        `env:"-" enum:"case,mean,significant,never" default:"case" placeholder:"WHAT" help:"What a regression is: case (any got worse), mean (a score's fell), significant (its 95% interval is below 0) or never (default: ${default})."`
	MinScore float64       `env:"-" placeholder:"SHARE" help:"Also fail if a score's mean is below this."`
	Jobs     int           `env:"-" default:"4" placeholder:"N" help:"How many cases run at once (default: ${default})."`
	Timeout  time.Duration `env:"-" default:"2m" placeholder:"TIME" help:"How long one case may take (default: ${default})."`
	Command  []string      `arg:"" help:"After --, the command to run. It reads a case's input on standard input, and writes its answer to standard output."`

	scorers    scoring.Choices
	scoreNames []string
}

func (c *evalCommand) Validate(command *kong.Context) error {
	if c.Jobs < 1 || c.Timeout <= 0 || !(c.MinScore >= 0 && c.MinScore <= 1) {
		return errors.New("--jobs must be 1 or more, --timeout above 0, and --min-score from 0 to 1")
	}
	c.scorers = wire.Each(c.Scorer, scorerChoice)
	parsed, err := c.scorers.Parse()
	if err != nil {
		return fmt.Errorf("--scorer: %w", err)
	}
	c.scoreNames = wire.Each(parsed, func(s scoring.Scorer) string { return s.Name })
	return c.Daemon.check(command)
}

// nextParameter finds a comma that begins another parameter. Any other comma is part of a value.
var nextParameter = func() *regexp.Regexp {
	names := []string{"as"}
	for _, entry := range scoring.Catalogue {
		names = append(names, wire.Each(entry.Parameters, func(p scoring.Parameter) string { return p.Name })...)
	}
	return regexp.MustCompile(`,((?:` + strings.Join(names, "|") + `)=)`)
}()

func scorerChoice(flag string) json.RawMessage {
	if strings.HasPrefix(strings.TrimSpace(flag), "{") {
		return json.RawMessage(flag)
	}
	name, parameters, _ := strings.Cut(flag, ":")
	choice := value.Object{}.With("name", value.String(name))
	for parameter := range strings.SplitSeq(nextParameter.ReplaceAllString(parameters, "\x00$1"), "\x00") {
		if key, text, _ := strings.Cut(parameter, "="); parameter != "" {
			choice = append(choice, value.Member{Key: key, Value: value.String(text)})
		}
	}
	return wire.FromValue(choice)
}

func (c *evalCommand) Run(ctx context.Context) error {
	if _, err := exec.LookPath(c.Command[0]); err != nil {
		return err
	}
	cases, datasetID, err := c.readCases(ctx)
	if err != nil {
		return err
	}
	baseline, err := c.findBaseline(ctx, datasetID)
	if err != nil {
		return err
	}
	var e wire.Experiment
	request := wire.ExperimentRequest{DatasetID: datasetID, Name: wire.Optional(c.Name), Scorers: c.scorers}
	if err := c.Daemon.exchange(ctx, http.MethodPost, "/v1/api/experiments", nil, request, &e); err != nil {
		return err
	}
	report := evalReport{baseline: baseline}
	if report.troubles, err = c.runCases(ctx, e, cases); err == nil {
		err = c.Daemon.exchange(ctx, http.MethodGet, "/v1/api/experiments/"+e.ID, nil, nil, &report.experiment)
	}
	if err == nil && baseline != nil {
		query := url.Values{"baseline": {baseline.ID}, "candidate": {e.ID}, "change": {"worse"}, "limit": {strconv.Itoa(mostCasesShown)}}
		err = c.Daemon.exchange(ctx, http.MethodGet, "/v1/api/experiments/compare", query, nil, &report.comparison)
	}
	if err != nil {
		return err
	}
	fmt.Print(report)
	return c.conclude(ctx, e.ID, c.objections(report))
}

func (c *evalCommand) conclude(ctx context.Context, id string, objections []string) error {
	verdict := wire.ExperimentVerdict{Verdict: experiment.Passed}
	if len(objections) > 0 {
		verdict.Verdict = experiment.Failed
	}
	err := c.Daemon.exchange(ctx, http.MethodPut, "/v1/api/experiments/"+id+"/verdict", nil, verdict, &verdict)
	if len(objections) > 0 {
		return errors.Join(errors.New("failed: "+strings.Join(objections, "; ")), err)
	}
	if err == nil {
		fmt.Println("\nPassed.")
	}
	return err
}

// readCases leaves out those that an erasure has emptied.
func (c *evalCommand) readCases(ctx context.Context) (cases []wire.DatasetItem, datasetID string, _ error) {
	d, err := first(ctx, &c.Daemon, "/v1/api/datasets", url.Values{}, func(d wire.Dataset) bool { return d.Name == c.Dataset || d.ID == c.Dataset })
	if d == nil {
		return nil, "", cmp.Or(err, fmt.Errorf("the project has no dataset %q; see --project", c.Dataset))
	}
	c.Daemon.Project = d.Project
	_, err = first(ctx, &c.Daemon, "/v1/api/datasets/"+url.PathEscape(d.ID)+"/items", url.Values{"sort": {"oldest"}, "limit": {"500"}}, func(item wire.DatasetItem) bool {
		if !item.Erased {
			cases = append(cases, item)
		}
		return false
	})
	if err == nil && len(cases) == 0 {
		err = fmt.Errorf("the dataset %q has no cases to run", d.Name)
	}
	return cases, d.ID, err
}

// findBaseline returns nil if none was asked for and none with a score of this run has passed.
// It prefers one with all of them, so that runs with other scorers do not open each other's gates.
func (c *evalCommand) findBaseline(ctx context.Context, datasetID string) (*wire.Experiment, error) {
	var partial *wire.Experiment
	found, err := first(ctx, &c.Daemon, "/v1/api/experiments", url.Values{"dataset_id": {datasetID}, "limit": {"5"}}, func(e wire.Experiment) bool {
		if c.Baseline != "" {
			return e.Name == c.Baseline || e.ID == c.Baseline
		}
		if e.Verdict == nil || *e.Verdict != experiment.Passed {
			return false
		}
		shared := slices.DeleteFunc(slices.Clone(e.Summary.Scores), func(s wire.ScoreSummary) bool { return !slices.Contains(c.scoreNames, s.Name) })
		if partial == nil && len(shared) > 0 {
			partial = &e
		}
		return len(shared) == len(c.scoreNames)
	})
	if found == nil && err == nil && c.Baseline != "" {
		err = fmt.Errorf("--baseline: the dataset has no experiment %q", c.Baseline)
	}
	return cmp.Or(found, partial), err
}
