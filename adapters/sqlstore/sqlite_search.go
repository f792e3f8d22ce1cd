package sqlstore

import "slices"

const (
	// hitsPerProbe is about how many of a word's hits can be gathered in the time that it takes to ask whether one chunk or log has it.
	hitsPerProbe = 100
	mostProbes   = 10_000
)

// probeForWord is whether the trace %[1]s has a word in a chunk or in a log.
const probeForWord = `EXISTS (
	SELECT 1 FROM chunks c CROSS JOIN chunk_words(?) w ON w.rowid = c.id WHERE c.trace = %[1]s.id
	UNION ALL
	SELECT 1 FROM records r INDEXED BY records_by_trace CROSS JOIN log_words(?) w ON w.rowid = r.seq
		WHERE r.project = %[1]s.project AND r.trace_id = %[1]s.trace_id AND r.kind = 'log')`

// planSearch lets a rare word's hits lead, and looks for far commoner words only in those traces. With no
// rare word, a query walks the list in order and stops when it has a page. SQLite cannot tell which is better.
func (sqliteFile) planSearch(s *session, project string, words []string) (plan scope, err error) {
	plan.project = project
	hits := make([]int, len(words))
	for i, word := range words {
		if hits[i], err = s.countHits(word, rareHits); err != nil {
			return plan, err
		}
	}
	if len(words) == 0 || slices.Min(hits) == rareHits {
		return plan, nil
	}
	plan.fromIndex, plan.lead = true, words[slices.Index(hits, slices.Min(hits))]
	if len(words) == 1 {
		return plan, nil
	}
	probes, err := s.countProbes(plan.lead)
	if err != nil || probes == mostProbes {
		return plan, err
	}
	worthProbing := hitsPerProbe * (probes + 1)
	for i, word := range words {
		if hits[i] == rareHits && worthProbing > rareHits {
			if hits[i], err = s.countHits(word, worthProbing); err != nil {
				return plan, err
			}
		}
		if hits[i] >= worthProbing {
			plan.probed = append(plan.probed, word)
		}
	}
	return plan, nil
}

// countProbes counts the chunks and logs of the traces that have a word.
func (s *session) countProbes(word string) (int, error) {
	term := s.term(word)
	probes, err := first[single[int]](s, `WITH found AS (SELECT id, project, trace_id FROM traces WHERE id IN (`+s.tracesWithWord()+`))
		SELECT count(*) FROM (
			SELECT 1 FROM found CROSS JOIN chunks c ON c.trace = found.id
			UNION ALL
			SELECT 1 FROM found CROSS JOIN records r INDEXED BY records_by_trace
				ON r.project = found.project AND r.trace_id = found.trace_id AND r.kind = 'log'
			LIMIT ?)`, term, term, mostProbes)
	if err != nil {
		return 0, err
	}
	return probes.value, nil
}
