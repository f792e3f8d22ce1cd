package shelf

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/domain/alert"
	"github.com/mcpd/mcpd/domain/dataset"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/experiment"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/scoring"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// Archive implements ports.DocumentArchive.
type Archive struct {
	Store    Store
	Redactor *redaction.Redactor
}

// archived is one kind of document that an export carries.
type archived struct {
	kind    document.Kind
	restore func(*redaction.Redactor, []byte) (document.Document, error)
}

type restorable[T any] interface {
	document.Storable
	Restored(*redaction.Redactor) (T, error)
}

// archivedKinds has each owner before what belongs to it.
var archivedKinds = []archived{
	archive[dataset.Dataset](), archive[dataset.Item](), archive[experiment.Experiment](), archive[experiment.Result](),
	archive[scoring.Rule](), archive[alert.Alert](),
}

func archive[T restorable[T]]() archived {
	return archived{Of[T]{}.kind(), func(redactor *redaction.Redactor, body []byte) (none document.Document, _ error) {
		var thing T
		if json.Unmarshal(body, &thing) != nil { // its error could quote a payload
			return none, errors.New("one of its fields has the wrong type")
		}
		thing, err := thing.Restored(redactor)
		if key := thing.Key(); err == nil && (key.ID == "" || key.ID != signal.CleanText(key.ID)) {
			err = errors.New("it has no id that can be stored")
		}
		if err != nil {
			return none, err
		}
		return Encode(thing)
	}}
}

func indexOf(kind document.Kind) int {
	return slices.IndexFunc(archivedKinds, func(a archived) bool { return a.kind == kind })
}

// IsArchived reports whether exports carry documents of a kind.
func IsArchived(kind document.Kind) bool { return indexOf(kind) >= 0 }

// ExportDocuments implements ports.DocumentArchive.
func (a Archive) ExportDocuments(ctx context.Context, project tenancy.Project, traceIDs []string) iter.Seq2[document.Document, error] {
	return func(yield func(document.Document, error) bool) {
		for _, kind := range archivedKinds {
			for d, err := range filter.Walk(pageSize, func(paging filter.Paging) (filter.Page[document.Document], error) {
				return a.Store.ListDocuments(ctx, project, document.Query{Kind: kind.kind, Traces: traceIDs, Rising: true}, paging)
			}) {
				if err == nil && d.Kind == alert.Kind { // restoring drops its webhook
					d, err = kind.restore(a.Redactor, d.Body)
				}
				if !yield(d, err) || err != nil {
					return
				}
			}
		}
	}
}

// RestoreDocuments implements ports.DocumentArchive.
func (a Archive) RestoreDocuments(ctx context.Context, project tenancy.Project, documents []document.Document) (map[int]error, error) {
	rejected, restored, last := map[int]error{}, map[int]document.Document{}, map[[2]string]int{}
	for i, given := range documents {
		d, err := archivedKinds[indexOf(given.Kind)].restore(a.Redactor, given.Body)
		if err != nil {
			rejected[i] = err
			continue
		}
		key := [2]string{string(d.Kind), d.ID}
		if earlier, repeated := last[key]; repeated {
			delete(restored, earlier)
		}
		restored[i], last[key] = d, i
	}
	if len(restored) == 0 {
		return rejected, nil
	}
	refused, err := a.Store.PutDocuments(ctx, project, slices.Collect(maps.Values(restored)))
	for i, d := range restored {
		if d.LinksToAny(refused) {
			rejected[i] = errors.New("its trace was erased")
		}
	}
	return rejected, err
}
