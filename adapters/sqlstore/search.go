package sqlstore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/domain/search"
)

// rareHits is how few hits a word must have in order to lead a search.
const rareHits = 2000

func (s *session) term(word string) string { return fmt.Sprintf(s.spelling().term, word) }

func (s *session) rowsWithWord(index string) string {
	return fmt.Sprintf(s.spelling().rowsWithWord, index)
}

// tracesWithWord selects the ids of the traces that have a word in a chunk or in a log.
func (s *session) tracesWithWord() string {
	return `SELECT c.trace FROM ` + s.rowsWithWord("chunk_words") + ` w CROSS JOIN chunks c INDEXED BY chunk_owners ON c.id = w.rowid
		UNION ALL
		SELECT lt.id FROM ` + s.rowsWithWord("log_words") + ` w CROSS JOIN records r ON r.seq = w.rowid
			CROSS JOIN traces lt ON lt.project = r.project AND lt.trace_id = r.trace_id`
}

func (s *session) countHits(word string, most int) (int, error) {
	term := s.term(word)
	hits, err := first[single[int]](s, "SELECT count(*) FROM (SELECT 1 FROM "+s.rowsWithWord("chunk_words")+
		" w UNION ALL SELECT 1 FROM "+s.rowsWithWord("log_words")+" w LIMIT ?) hits", term, term, most)
	if err != nil {
		return 0, err
	}
	return hits.value, nil
}

func (s *session) amongHits(column, hits string, leads bool) string {
	if leads {
		return fmt.Sprintf(s.spelling().amongFewHits, column, hits)
	}
	return fmt.Sprintf(s.spelling().amongHits, column, hits)
}

// whereWords adds a condition for each word of a search, which is the value of all its parameters.
func (s *session) whereWords(q selection, text *search.Query, conditionFor func(word string) string) {
	if len(text.Words()) == 0 {
		q.where("FALSE")
	}
	for _, word := range text.Words() {
		condition := conditionFor(word)
		q.where(condition, slices.Repeat([]any{s.term(word)}, strings.Count(condition, "?"))...)
	}
}
