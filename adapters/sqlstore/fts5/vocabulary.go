package fts5

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
)

// headSize is how much of a word is kept beside its count. Reading the rest costs a miss of the cache, as each probe of a Go map would.
const headSize = 16

// head is a word's first bytes with zeros after them, as two numbers that order as the bytes do.
type head struct{ first, second uint64 }

// headOf reads on past the word where the text allows, since a fixed size takes no loop.
func headOf(text string, size int) head {
	var window [headSize]byte
	if len(text) >= headSize {
		window = [headSize]byte([]byte(text[:headSize]))
	} else {
		copy(window[:], text)
	}
	const all = 1<<64 - 1
	return head{
		binary.BigEndian.Uint64(window[:]) &^ (all >> (8 * size)),
		binary.BigEndian.Uint64(window[8:]) &^ (all >> (8 * max(size-8, 0))),
	}
}

type term struct {
	head
	word  string
	count int32
}

func (t *term) appendWord(dst []byte) []byte {
	if len(t.word) > headSize {
		return append(dst, t.word...)
	}
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(dst, t.first), t.second)[:len(dst)+len(t.word)]
}

// vocabulary numbers distinct words, in an open hash table.
type vocabulary struct {
	terms []term
	slots []int32 // 1 + a place in terms
}

// The seeds keep anyone from choosing words that collide.
var (
	headSeed = head{rand.Uint64(), rand.Uint64()}
	wordSeed = maphash.MakeSeed()
)

func (v *vocabulary) clear() {
	clear(v.slots)
	clear(v.terms)
	v.terms = v.terms[:0]
}

// count adds one to a word, and returns its place.
func (v *vocabulary) count(h head, word string) int32 {
	if 2*len(v.terms) >= len(v.slots) {
		v.grow()
	}
	slot := v.slotOf(h, word)
	if *slot == 0 {
		v.terms = append(v.terms, term{head: h, word: word})
		*slot = int32(len(v.terms))
	}
	v.terms[*slot-1].count++
	return *slot - 1
}

func (v *vocabulary) slotOf(h head, word string) *int32 {
	isLong := len(word) >= headSize
	high, low := bits.Mul64(h.first^headSeed.first, h.second^headSeed.second)
	high, low = bits.Mul64(high^headSeed.second, low^headSeed.first)
	hash := high ^ low
	if isLong {
		hash = maphash.String(wordSeed, word)
	}
	for ; ; hash++ {
		slot := &v.slots[hash&uint64(len(v.slots)-1)]
		if *slot == 0 || v.terms[*slot-1].head == h && (!isLong || v.terms[*slot-1].word == word) {
			return slot
		}
	}
}

func (v *vocabulary) grow() {
	v.slots = make([]int32, max(2*len(v.slots), 1<<12))
	for place, t := range v.terms {
		*v.slotOf(t.head, t.word) = int32(place + 1)
	}
}

// placeBits holds the place of any word within mostBytes.
const placeBits = 21

// inOrder appends the places, by word. Plain numbers sort fastest, so each place first goes with the start of its word.
func (v *vocabulary) inOrder(places []uint64) []uint64 {
	for place, t := range v.terms {
		places = append(places, t.first>>placeBits<<placeBits|uint64(place))
	}
	slices.Sort(places)
	for rest := places; len(rest) > 0; {
		start, alike := rest[0]>>placeBits, 0
		for ; alike < len(rest) && rest[alike]>>placeBits == start; alike++ {
			rest[alike] &= 1<<placeBits - 1
		}
		if alike > 1 {
			slices.SortFunc(rest[:alike], func(a, b uint64) int { return strings.Compare(v.terms[a].word, v.terms[b].word) })
		}
		rest = rest[alike:]
	}
	return places
}
