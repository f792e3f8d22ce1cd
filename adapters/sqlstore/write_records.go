package sqlstore

import (
	"slices"
	"strconv"

	"github.com/mcpd/mcpd/adapters/payload"
	"github.com/mcpd/mcpd/domain/search"
	"github.com/mcpd/mcpd/domain/series"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// A record that is sent again keeps its seq, so its words replace the earlier ones in the index.
var putRecord = func() string {
	values := slices.Concat(recordColumns, columns{"label", "value", "author_id", "stream"})
	return "INSERT " + values.into("records") + " ON CONFLICT (project, kind, id) DO UPDATE SET (" +
		values.String() + ") = (" + values.of("excluded") + ") RETURNING seq"
}()

// packedRecord is a record's row, with the columns that only queries read.
type packedRecord struct {
	recordRow
	label          string
	score          *float64
	author, stream optional
	words          string
}

func packRecords(project tenancy.Project, records []signal.Record) []packedRecord {
	packed := make([]packedRecord, len(records))
	var words search.WordSet
	for i, record := range records {
		p := &packed[i]
		p.kind, p.Header, p.body, p.label = record.Kind(), *record.Head(), payload.PackRecord(record), record.Label()
		p.Project = project.Name()
		switch r := record.(type) {
		case *signal.Log:
			for _, text := range search.LogTexts(nil, r) {
				words.Add(text)
			}
			p.words = words.Take()
		case *signal.Metric:
			if r.Cumulative {
				p.stream = optional(runOf(r))
			}
		case *signal.Score:
			p.score = &r.Value
		case *signal.Feedback:
			p.author = optional(r.AuthorID)
		}
	}
	return packed
}

// runOf names a cumulative metric's stream since its start.
func runOf(m *signal.Metric) string {
	if m.StartedAt.IsZero() {
		return series.Stream(m)
	}
	return series.Stream(m) + "-" + strconv.FormatInt(m.StartedAt.UnixNano(), 36)
}

func writeRecords(tx *writeTx, records []packedRecord) error {
	for i := range records {
		r := &records[i]
		left, err := column[string](tx.session, "SELECT trace_id FROM records WHERE project = ? AND kind = ? AND id = ? AND trace_id <> ?", r.Project, r.kind, r.ID, r.TraceID)
		if err != nil {
			return err
		}
		seq, err := first[single[int64]](tx.session, putRecord, append(r.fields(), r.label, r.score, &r.author, &r.stream)...)
		if err == nil && len(left) > 0 {
			err = tx.dropUnusedLinks(r.Project, left[0])
		}
		if err != nil {
			return err
		}
		if r.kind == signal.KindLog {
			tx.logWords.added = append(tx.logWords.added, indexEntry{seq.value, r.words})
		}
	}
	return nil
}
