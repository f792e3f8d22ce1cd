package sqlstore

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/tenancy"
)

const documentColumns = "kind, id, parent, rank, trace_id, other_trace_id, body"

// linkedDocuments selects a row if a document holds text of a trace. It takes the project as ?1 and the trace's id as ?2.
const linkedDocuments = `SELECT 1 FROM documents WHERE project = ?1 AND trace_id = ?2
	UNION ALL SELECT 1 FROM documents WHERE project = ?1 AND other_trace_id = ?2`

type documentRow struct{ document.Document }

func (r *documentRow) fields() []any {
	return []any{(*string)(&r.Kind), &r.ID, &r.Parent, &r.Rank, (*optional)(&r.Traces[0]), (*optional)(&r.Traces[1]), &r.Body}
}

// removal is the key under which a BeforeRemoval's context holds the store's transaction.
type removal struct{ *writer }

// change joins a removal's transaction, which would otherwise wait for this one for ever.
func (s *Store) change(ctx context.Context, project tenancy.Project, work func(*writeTx) error) error {
	if tx, ok := ctx.Value(removal{s.writer}).(*writeTx); ok {
		return work(tx)
	}
	return s.writer.do(project.Name(), work)
}

func readJoined[T any](ctx context.Context, s *Store, work func(*session) (T, error)) (T, error) {
	if tx, ok := ctx.Value(removal{s.writer}).(*writeTx); ok {
		return work(tx.session)
	}
	return read(ctx, s.db, work)
}

// whereAmong binds the whole list as one value, since an engine takes only so many.
func (s *session) whereAmong(q selection, column string, values []string) {
	q.where(column+" IN ("+s.valuesOf("?")+")", jsonList(values))
}

func jsonList(values []string) string {
	text, _ := json.Marshal(append([]string{}, values...)) // strings always encode
	return string(text)
}

// selectDocuments restates document.Query.Admits. It names the index, since SQLite would sooner walk a whole kind in order.
func (s *session) selectDocuments(columns, project string, query document.Query) selection {
	q := s.selectFrom("documents", columns)
	switch {
	case query.Traces != nil:
		linked := "SELECT id FROM documents INDEXED BY documents_by_%s WHERE project = ? AND %s IN (" + s.valuesOf("?") + ")"
		q = s.selectFrom("documents INDEXED BY documents_by_id", columns)
		q.where("id IN ("+fmt.Sprintf(linked, "trace", "trace_id")+" AND kind = ? UNION ALL "+fmt.Sprintf(linked, "other_trace", "other_trace_id")+" AND kind = ?)",
			slices.Repeat([]any{project, jsonList(query.Traces), string(query.Kind)}, 2)...)
	case query.IDs != nil:
		q = s.selectFrom("documents INDEXED BY documents_by_id", columns)
	}
	if query.IDs != nil {
		s.whereAmong(q, "id", query.IDs)
	}
	q.where("kind = ?", string(query.Kind))
	q.where("project = ?", project)
	q.whereIs("parent", query.Parent)
	between(q, "rank", query.Ranks)
	return q
}

// ListDocuments implements ports.DocumentReader.
func (s *Store) ListDocuments(ctx context.Context, project tenancy.Project, query document.Query, paging filter.Paging) (filter.Page[document.Document], error) {
	return readJoined(ctx, s, func(s *session) (filter.Page[document.Document], error) {
		q := s.selectDocuments(documentColumns, project.Name(), query)
		if after := paging.After; !query.Rising {
			q.page("rank", "id", after, paging.Limit+1)
		} else if q.OrderExpr("rank, id DESC").Limit(int64(paging.Limit + 1)); after != nil {
			q.where("rank >= ?", -after.Key)
			q.where("rank > ? OR id < ?", -after.Key, after.ID)
		}
		found, err := s.documents(q)
		return filter.PageOf(found, paging.Limit, func(d document.Document) filter.Position { return query.Position(d.Key) }), err
	})
}

func (s *session) documents(q selection) (found []document.Document, _ error) {
	rows, err := fetch[documentRow](s, q)
	for _, row := range rows {
		found = append(found, row.Document)
	}
	return found, err
}

// keysOf reads no bodies.
func (s *session) keysOf(project string, query document.Query) ([]document.Document, error) {
	return s.documents(s.selectDocuments("kind, id, parent, rank, trace_id, other_trace_id, NULL", project, query))
}

type parentCount struct {
	parent string
	count  int64
}

func (r *parentCount) fields() []any { return []any{&r.parent, &r.count} }

// CountDocuments implements ports.DocumentReader.
func (s *Store) CountDocuments(ctx context.Context, project tenancy.Project, query document.Query) (map[string]int64, error) {
	return readJoined(ctx, s, func(s *session) (map[string]int64, error) {
		q, counts := s.selectDocuments("parent, count(*)", project.Name(), query), map[string]int64{}
		q.GroupExpr("parent")
		rows, err := fetch[parentCount](s, q)
		for _, row := range rows {
			counts[row.parent] = row.count
		}
		return counts, err
	})
}

// DocumentOwners implements ports.DocumentReader.
func (s *Store) DocumentOwners(ctx context.Context, reach tenancy.Reach, kind document.Kind, id string) ([]string, error) {
	names, err := read(ctx, s.db, func(s *session) ([]string, error) {
		if id == "" {
			return column[string](s, "SELECT DISTINCT project FROM documents WHERE kind = ? ORDER BY project", string(kind))
		}
		return column[string](s, "SELECT project FROM documents WHERE kind = ? AND id = ? ORDER BY project", string(kind), id)
	})
	return slices.DeleteFunc(names, func(name string) bool { return !reach.Covers(name) }), err
}

const addDocument = "INSERT INTO documents (project, " + documentColumns + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (kind, id, project) DO "

func (tx *writeTx) insertDocument(project tenancy.Project, d document.Document, onConflict string) (int64, error) {
	if err := tx.noteProject(project, nil); err != nil {
		return 0, err
	}
	result, err := tx.exec(addDocument+onConflict, project.Name(), string(d.Kind), d.ID, d.Parent, d.Rank, (*optional)(&d.Traces[0]), (*optional)(&d.Traces[1]), d.Body)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// PutDocuments implements ports.DocumentWriter, in one transaction.
func (s *Store) PutDocuments(ctx context.Context, project tenancy.Project, documents []document.Document) (refused map[string]bool, _ error) {
	const replace = "UPDATE SET parent = excluded.parent, rank = excluded.rank, trace_id = excluded.trace_id, other_trace_id = excluded.other_trace_id, body = excluded.body"
	err := s.change(ctx, project, func(tx *writeTx) error {
		erased, err := column[string](tx.session, "SELECT anchor FROM erased_traces WHERE project = ? AND anchor IN ("+tx.valuesOf("?")+")",
			project.Name(), jsonList(document.LinksOf(documents)))
		if err != nil {
			return err
		}
		refused = filter.SetOf(erased)
		var replaced []document.Document
		for kind, ids := range document.IDsByKind(documents) {
			keys, err := tx.keysOf(project.Name(), document.Query{Kind: kind, IDs: ids})
			if replaced = append(replaced, keys...); err != nil {
				return err
			}
		}
		for _, d := range documents {
			if !d.LinksToAny(refused) {
				if _, err := tx.insertDocument(project, d, replace); err != nil {
					return err
				}
			}
		}
		return tx.unlink(project.Name(), replaced)
	})
	return refused, err
}

func (tx *writeTx) unlink(project string, gone []document.Document) error {
	for _, traceID := range document.LinksOf(gone) {
		if err := tx.dropUnusedLinks(project, traceID); err != nil {
			return err
		}
	}
	return nil
}

// AddDocument implements ports.DocumentWriter.
func (s *Store) AddDocument(ctx context.Context, project tenancy.Project, d document.Document) (bool, error) {
	var added int64
	err := s.change(ctx, project, func(tx *writeTx) (err error) {
		added, err = tx.insertDocument(project, d, "NOTHING")
		return err
	})
	return added > 0 && err == nil, err
}

// DeleteDocuments implements ports.DocumentWriter, in one transaction.
func (s *Store) DeleteDocuments(ctx context.Context, project tenancy.Project, query document.Query) (int64, error) {
	var gone []document.Document
	err := s.change(ctx, project, func(tx *writeTx) (err error) {
		if gone, err = tx.keysOf(project.Name(), query); err != nil || len(gone) == 0 {
			return err
		}
		_, err = tx.exec("DELETE FROM documents INDEXED BY documents_by_id WHERE kind = ? AND project = ? AND id IN ("+tx.valuesOf("?")+")",
			string(query.Kind), project.Name(), jsonList(document.IDsByKind(gone)[query.Kind]))
		if err != nil {
			return err
		}
		return tx.unlink(project.Name(), gone)
	})
	return int64(len(gone)), err
}

type noteCount struct{ count, latest int64 }

func (r *noteCount) fields() []any { return []any{&r.count, &r.latest} }

// CountNotes implements ports.NoteCounter.
func (s *Store) CountNotes(ctx context.Context, project tenancy.Project, aspect string, receivedBy time.Time) (int64, time.Time, error) {
	row, err := read(ctx, s.db, func(s *session) (*noteCount, error) {
		return first[noteCount](s, `SELECT count(*), coalesce(max(received_at), 0) FROM records INDEXED BY records_by_label
			WHERE project = ? AND kind = 'aspect_note' AND label = ? AND received_at <= ?`, project.Name(), aspect, filter.Nanos(receivedBy))
	})
	if err != nil || row.count == 0 {
		return 0, time.Time{}, err
	}
	return row.count, time.Unix(0, row.latest).UTC(), nil
}
