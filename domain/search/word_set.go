package search

import (
	"hash/maphash"
	"unicode/utf8"
)

// WordSet gathers the words that an index must hold for some texts. It drops most
// repeats, which cost an index far more than they cost here. The zero value is empty.
type WordSet struct {
	words []byte
	// recent holds, for each hash, where the last word with it starts in words. An entry that is
	// stale or overwritten only lets a repeat through, so the table is never cleared or grown.
	recent *[1 << 12]uint32
}

var wordSeed = maphash.MakeSeed()

// Add adds a text's words.
func (s *WordSet) Add(text string) {
	if s.recent == nil {
		s.recent = new([1 << 12]uint32)
	}
	for reading := range readings(text) {
		s.addReading(reading)
	}
}

// addReading is words, with plain ASCII words, which are nearly all, done in place.
func (s *WordSet) addReading(text string) {
	for i := 0; i < len(text); i++ {
		from, start := i, len(s.words)
		for ; i < len(text) && text[i] < utf8.RuneSelf && lowerASCII[text[i]] != 0; i++ {
			s.words = append(s.words, lowerASCII[text[i]])
		}
		if i < len(text) && text[i] >= utf8.RuneSelf {
			for i < len(text) && (text[i] >= utf8.RuneSelf || lowerASCII[text[i]] != 0) {
				i++
			}
			s.words = s.words[:start]
			words(text[from:i], func(word []byte) {
				start := len(s.words)
				s.words = append(s.words, word...)
				s.keep(start)
			})
		} else if i > from {
			s.words = s.words[:min(len(s.words), start+maxWordBytes)]
			s.keep(start)
		}
	}
}

// keep ends the word that starts at start, or takes it back if it is a repeat.
func (s *WordSet) keep(start int) {
	s.words = append(s.words, ' ')
	word := s.words[start:]
	slot := &s.recent[maphash.Bytes(wordSeed, word)%uint64(len(s.recent))]
	at := int(*slot)
	if at+len(word) <= start && (at == 0 || s.words[at-1] == ' ') && string(s.words[at:at+len(word)]) == string(word) {
		s.words = s.words[:start]
		return
	}
	*slot = uint32(start)
}

// Take empties the set and returns its words, each followed by a space. They hold no ASCII but lower-case letters and digits.
func (s *WordSet) Take() string {
	taken := string(s.words)
	s.words = s.words[:0]
	return taken
}
