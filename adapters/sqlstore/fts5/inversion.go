package fts5

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync/atomic"
)

// inversion turns rows with their words into words with their rows.
type inversion struct {
	vocabulary
	found []int32 // the place of each word of each row
	sizes []int64 // how many of found belong to each row

	order  []uint64 // the places, by word
	next   []int32  // by place: where the term's next row goes in rowsOf
	rowsOf []uint16 // the rows of each term in turn, by their position among the rows
}

// spare is not a sync.Pool, which the collector would empty every few commits.
var spare atomic.Pointer[inversion]

func borrowInversion() *inversion { return cmp.Or(spare.Swap(nil), new(inversion)) }

// release keeps no buffers that one commit of many distinct words has swollen.
func (v *inversion) release() {
	const mostKept = 1 << 16
	if len(v.terms) <= mostKept {
		v.clear()
		v.found, v.sizes = v.found[:0], v.sizes[:0]
		spare.Store(v)
	}
}

// invert reports false if there is no word, or one that does not fit.
func (v *inversion) invert(rows []Row) bool {
	for _, row := range rows {
		before := len(v.found)
		for rest := row.Words; rest != ""; {
			size := strings.IndexByte(rest, ' ')
			if size < 1 || size > longestWord {
				return false
			}
			v.found = append(v.found, v.count(headOf(rest, size), rest[:size]))
			rest = rest[size+1:]
		}
		v.sizes = append(v.sizes, int64(len(v.found)-before))
	}
	return len(v.terms) > 0
}

// groupRows is a counting sort, so each term's rows stay in order.
func (v *inversion) groupRows() {
	v.next, v.rowsOf = resized(v.next, len(v.terms)), resized(v.rowsOf, len(v.found))
	start := int32(0)
	for _, place := range v.order {
		v.next[place], start = start, start+v.terms[place].count
	}
	rest := v.found
	for position, size := range v.sizes {
		for _, place := range rest[:size] {
			v.rowsOf[v.next[place]] = uint16(position)
			v.next[place]++
		}
		rest = rest[size:]
	}
}

func resized[T any](buffer []T, size int) []T { return slices.Grow(buffer[:0], size)[:size] }

// lists yields each word in order with its rows, as the first id and then each step. Both are good until the next.
func (v *inversion) lists(rows []Row) iter.Seq2[[]byte, []byte] {
	v.order = v.inOrder(v.order[:0])
	v.groupRows()
	return func(yield func(word, list []byte) bool) {
		var word, list []byte
		rest := v.rowsOf
		for _, place := range v.order {
			t, last := &v.terms[place], rows[rest[0]].ID
			word, list = t.appendWord(word[:0]), appendNumber(list[:0], last)
			for _, position := range rest[1:t.count] {
				if id := rows[position].ID; id != last { // a row may repeat a word
					list, last = appendNumber(list, id-last), id
				}
			}
			if rest = rest[t.count:]; !yield(word, list) {
				return
			}
		}
	}
}
