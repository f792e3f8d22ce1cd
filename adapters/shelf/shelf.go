// Package shelf keeps typed things as documents of JSON, in whichever store it is given.
package shelf

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"

	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

const pageSize = 500

// Store holds the documents.
type Store interface {
	ports.DocumentWriter
	ports.DocumentReader
}

// Of implements ports.Shelf.
type Of[T document.Storable] struct{ Store Store }

func (Of[T]) kind() document.Kind { return (*new(T)).Key().Kind }

func (s Of[T]) query(q document.Query) document.Query {
	q.Kind = s.kind()
	return q
}

// Encode makes a document of a thing.
func Encode[T document.Storable](item T) (document.Document, error) {
	body, err := json.Marshal(item)
	return document.Document{Key: item.Key(), Body: body}, err
}

// Put implements ports.Shelf.
func (s Of[T]) Put(ctx context.Context, project tenancy.Project, items ...T) (refused map[string]bool, err error) {
	if len(items) == 0 {
		return nil, nil
	}
	documents := make([]document.Document, len(items))
	for i, item := range items {
		if documents[i], err = Encode(item); err != nil {
			return nil, err
		}
	}
	return s.Store.PutDocuments(ctx, project, documents)
}

// Add implements ports.Shelf.
func (s Of[T]) Add(ctx context.Context, project tenancy.Project, item T) (bool, error) {
	d, err := Encode(item)
	if err != nil {
		return false, err
	}
	return s.Store.AddDocument(ctx, project, d)
}

// Delete implements ports.Shelf.
func (s Of[T]) Delete(ctx context.Context, project tenancy.Project, q document.Query) (int64, error) {
	return s.Store.DeleteDocuments(ctx, project, s.query(q))
}

// Get implements ports.ShelfReader.
func (s Of[T]) Get(ctx context.Context, project tenancy.Project, id string) (none T, _ error) {
	page, err := s.List(ctx, project, document.Query{IDs: []string{signal.CleanText(id)}}, filter.Paging{Limit: 1})
	if err != nil {
		return none, err
	}
	if len(page.Items) == 0 {
		return none, document.Missing(s.kind())
	}
	return page.Items[0], nil
}

// List implements ports.ShelfReader.
func (s Of[T]) List(ctx context.Context, project tenancy.Project, q document.Query, paging filter.Paging) (filter.Page[T], error) {
	found, err := s.Store.ListDocuments(ctx, project, s.query(q), paging)
	if err != nil {
		return filter.Page[T]{}, err
	}
	page := filter.Page[T]{Items: make([]T, len(found.Items)), Next: found.Next}
	for i, d := range found.Items {
		if json.Unmarshal(d.Body, &page.Items[i]) != nil { // its error could quote a payload
			return filter.Page[T]{}, fault.Damaged(fmt.Errorf("a stored %s cannot be read", d.Kind))
		}
	}
	return page, nil
}

// Each implements ports.ShelfReader.
func (s Of[T]) Each(ctx context.Context, project tenancy.Project, q document.Query) iter.Seq2[T, error] {
	return filter.Walk(pageSize, func(paging filter.Paging) (filter.Page[T], error) { return s.List(ctx, project, q, paging) })
}

// All implements ports.ShelfReader.
func (s Of[T]) All(ctx context.Context, project tenancy.Project, q document.Query) (items []T, _ error) {
	if len(q.IDs) > pageSize { // or each page would send every id again
		first, second := q, q
		first.IDs, second.IDs = q.IDs[:len(q.IDs)/2], q.IDs[len(q.IDs)/2:]
		items, err := s.All(ctx, project, first)
		if err != nil {
			return nil, err
		}
		more, err := s.All(ctx, project, second)
		return append(items, more...), err
	}
	for item, err := range s.Each(ctx, project, q) {
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

// Count implements ports.ShelfReader.
func (s Of[T]) Count(ctx context.Context, project tenancy.Project, q document.Query) (map[string]int64, error) {
	return s.Store.CountDocuments(ctx, project, s.query(q))
}

// Owners implements ports.ShelfReader.
func (s Of[T]) Owners(ctx context.Context, reach tenancy.Reach, id string) (projects []tenancy.Project, _ error) {
	names, err := s.Store.DocumentOwners(ctx, reach, s.kind(), signal.CleanText(id))
	for _, name := range names {
		if project, err := reach.Enter(name); err == nil {
			projects = append(projects, project)
		}
	}
	return projects, err
}
