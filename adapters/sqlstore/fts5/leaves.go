package fts5

import (
	"encoding/binary"
	"iter"
)

const (
	// leafSize is FTS5's own, which fits in a page of the file. A list of rows is never
	// split here, so a leaf of one word may be larger, up to the format's 64 KiB.
	leafSize   = 4050
	headerSize = 4 // where a list from the last leaf goes on, and where the footer begins

	// A list takes about a byte for each id that it spans at most, so these keep a leaf within the format.
	widestSpread = 32 << 10
	longestWord  = 1 << 10

	mainIndex = '0' // begins each term, which sets it apart from those of a prefix index
)

type leaf struct {
	key  []byte // no term of this leaf is lower, and every earlier term is
	page []byte
}

// leavesOf lays out words, in order, each with its encoded list of rows.
func leavesOf(lists iter.Seq2[[]byte, []byte]) (leaves []leaf) {
	const overhead = 7 // a term's two lengths, its first byte and its place in the footer
	var page, footer, previous []byte
	var previousAt int
	key := []byte{}
	finish := func() {
		binary.BigEndian.PutUint16(page[2:], uint16(len(page)))
		leaves = append(leaves, leaf{key, append(page, footer...)})
		page, footer, previousAt = nil, footer[:0], 0
	}
	for word, list := range lists {
		shared := sharedPrefix(previous, word)
		if page != nil && len(page)+len(footer)+len(word)+len(list)+overhead > leafSize {
			finish()
			key = append([]byte{mainIndex}, word[:shared+1]...)
		}
		at := max(len(page), headerSize)
		if page == nil {
			page = append(appendNumber(make([]byte, headerSize, leafSize), int64(1+len(word))), mainIndex)
			shared = 0
		} else {
			page = appendNumber(appendNumber(page, int64(1+shared)), int64(len(word)-shared))
		}
		page = append(append(page, word[shared:]...), list...)
		footer = appendNumber(footer, int64(at-previousAt))
		previous, previousAt = append(previous[:0], word...), at
	}
	finish()
	return leaves
}

func sharedPrefix(a, b []byte) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
