// Package evaluation holds the use cases of datasets, experiments and scoring.
package evaluation

import (
	"context"
	"time"

	"github.com/mcpd/mcpd/domain/dataset"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/experiment"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/scoring"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
	"github.com/mcpd/mcpd/ports"
)

// Library is what the use cases keep, and what they need in order to add to it.
type Library struct {
	Datasets    ports.Shelf[dataset.Dataset]
	Items       ports.Shelf[dataset.Item]
	Experiments ports.Shelf[experiment.Experiment]
	Results     ports.Shelf[experiment.Result]
	Rules       ports.Shelf[scoring.Rule]
	Progress    ports.Shelf[document.Progress]

	Traces   ports.TraceReader
	Redactor *redaction.Redactor
	Now      func() time.Time
	NewID    func() string
}

func only(id string) document.Query { return document.Query{IDs: []string{id}} }

// at names the place in a request that a fault is about.
func at(place string, err error) error { return fault.New(fault.Invalid, "%s: %v", place, err) }

type erasable[T any] interface {
	document.Storable
	Emptied() T
}

// putOrEmpty stores things, and empties, in place, those that an erasure of their trace got ahead of.
func putOrEmpty[T erasable[T]](ctx context.Context, shelf ports.Shelf[T], project tenancy.Project, things []T) error {
	refused, err := shelf.Put(ctx, project, things...)
	if err != nil {
		return err
	}
	var emptied []T
	for i, thing := range things {
		if thing.Key().LinksToAny(refused) {
			things[i] = thing.Emptied()
			emptied = append(emptied, things[i])
		}
	}
	_, err = shelf.Put(ctx, project, emptied...)
	return err
}

// listed returns those of some traces that are stored.
func (l Library) listed(ctx context.Context, project tenancy.Project, traceIDs []string) ([]*trace.Trace, error) {
	if len(traceIDs) == 0 {
		return nil, nil
	}
	page, err := l.Traces.ListTraces(ctx, project, filter.Among(traceIDs), filter.Newest, filter.Paging{Limit: len(traceIDs)})
	return page.Items, err
}
