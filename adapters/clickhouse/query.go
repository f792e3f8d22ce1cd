package clickhouse

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	ch "github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/ext"
	chcolumn "github.com/ClickHouse/clickhouse-go/v2/lib/column"
	"github.com/google/uuid"

	"github.com/mcpd/mcpd/domain/filter"
)

// query sends a statement's values beside it, as temporary tables. The driver's
// parameters end up in the statement's text, which the server writes to its logs.
type query struct {
	*database
	ctx    context.Context // a query lives no longer than its call
	tables []*ext.Table
	named  map[string]string // the expression for each single text
	err    error
}

func (db *database) query(ctx context.Context) *query {
	return &query{database: db, ctx: ctx, named: map[string]string{}}
}

// set returns the name of a table with n rows, to follow IN.
func (q *query) set(n int, row func(i int) []any, types ...chcolumn.Type) string {
	definitions := make([]func(*ext.Table) error, len(types))
	for i, t := range types {
		definitions[i] = ext.Column("c"+strconv.Itoa(i), t)
	}
	name := "bound" + strconv.Itoa(len(q.tables))
	table, err := ext.NewTable(name, definitions...)
	for i := 0; i < n && err == nil; i++ {
		err = table.Append(row(i)...)
	}
	q.tables, q.err = append(q.tables, table), errors.Join(q.err, err)
	return name
}

func (q *query) texts(values []string) string {
	return q.set(len(values), func(i int) []any { return []any{values[i]} }, "String")
}

func (q *query) uuids(values []uuid.UUID) string {
	return q.set(len(values), func(i int) []any { return []any{values[i]} }, "UUID")
}

// pairs is for keys that begin with the project.
func (q *query) pairs(values [][2]string) string {
	return q.set(len(values), func(i int) []any { return []any{values[i][0], values[i][1]} }, "String", "String")
}

// text returns an expression that the server folds into a constant, so that indexes can use it.
func (q *query) text(value string) string {
	if q.named[value] == "" {
		q.named[value] = "assumeNotNull((SELECT c0 FROM " + q.texts([]string{value}) + "))"
	}
	return q.named[value]
}

// list is text for an array.
func (q *query) list(values []string) string {
	return "(SELECT groupArray(c0) FROM " + q.texts(values) + ")"
}

// literal is for the names of projects, clusters and databases, which the operator chooses.
func literal(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text) + "'"
}

func (q *query) context() context.Context {
	return ch.Context(q.ctx, ch.WithExternalTable(q.tables...))
}

var globalSubqueries = strings.NewReplacer(" NOT IN (", " GLOBAL NOT IN (", " IN (", " GLOBAL IN (")

// spread has a cluster run each subquery once and send its result to the shards, which hold only part of its rows.
func (q *query) spread(statement string) string {
	if q.Cluster == "" {
		return statement
	}
	return globalSubqueries.Replace(statement)
}

func (q *query) exec(statement string) error {
	if q.err != nil {
		return q.err
	}
	return q.call(q.context(), func(ctx context.Context) error { return q.conn.Exec(ctx, q.spread(statement)) })
}

// row is a pointer to one of the row types.
type row[T any] interface {
	*T
	fields() []any
}

func all[T any, R row[T]](q *query, statement string) (found []R, _ error) {
	if q.err != nil {
		return nil, q.err
	}
	err := q.call(q.context(), func(ctx context.Context) error {
		rows, err := q.conn.Query(ctx, q.spread(statement))
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			next := R(new(T))
			if err := rows.Scan(next.fields()...); err != nil {
				return err
			}
			found = append(found, next)
		}
		return rows.Err()
	})
	return found, err
}

// single is a row of one column.
type single[T any] struct{ value T }

func (r *single[T]) fields() []any { return []any{&r.value} }

func column[T any](q *query, statement string) ([]T, error) {
	rows, err := all[single[T]](q, statement)
	values := make([]T, len(rows))
	for i, next := range rows {
		values[i] = next.value
	}
	return values, err
}

// one returns the zero value when there is no row.
func one[T any](q *query, statement string) (value T, _ error) {
	values, err := column[T](q, statement)
	if len(values) > 0 {
		value = values[0]
	}
	return value, err
}

// conditions all have to hold.
type conditions []string

func (c conditions) String() string {
	return "(" + strings.Join(append(conditions{"1"}, c...), ") AND (") + ")"
}

// add takes numbers, and text that is SQL.
func (c *conditions) add(format string, parts ...any) { *c = append(*c, fmt.Sprintf(format, parts...)) }

// is does nothing when no text is wanted.
func (c *conditions) is(q *query, column, wanted string) {
	if wanted != "" {
		c.add("%s = %s", column, q.text(wanted))
	}
}

func (c *conditions) within(column string, w filter.Window) {
	if !w.From.IsZero() {
		c.add("%s >= %d", column, filter.Nanos(w.From))
	}
	if !w.To.IsZero() {
		c.add("%s < %d", column, filter.Nanos(w.To))
	}
}

func between[T ~int64 | ~float64](c *conditions, expression string, r filter.Range[T]) {
	for operator, bound := range map[string]*T{">=": r.Min, "<=": r.Max} {
		if bound == nil {
			continue
		}
		number := strconv.FormatInt(int64(*bound), 10)
		if fraction, ok := any(*bound).(float64); ok {
			number = strconv.FormatFloat(fraction, 'g', -1, 64)
		}
		c.add("%s %s %s", expression, operator, number)
	}
}

// page takes the rows after a position, and returns the clauses that order them by a key and then an id, both falling.
func (c *conditions) page(q *query, key, id string, after *filter.Position, limit int) string {
	if after != nil {
		c.add("%s <= %d", key, after.Key) // on its own, so that an index can seek to it
		c.add("%s < %d OR %s < %s", key, after.Key, id, q.text(after.ID))
	}
	return fmt.Sprintf(" ORDER BY %s DESC, %s DESC LIMIT %d", key, id, limit)
}

func timeOf(nanos int64) time.Time { return time.Unix(0, nanos).UTC() }

const hourNanos = int64(time.Hour)

func hourOf(nanos int64) int64 { return nanos / hourNanos }
