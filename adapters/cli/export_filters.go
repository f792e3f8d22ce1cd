package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"strings"
)

// exportFilters are the parameters of the export route. None has a variable, which would narrow an export unseen.
type exportFilters struct {
	From           *string  `name:"from" env:"-" placeholder:"TIME" help:"From this time (RFC 3339) or date on."`
	To             *string  `name:"to" env:"-" placeholder:"TIME" help:"Up to, but not including, this time or date."`
	Search         *string  `name:"search" parameter:"q" env:"-" short:"q" placeholder:"WORDS" help:"Traces that hold all these words."`
	Name           *string  `name:"name" env:"-" placeholder:"NAME" help:"Traces of this name."`
	Status         *string  `name:"status" env:"-" enum:"ok,error" placeholder:"ok|error" help:"Traces that ended so."`
	Tool           *string  `name:"tool" env:"-" placeholder:"TOOL" help:"Traces that called this tool."`
	Model          *string  `name:"model" env:"-" placeholder:"MODEL" help:"Traces that called this model."`
	Tag            *string  `name:"tag" env:"-" placeholder:"TAG" help:"Traces with this tag."`
	Environment    *string  `name:"environment" env:"-" placeholder:"TEXT" help:"Traces of this environment."`
	ServiceName    *string  `name:"service-name" env:"-" placeholder:"TEXT" help:"Traces of this service."`
	ServiceVersion *string  `name:"service-version" env:"-" placeholder:"TEXT" help:"Traces of this service version."`
	SessionID      *string  `name:"session-id" env:"-" placeholder:"ID" help:"Traces of this session."`
	ThreadID       *string  `name:"thread-id" env:"-" placeholder:"ID" help:"Traces of this thread."`
	UserID         *string  `name:"user-id" env:"-" placeholder:"ID" help:"Traces of this person: the raw id or its digest."`
	ResourceID     *string  `name:"resource-id" env:"-" placeholder:"ID" help:"Traces of this resource."`
	RunID          *string  `name:"run-id" env:"-" placeholder:"ID" help:"Traces of this run."`
	RequestID      *string  `name:"request-id" env:"-" placeholder:"ID" help:"Traces of this request."`
	ExperimentID   *string  `name:"experiment-id" env:"-" placeholder:"ID" help:"Traces of this experiment."`
	Release        *string  `name:"release" env:"-" placeholder:"TEXT" help:"Traces of this release."`
	MinDurationMs  *float64 `name:"min-duration-ms" env:"-" placeholder:"MS" help:"Traces that took at least this long."`
	MaxDurationMs  *float64 `name:"max-duration-ms" env:"-" placeholder:"MS" help:"Traces that took at most this long."`
	MinCostUSD     *float64 `name:"min-cost-usd" env:"-" placeholder:"USD" help:"Traces that cost at least this much."`
	MaxCostUSD     *float64 `name:"max-cost-usd" env:"-" placeholder:"USD" help:"Traces that cost at most this much."`
	ScoreName      *string  `name:"score-name" env:"-" placeholder:"NAME" help:"Traces with a score of this name."`
	MinScore       *float64 `name:"min-score" env:"-" placeholder:"N" help:"Traces with a score of at least this."`
	MaxScore       *float64 `name:"max-score" env:"-" placeholder:"N" help:"Traces with a score of at most this."`
}

// query refuses an empty value, as an unset shell variable gives, since it would select everything.
func (f exportFilters) query() (url.Values, error) {
	query := url.Values{}
	for field, value := range reflect.ValueOf(f).Fields() {
		if value.IsNil() {
			continue
		}
		flag, text := field.Tag.Get("name"), fmt.Sprint(value.Elem())
		if text == "" {
			return nil, errors.New("--" + flag + " is empty")
		}
		query.Set(cmp.Or(field.Tag.Get("parameter"), strings.ReplaceAll(flag, "-", "_")), text)
	}
	return query, nil
}
