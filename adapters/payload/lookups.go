package payload

import (
	"github.com/mcpd/mcpd/domain/search"
	"github.com/mcpd/mcpd/domain/series"
	"github.com/mcpd/mcpd/domain/signal"
)

// Lookups is what a store keeps of a record's frame in columns too, for queries to find it by.
type Lookups struct {
	Label    string
	Score    float64
	AuthorID string // of feedback
	Run      string // of a cumulative metric
	Words    string // of a log, with a space after each
}

// LookupsOf works them out.
func LookupsOf(record signal.Record) Lookups {
	l := Lookups{Label: record.Label()}
	switch r := record.(type) {
	case *signal.Log:
		w := borrowWorkspace()
		for _, text := range search.LogTexts(nil, r) {
			w.words.Add(text)
		}
		l.Words = w.words.Take()
		w.release()
	case *signal.Metric:
		if r.Cumulative {
			l.Run = series.Run(r)
		}
	case *signal.Score:
		l.Score = r.Value
	case *signal.Feedback:
		l.AuthorID = r.AuthorID
	}
	return l
}
