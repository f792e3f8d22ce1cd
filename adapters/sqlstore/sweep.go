package sqlstore

import (
	"context"
	"math"
	"time"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// How much one transaction of a sweep removes.
const (
	tracesAtOnce  = 128
	recordsAtOnce = 1024
)

// place is a row's position in the time index that a sweep walks.
type place struct{ time, id int64 }

func (p *place) fields() []any { return []any{&p.time, &p.id} }

// Sweep implements ports.Sweeper. It looks for old rows on a read connection, so
// that ingest pays no index for it, and checks each again as it removes it.
func (s *Store) Sweep(ctx context.Context, project tenancy.Project, cutoff time.Time) (erasure.Counts, error) {
	sw := &sweep{Store: s, project: project.Name(), cutoff: filter.Nanos(cutoff)}
	for _, kind := range signal.RecordKinds {
		old := "kind = '" + string(kind) + "' AND timestamp < ?2"
		if erasure.AgesByReceipt(kind) {
			old = "kind = '" + string(kind) + "' AND received_at < ?2"
		}
		err := sw.walk(ctx, `SELECT timestamp, seq FROM records INDEXED BY records_by_time
			WHERE project = ?1 AND `+old+` AND (timestamp, seq) > (?3, ?4) ORDER BY timestamp, seq LIMIT ?5`, recordsAtOnce,
			func(tx *writeTx, seq int64, counts *erasure.Counts) error {
				key, err := first[recordKey](tx.session, "SELECT "+recordKeyColumns+" FROM records WHERE seq = ?3 AND +project = ?1 AND "+old, sw.project, sw.cutoff, seq)
				if key == nil || err != nil {
					return err
				}
				counts.Count(key.kind)
				return tx.removeRecord(sw.project, key)
			})
		if err != nil {
			return sw.removed, err
		}
	}
	err := sw.walk(ctx, `SELECT started_at, id FROM traces INDEXED BY traces_by_start
		WHERE project = ?1 AND received_at < ?2 AND (started_at, id) > (?3, ?4) ORDER BY started_at, id LIMIT ?5`, tracesAtOnce, sw.expireTrace)
	return sw.removed, err
}

type sweep struct {
	*Store
	project string
	cutoff  int64
	removed erasure.Counts
}

func (sw *sweep) walk(ctx context.Context, query string, atOnce int, expire func(tx *writeTx, id int64, counts *erasure.Counts) error) error {
	for after := (&place{time: math.MinInt64}); ; {
		batch, err := read(ctx, sw.db, func(s *session) ([]*place, error) {
			return all[place](s, query, sw.project, sw.cutoff, after.time, after.id, atOnce)
		})
		if err != nil || len(batch) == 0 {
			return err
		}
		var counts erasure.Counts
		var began time.Time
		jobsBefore := sw.writer.taken.Load()
		err = sw.writer.do(sw.project, func(tx *writeTx) (err error) {
			began, counts = time.Now(), erasure.Counts{}
			for i := 0; i < len(batch) && err == nil; i++ {
				err = expire(tx, batch[i].id, &counts)
			}
			return err
		})
		if err != nil {
			return err
		}
		sw.removed, after = sw.removed.Plus(counts), batch[len(batch)-1]
		if othersWaited := sw.writer.taken.Load() > jobsBefore+1; othersWaited || sw.db.isShared() { // other daemons may be waiting too
			select { // leaves ingest at least three quarters of the writer's time
			case <-time.After(3 * time.Since(began)):
			case <-ctx.Done():
			}
		}
	}
}

func (sw *sweep) expireTrace(tx *writeTx, id int64, counts *erasure.Counts) error {
	row, err := first[traceRow](tx.session, "SELECT "+traceColumns.String()+" FROM traces WHERE id = ? AND received_at < ?", id, sw.cutoff)
	if row == nil || err != nil {
		return err
	}
	counts.Traces++
	counts.Spans += row.SpanCount
	// What outlives the trace must still lead to its people.
	if _, err := tx.exec("UPDATE records INDEXED BY records_by_bare_span SET trace_id = ? WHERE "+bareRecords, row.ID, sw.project, row.id); err != nil {
		return err
	}
	if err := tx.keepLink(sw.project, row, "SELECT 1 FROM records WHERE project = ?1 AND trace_id = ?2 UNION ALL "+linkedDocuments); err != nil {
		return err
	}
	if err := tx.removeTrace(sw.project, row); err != nil {
		return err
	}
	return tx.dropUnusedLinks(sw.project, row.ID)
}

// ForgetErased implements ports.Sweeper.
func (s *Store) ForgetErased(ctx context.Context, now time.Time) error {
	return s.db.write(ctx, func(s *session) error {
		_, err := s.exec("DELETE FROM erased_traces WHERE until <= ?", now.UnixNano())
		return err
	})
}
