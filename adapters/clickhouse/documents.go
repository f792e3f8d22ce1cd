package clickhouse

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

var documentColumns = columns{"row_id", "version", "kind", "id", "parent", "rank", "traces", "body"}

// documentKeys reads the same with no body.
const documentKeys = "row_id, version, kind, id, parent, rank, traces, ''"

type documentRow struct {
	document.Key
	rowID   uuid.UUID
	version int64
	traces  []string
	body    string
}

func (r *documentRow) fields() []any {
	return []any{&r.rowID, &r.version, (*string)(&r.Kind), &r.ID, &r.Parent, &r.Rank, &r.traces, &r.body}
}

func documentsOf(rows []*documentRow) (found []document.Document) {
	for _, row := range rows {
		copy(row.Traces[:], row.traces)
		found = append(found, document.Document{Key: row.Key, Body: []byte(row.body)})
	}
	return found
}

// linkedTraces selects the ids of the traces whose text a project's documents may hold.
func linkedTraces(project string) string {
	return "SELECT arrayJoin(traces) FROM mcpd_documents WHERE " + append(in(project), alive).String()
}

// copiesOf admits every live row of the documents that a query may admit. A link counts on any of
// a document's rows, so that an erasure finds one that a crash left behind its replacement.
func (q *query) copiesOf(project string, wanted document.Query) conditions {
	c := append(in(project), "kind = "+literal(string(wanted.Kind)), alive)
	if wanted.IDs != nil {
		c.add("id IN %s", q.texts(wanted.IDs))
	}
	some := slices.Clone(c)
	if some.is(q, "parent", wanted.Parent); wanted.Traces != nil {
		some.add("arrayExists(linked -> linked != '' AND linked IN %s, traces)", q.texts(wanted.Traces))
	}
	if len(some) > len(c) {
		c.add("id IN (SELECT id FROM mcpd_documents WHERE %v)", some)
	}
	return c
}

// currentRows restates document.Query.Admits. It is a table of row_id, id, parent and rank, with the conditions that are left to apply.
func (q *query) currentRows(copies conditions, wanted document.Query) (table string, c conditions) {
	c.is(q, "parent", wanted.Parent)
	between(&c, "rank", wanted.Ranks)
	return fmt.Sprintf("(SELECT row_id, id, parent, rank FROM mcpd_documents WHERE %v ORDER BY version DESC, row_id LIMIT 1 BY id)", copies), c
}

// ListDocuments implements ports.DocumentReader. It reads only the page's bodies.
func (s *Store) ListDocuments(ctx context.Context, project tenancy.Project, wanted document.Query, paging filter.Paging) (filter.Page[document.Document], error) {
	q, key := s.query(ctx), "rank"
	if wanted.Rising {
		key = "-rank"
	}
	table, c := q.currentRows(q.copiesOf(project.Name(), wanted), wanted)
	order := c.page(q, key, "id", paging.After, paging.Limit+1)
	rows, err := all[documentRow](q, fmt.Sprintf("SELECT %v FROM mcpd_documents WHERE %v AND kind = %s AND (id, row_id) IN (SELECT id, row_id FROM %s WHERE %v%s)%[6]s",
		documentColumns, in(project.Name()), literal(string(wanted.Kind)), table, c, order))
	return filter.PageOf(documentsOf(rows), paging.Limit, func(d document.Document) filter.Position { return wanted.Position(d.Key) }), err
}

// CountDocuments implements ports.DocumentReader.
func (s *Store) CountDocuments(ctx context.Context, project tenancy.Project, wanted document.Query) (map[string]int64, error) {
	q, counts := s.query(ctx), map[string]int64{}
	table, c := q.currentRows(q.copiesOf(project.Name(), wanted), wanted)
	rows, err := all[tallyRow](q, fmt.Sprintf("SELECT parent, toInt64(count()) FROM %s WHERE %v GROUP BY parent", table, c))
	for _, row := range rows {
		counts[row.key] = row.count
	}
	return counts, err
}

// DocumentOwners implements ports.DocumentReader.
func (s *Store) DocumentOwners(ctx context.Context, reach tenancy.Reach, kind document.Kind, id string) ([]string, error) {
	q, c := s.query(ctx), conditions{"kind = " + literal(string(kind)), alive}
	c.is(q, "id", id)
	names, err := column[string](q, "SELECT DISTINCT toString(project) AS name FROM mcpd_documents WHERE "+c.String()+" ORDER BY name")
	return slices.DeleteFunc(names, func(name string) bool { return !reach.Covers(name) }), err
}

func (s *Store) documentCopies(ctx context.Context, project string, kind document.Kind, ids []string) ([]*documentRow, error) {
	q := s.query(ctx)
	return all[documentRow](q, fmt.Sprintf("SELECT %s FROM mcpd_documents WHERE %v ORDER BY version DESC, row_id",
		documentKeys, q.copiesOf(project, document.Query{Kind: kind, IDs: ids})))
}

func (s *Store) insertDocuments(ctx context.Context, project string, documents []document.Document, version int64) (written []*documentRow, _ error) {
	var rows [][]any
	for _, d := range documents {
		row := &documentRow{Key: d.Key, rowID: uuid.New(), version: version, traces: d.Traces[:]}
		written, rows = append(written, row), append(rows, []any{project, row.rowID, version, string(d.Kind), d.ID, d.Parent, d.Rank, row.traces, string(d.Body)})
	}
	if err := s.noteProject(ctx, project, nil); err != nil {
		return nil, err
	}
	return written, s.insert(ctx, "mcpd_documents", append(columns{"project"}, documentColumns...), rows)
}

// PutDocuments implements ports.DocumentWriter. Like a write of signals, it inserts and then looks for refusals.
func (s *Store) PutDocuments(ctx context.Context, project tenancy.Project, documents []document.Document) (refused map[string]bool, _ error) {
	if len(documents) == 0 {
		return nil, nil
	}
	version, err := s.now(ctx)
	if err != nil {
		return nil, err
	}
	written, err := s.insertDocuments(ctx, project.Name(), documents, version)
	if err != nil {
		return nil, err
	}
	if links := document.LinksOf(documents); len(links) > 0 {
		q := s.query(ctx)
		erased, err := column[string](q, "SELECT anchor FROM mcpd_erased_traces WHERE "+append(in(project.Name()), "anchor IN "+q.texts(links)).String())
		if refused = filter.SetOf(erased); err != nil {
			return nil, err
		}
	}
	var doomed []*documentRow
	var kept []document.Document
	for i, row := range written {
		if row.LinksToAny(refused) {
			doomed = append(doomed, row)
		} else {
			kept = append(kept, documents[i])
		}
	}
	for kind, ids := range document.IDsByKind(kept) {
		copies, err := s.documentCopies(ctx, project.Name(), kind, ids)
		if err != nil {
			return nil, err
		}
		doomed = append(doomed, slices.DeleteFunc(copies, func(row *documentRow) bool { return row.version >= version })...)
	}
	return refused, s.buryDocuments(ctx, project.Name(), doomed)
}

func (s *Store) buryDocuments(ctx context.Context, project string, rows []*documentRow) error {
	var doomed []uuid.UUID
	for _, row := range rows {
		doomed = append(doomed, row.rowID)
	}
	if err := s.bury(ctx, doomed); err != nil {
		return err
	}
	return s.dropUnusedLinks(ctx, project, document.LinksOf(documentsOf(rows)))
}

// AddDocument implements ports.DocumentWriter. It inserts and then reads, so of two that race at least one sees
// the other. Its version is the negated time: the earliest added wins, and yields to any that is put.
func (s *Store) AddDocument(ctx context.Context, project tenancy.Project, d document.Document) (bool, error) {
	copies, err := s.documentCopies(ctx, project.Name(), d.Kind, []string{d.ID})
	if len(copies) > 0 || err != nil {
		return false, err
	}
	clock, err := s.now(ctx)
	if err == nil {
		_, err = s.insertDocuments(ctx, project.Name(), []document.Document{d}, -clock)
	}
	if err == nil {
		copies, err = s.documentCopies(ctx, project.Name(), d.Kind, []string{d.ID})
	}
	return len(copies) == 1 && err == nil, err
}

// DeleteDocuments implements ports.DocumentWriter.
func (s *Store) DeleteDocuments(ctx context.Context, project tenancy.Project, wanted document.Query) (int64, error) {
	q := s.query(ctx)
	copies := q.copiesOf(project.Name(), wanted)
	table, c := q.currentRows(copies, wanted)
	rows, err := all[documentRow](q, fmt.Sprintf("SELECT %s FROM mcpd_documents WHERE %v AND id IN (SELECT id FROM %s WHERE %v)", documentKeys, copies, table, c))
	if err != nil {
		return 0, err
	}
	ids := map[string]bool{}
	for _, row := range rows {
		ids[row.ID] = true
	}
	return int64(len(ids)), s.buryDocuments(ctx, project.Name(), rows)
}

type noteCount struct{ count, latest int64 }

func (r *noteCount) fields() []any { return []any{&r.count, &r.latest} }

// CountNotes implements ports.NoteCounter.
func (s *Store) CountNotes(ctx context.Context, project tenancy.Project, aspect string, receivedBy time.Time) (int64, time.Time, error) {
	q := s.query(ctx)
	c := q.whereRecords(project.Name(), filter.Records{Kind: signal.KindNote, Label: aspect})
	c.add("received_at <= %d", filter.Nanos(receivedBy))
	rows, err := all[noteCount](q, "SELECT toInt64(count()), max(received_at) FROM "+liveRecords+" AND "+c.String())
	if err != nil || len(rows) == 0 || rows[0].count == 0 {
		return 0, time.Time{}, err
	}
	return rows[0].count, timeOf(rows[0].latest), nil
}
