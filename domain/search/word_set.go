package search

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// WordSet gathers the words that an index must hold for some texts. It drops most
// repeats, which cost an index far more than they cost here. The zero value is empty.
type WordSet struct {
	words  []byte
	padded []byte // the text being read, with a window of zeros after it
	// recent holds, for each slot, the last short word whose hash led there. An entry
	// that is overwritten only lets a repeat through, so the table never grows.
	recent *[1 << slotBits]shortWord
	takes  uint8 // marks the entries of recent, which spares clearing it at each Take
}

const (
	slotBits = 12
	window   = 16
)

// shortWord is a word of less than a window's bytes, with zeros after it.
type shortWord struct{ low, high uint64 }

func windowAt(text []byte) shortWord {
	return shortWord{binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[8:])}
}

// Add adds a text's words.
func (s *WordSet) Add(text string) {
	if s.recent == nil {
		s.recent = new([1 << slotBits]shortWord)
	}
	for reading := range readings(text) {
		s.addReading(reading)
	}
}

// addReading does what words does. Short ASCII words are nearly all, and it takes
// each of those whole: a loop over a word's bytes costs a mispredicted branch at its end.
func (s *WordSet) addReading(text string) {
	s.padded = append(append(s.padded[:0], text...), make([]byte, window)...)
	for i := 0; i < len(text); i++ {
		next := windowAt(s.padded[i:])
		size := leadingAlphanumerics(next.low)
		size += leadingAlphanumerics(next.high) * (size / 8)
		switch {
		case size == window || s.padded[i+size] >= utf8.RuneSelf:
			from := i
			for i < len(text) && (text[i] >= utf8.RuneSelf || lowerASCII[text[i]] != 0) {
				i++
			}
			words(text[from:i], s.addWord)
		case size > 0:
			s.addShort(shortWord{(next.low | lowerCase) & firstBytes[size].low, (next.high | lowerCase) & firstBytes[size].high}, size)
			i += size
		}
	}
}

const (
	eachByte  = 0x0101010101010101
	topBits   = 0x80 * eachByte
	lowerCase = 0x20 * eachByte // a digit has that bit already
)

// firstBytes has the mask that keeps so many bytes of a window.
var firstBytes = func() (masks [window]shortWord) {
	var mask [window]byte
	for size := range masks {
		masks[size], mask[size] = windowAt(mask[:]), 0xff
	}
	return masks
}()

// leadingAlphanumerics counts the ASCII letters and digits with which eight bytes begin.
func leadingAlphanumerics(eight uint64) int {
	ascii := eight &^ topBits
	found := (within(ascii|lowerCase, 'a', 'z') | within(ascii, '0', '9')) &^ eight
	return bits.TrailingZeros64(^found&topBits) / 8
}

// within sets the top bit of each ASCII byte that lies in a range.
func within(ascii, first, last uint64) uint64 {
	return (ascii + (0x80-first)*eachByte) &^ (ascii + (0x7f-last)*eachByte)
}

func (s *WordSet) addWord(word []byte) {
	if len(word) >= window {
		s.words = append(append(s.words, word...), ' ')
		return
	}
	var padded [window]byte
	copy(padded[:], word)
	s.addShort(windowAt(padded[:]), len(word))
}

// addShort writes the word in any case, and then counts it as written only if it is new.
func (s *WordSet) addShort(word shortWord, size int) {
	start := len(s.words)
	if cap(s.words)-start < window {
		s.words = slices.Grow(s.words, window)
	}
	room := s.words[start : start+window]
	binary.LittleEndian.PutUint64(room, word.low)
	binary.LittleEndian.PutUint64(room[8:], word.high)
	room[size] = ' '

	const goldenRatio = 0x9E3779B97F4A7C15
	slot := &s.recent[(word.low^word.high*31)*goldenRatio>>(64-slotBits)]
	word.high |= uint64(s.takes) << 56
	differs := (slot.low ^ word.low) | (slot.high ^ word.high)
	allIfNew := int(int64(differs|-differs) >> 63)
	s.words, *slot = s.words[:start+(size+1)&allIfNew], word
}

// Take empties the set and returns its words, each followed by a space. They hold no ASCII but lower-case letters and digits.
func (s *WordSet) Take() string {
	taken := string(s.words)
	s.words = s.words[:0]
	if s.takes++; s.takes == 0 {
		s.recent = nil
	}
	return taken
}

// Room is how many bytes the set's buffers have grown to.
func (s *WordSet) Room() int { return cap(s.words) + cap(s.padded) }
