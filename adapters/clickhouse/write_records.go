package clickhouse

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/google/uuid"

	"github.com/mcpd/mcpd/adapters/payload"
	"github.com/mcpd/mcpd/domain/signal"
)

type recordRow struct {
	rowID uuid.UUID
	kind  string
	signal.Header
	body            string
	payload.Lookups // only written
}

var (
	recordColumns        = slices.Concat(columns{"row_id", "project", "kind", "id", "timestamp", "received_at", "trace_id", "span_id", "body"}, correlationColumns)
	writtenRecordColumns = slices.Concat(recordColumns, columns{"label", "value", "author_id", "stream", "words"})
)

func (r *recordRow) fields() []any {
	return withCorrelation([]any{&r.rowID, &r.Project, &r.kind, &r.ID, (*instant)(&r.Timestamp), (*instant)(&r.ReceivedAt), &r.TraceID, &r.SpanID, &r.body}, &r.Correlation)
}

func (r *recordRow) unpack() (signal.Record, error) {
	return payload.UnpackRecord(signal.Kind(r.kind), r.Header, []byte(r.body))
}

func packRecords(project string, records []signal.Record) []*recordRow {
	rows := make([]*recordRow, len(records))
	for i, record := range records {
		rows[i] = &recordRow{
			rowID: uuid.New(), kind: string(record.Kind()), Header: *record.Head(), body: string(payload.PackRecord(record)), Lookups: payload.LookupsOf(record),
		}
		rows[i].Project = project
	}
	return rows
}

// key stands for the record's identity without holding its id.
func (r *recordRow) key() uuid.UUID {
	sum := sha256.Sum256([]byte(r.Project + "\x00" + r.kind + "\x00" + r.ID))
	return uuid.UUID(sum[:len(uuid.UUID{})])
}

// recordCopy is where one copy of a record lies.
type recordCopy struct {
	project, kind       string
	timestamp, received int64
	rowID               uuid.UUID
}

var copyColumns = columns{"project", "kind", "timestamp", "received_at", "row_id"}

func (c *recordCopy) fields() []any {
	return []any{&c.project, &c.kind, &c.timestamp, &c.received, &c.rowID}
}

// putRecords stores records with versions after the given one, and then retracts every copy but the last of each.
// Copies are listed before they are stored, so that none is left where a later write could not find it.
func (s *Store) putRecords(ctx context.Context, records []*recordRow, version int64) error {
	if len(records) == 0 {
		return nil
	}
	keys, copies, rows := make([]uuid.UUID, len(records)), make([][]any, len(records)), make([][]any, len(records))
	for i, r := range records {
		keys[i] = r.key()
		copies[i] = []any{r.Project, r.kind, r.Timestamp.UnixNano(), r.ReceivedAt.UnixNano(), r.rowID, keys[i], version + int64(i)}
		rows[i] = append(r.fields(), r.Label, r.Score, r.AuthorID, r.Run, r.Words)
	}
	if err := s.insert(ctx, "mcpd_record_copies", slices.Concat(copyColumns, columns{"key", "version"}), copies); err != nil {
		return err
	}
	if err := s.insert(ctx, "mcpd_records", writtenRecordColumns, rows); err != nil {
		return err
	}
	q := s.query(ctx)
	replaced, err := all[recordCopy](q, "SELECT "+copyColumns.String()+" FROM mcpd_record_copies PREWHERE key IN "+q.uuids(keys)+
		" WHERE "+alive+" ORDER BY version DESC, row_id DESC LIMIT 1, 1000000 BY key")
	if err != nil {
		return err
	}
	retractions := make([][]any, len(replaced))
	for i, old := range replaced {
		retractions[i] = append(old.fields(), uint8(1))
	}
	return s.insert(ctx, "mcpd_records", slices.Concat(copyColumns, columns{"retracted"}), retractions)
}
