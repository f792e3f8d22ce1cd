package search

import "unicode/utf8"

// WordSet gathers the words that an index must hold for some texts. It drops most
// repeats, which cost an index far more than they cost here. The zero value is empty.
type WordSet struct {
	words []byte
	// recent holds, for each slot, the last word whose hash led there. An entry that is
	// stale or overwritten only lets a repeat through, so the table is never cleared or grown.
	recent *[1 << slotBits]seenWord
}

const slotBits = 12

type seenWord struct{ hash, start uint32 }

// mix is one step of a quick hash. A collision costs only a comparison.
func mix(hash uint32, c byte) uint32 { return hash*33 + uint32(c) }

// Add adds a text's words.
func (s *WordSet) Add(text string) {
	if s.recent == nil {
		s.recent = new([1 << slotBits]seenWord)
	}
	for reading := range readings(text) {
		s.addReading(reading)
	}
}

// addReading is words, with plain ASCII words, which are nearly all, done in place.
func (s *WordSet) addReading(text string) {
	for i := 0; i < len(text); i++ {
		from, start, hash, kept := i, len(s.words), uint32(0), s.words
		for ; i < len(text) && text[i] < utf8.RuneSelf && lowerASCII[text[i]] != 0; i++ {
			kept, hash = append(kept, lowerASCII[text[i]]), mix(hash, lowerASCII[text[i]])
		}
		if i < len(text) && text[i] >= utf8.RuneSelf {
			for i < len(text) && (text[i] >= utf8.RuneSelf || lowerASCII[text[i]] != 0) {
				i++
			}
			words(text[from:i], s.addWord)
		} else if i > from {
			s.keep(kept[:min(len(kept), start+maxWordBytes)], hash)
		}
	}
}

func (s *WordSet) addWord(word []byte) {
	var hash uint32
	for _, c := range word {
		hash = mix(hash, c)
	}
	s.keep(append(s.words, word...), hash)
}

// keep takes the set's words with one more after them, unless that is a repeat.
func (s *WordSet) keep(extended []byte, hash uint32) {
	const goldenRatio = 0x9E3779B9
	extended = append(extended, ' ')
	start, slot := len(s.words), &s.recent[hash*goldenRatio>>(32-slotBits)]
	word, at := extended[start:], int(slot.start)
	if slot.hash == hash && at+len(word) <= start && (at == 0 || extended[at-1] == ' ') && string(extended[at:at+len(word)]) == string(word) {
		s.words = extended[:start]
		return
	}
	s.words, *slot = extended, seenWord{hash, uint32(start)}
}

// Take empties the set and returns its words, each followed by a space. They hold no ASCII but lower-case letters and digits.
func (s *WordSet) Take() string {
	taken := string(s.words)
	s.words = s.words[:0]
	return taken
}
