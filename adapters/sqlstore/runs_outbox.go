package sqlstore

import (
	"context"

	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/signal"
)

const (
	outboxBatch      = 1000
	outboxBatchBytes = 8 << 20
)

type outboxRow struct {
	id   int64
	span body[run.Span]
}

func (r *outboxRow) fields() []any { return []any{&r.id, &r.span} }

// DrainOutbox implements ports.RunOutbox.
func (s *RunStore) DrainOutbox(ctx context.Context, deliver func([]*signal.Span) error) (more bool, _ error) {
	err := s.engine.holdOutbox(ctx, func(read, write transactor) error {
		var ids []int64
		var spans []*signal.Span
		err := read(func(tx *session) error {
			rows, full, err := oldestSpans(tx)
			more, ids, spans = full, make([]int64, len(rows)), make([]*signal.Span, len(rows))
			for i := 0; i < len(rows) && err == nil; i++ {
				ids[i] = rows[i].id
				spans[i], err = rows[i].span.value.Signal(&runView{store: s, session: tx})
			}
			return err
		})
		if err != nil || len(spans) == 0 {
			return err
		}
		if err := deliver(spans); err != nil {
			return err
		}
		return write(func(tx *session) error {
			_, err := tx.exec("DELETE FROM run_outbox WHERE id IN (SELECT CAST(value AS bigint) FROM ("+tx.valuesOf("?")+") ids)", jsonText(ids))
			return err
		})
	})
	return more, err
}

func oldestSpans(tx *session) (rows []*outboxRow, more bool, _ error) {
	size := 0
	for row, err := range each[outboxRow](tx, "SELECT id, body FROM run_outbox ORDER BY id LIMIT ?", outboxBatch+1) {
		if more = len(rows) == outboxBatch || size > outboxBatchBytes; more || err != nil {
			return rows, more, err
		}
		span := &row.span.value
		if rows, size = append(rows, row), size+span.Input.Bytes()+span.Output.Bytes(); span.Error != nil {
			size += len(span.Error.Message)
		}
	}
	return rows, false, nil
}
