package sqlstore

import (
	"slices"

	"github.com/mcpd/mcpd/adapters/payload"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

var writtenRecordColumns = slices.Concat(recordColumns, columns{"label", "value", "author_id", "stream"})

// packedRecord is a record's row, with the columns that only queries read.
type packedRecord struct {
	recordRow
	payload.Lookups
	seq int64
}

func packRecords(project tenancy.Project, records []signal.Record) []packedRecord {
	packed := make([]packedRecord, len(records))
	for i, record := range records {
		p := &packed[i]
		p.kind, p.Header, p.body, p.Lookups = record.Kind(), *record.Head(), payload.PackRecord(record), payload.LookupsOf(record)
		p.Project = project.Name()
	}
	return packed
}

// written is the fields of writtenRecordColumns.
func (r *packedRecord) written() []any {
	return append(r.fields(), r.Label, r.Score, (*optional)(&r.AuthorID), (*optional)(&r.Run))
}

type replacedRecord struct {
	project string
	recordKey
}

func (r *replacedRecord) fields() []any { return append(r.recordKey.fields(), &r.project) }

func (tx *writeTx) writeRecords() error {
	records := lastCopies(tx.records)
	if len(records) == 0 {
		return nil
	}
	replaced, err := tx.rows.putRecords(records)
	for _, r := range records {
		if r.kind == signal.KindLog {
			tx.logWords.added = append(tx.logWords.added, indexEntry{ID: r.seq, Words: r.Words})
		}
	}
	left := map[traceKey]bool{}
	for _, old := range replaced {
		if old.kind == signal.KindLog {
			tx.logWords.removed = append(tx.logWords.removed, old.seq)
		}
		if key := (traceKey{old.project, old.traceID}); old.traceID != "" && !left[key] && err == nil {
			left[key], err = true, tx.dropUnusedLinks(old.project, old.traceID)
		}
	}
	return err
}

// lastCopies leaves out each record that a later one replaces.
func lastCopies(records []*packedRecord) []*packedRecord {
	key := func(r *packedRecord) [3]string { return [3]string{r.Project, string(r.kind), r.ID} }
	last := make(map[[3]string]*packedRecord, len(records))
	for _, r := range records {
		last[key(r)] = r
	}
	return slices.DeleteFunc(records, func(r *packedRecord) bool { return last[key(r)] != r })
}
