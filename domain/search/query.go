package search

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpd/mcpd/domain/signal"
)

// MaxWords is the most words that an index is asked for. Of a longer query it gets the longest, which tend to be the rarest.
const MaxWords = 16

// Query is a parsed search. Every word must occur, and every phrase as written.
type Query struct {
	words   []string
	phrases [][]byte // units with a space on either side of each
}

var straightQuotes = strings.NewReplacer("“", `"`, "”", `"`)

// Parse reads words and "quoted phrases". No character is an operator or an
// error, and a quote that is never closed is punctuation. Blank text gives nil.
func Parse(text string) *Query {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	q, distinct := &Query{}, map[string]bool{}
	words(text, func(word []byte) { distinct[string(word)] = true })
	for word := range maps.Clone(distinct) {
		if first, size := utf8.DecodeRuneInString(word); isUnspaced(first) && size < len(word) {
			delete(distinct, word[:size]) // the pair implies both its characters
			delete(distinct, word[size:])
		}
	}
	if q.words = slices.Sorted(maps.Keys(distinct)); len(q.words) > MaxWords {
		slices.SortStableFunc(q.words, func(a, b string) int { return len(b) - len(a) })
	}

	pieces := strings.Split(straightQuotes.Replace(text), `"`)
	for i, piece := range pieces {
		if i%2 == 1 && i < len(pieces)-1 {
			q.addPhrase(sequence(nil, piece), 2)
			continue
		}
		// A run of joined characters is one word to its reader; a pair is in the index as it is.
		run := []byte{' '}
		units(piece, func(unit []byte, joined bool) {
			if !joined {
				q.addPhrase(run, 3)
				run = []byte{' '}
			}
			run = append(append(run, unit...), ' ')
		})
		q.addPhrase(run, 3)
	}
	return q
}

func (q *Query) addPhrase(phrase []byte, fewestUnits int) {
	if bytes.Count(phrase, []byte{' '}) > fewestUnits {
		q.phrases = append(q.phrases, phrase)
	}
}

func sequence(buffer []byte, text string) []byte {
	buffer = append(buffer[:0], ' ')
	units(text, func(unit []byte, _ bool) { buffer = append(append(buffer, unit...), ' ') })
	return buffer
}

// Words lists what an index must hold for a match. A query of punctuation alone has none, and matches nothing.
func (q *Query) Words() []string { return q.words[:min(len(q.words), MaxWords)] }

// NeedsPayload reports whether Words is too little to tell a match.
func (q *Query) NeedsPayload() bool { return len(q.phrases) > 0 || len(q.words) > MaxWords }

// MatchesTrace is Matches over all that can be searched in a trace.
func (q *Query) MatchesTrace(spans []*signal.Span, logs []*signal.Log) bool {
	var texts []string
	for _, span := range spans {
		texts = SpanTexts(texts, span)
	}
	for _, log := range logs {
		texts = LogTexts(texts, log)
	}
	return q.Matches(texts)
}

// Matches reports whether the texts together hold every word, and each phrase within one text.
func (q *Query) Matches(texts []string) bool {
	if len(q.words) == 0 {
		return false
	}
	missingWords, missingPhrases := make(map[string]bool, len(q.words)), slices.Clone(q.phrases)
	for _, word := range q.words {
		missingWords[word] = true
	}
	var buffer []byte
	for _, text := range slices.Compact(slices.Sorted(slices.Values(texts))) {
		for reading := range readings(text) {
			if len(missingWords) > 0 {
				words(reading, func(word []byte) { delete(missingWords, string(word)) })
			}
			if len(missingPhrases) > 0 {
				buffer = sequence(buffer, reading)
				missingPhrases = slices.DeleteFunc(missingPhrases, func(phrase []byte) bool { return bytes.Contains(buffer, phrase) })
			}
		}
		if len(missingWords)+len(missingPhrases) == 0 {
			return true
		}
	}
	return false
}
