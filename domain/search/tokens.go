// Package search is the one tokenizer and matcher behind every store's full-text
// search. A store's index finds the candidates; Query.Matches has the last word.
package search

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// maxWordBytes is how much of a word counts, which keeps encoded blobs from swelling an index.
const maxWordBytes = 64

// lowerASCII maps a letter or digit to its lower case, and any other ASCII byte to 0.
var lowerASCII = func() (table [utf8.RuneSelf]byte) {
	for c := range byte(utf8.RuneSelf) {
		if unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)) {
			table[c] = byte(unicode.ToLower(rune(c)))
		}
	}
	return table
}()

// visitUnit receives a word, or one character of a script that is written without spaces. joined says
// that such a character directly follows another. The bytes are valid only during the call.
type visitUnit func(unit []byte, joined bool)

// units cuts text into units, with case and width folded.
func units(text string, visit visitUnit) {
	word := make([]byte, 0, 2*maxWordBytes)
	for i := 0; i < len(text); {
		word = word[:0]
		ascii := true
		for i < len(text) {
			if c := text[i]; c < utf8.RuneSelf {
				if i++; lowerASCII[c] == 0 {
					break
				}
				word = append(word, lowerASCII[c])
				continue
			}
			r, size := utf8.DecodeRuneInString(text[i:])
			if i += size; !isWordRune(r) {
				break
			}
			if r == 'İ' { // folding would leave its dot behind, which nobody types
				r = 'i'
			}
			word, ascii = utf8.AppendRune(word, r), false
		}
		if !ascii {
			foldedUnits(cases.Fold().Bytes(norm.NFKC.Bytes(word)), visit)
		} else if len(word) > 0 {
			visit(word[:min(len(word), maxWordBytes)], false)
		}
	}
}

// foldedUnits cuts a run of letters again, since folding can bring out separators and the run can mix scripts.
func foldedUnits(run []byte, visit visitUnit) {
	start, end, joined := 0, 0, false
	flush := func(next int) {
		if end > start {
			visit(run[start:end], false)
		}
		start, end = next, next
	}
	for i := 0; i < len(run); {
		r, size := utf8.DecodeRune(run[i:])
		unspaced := isUnspaced(r)
		if unspaced || !isWordRune(r) {
			flush(i + size)
		} else if i+size-start <= maxWordBytes {
			end = i + size
		}
		if unspaced {
			visit(run[i:i+size], joined)
		}
		i, joined = i+size, unspaced
	}
	flush(0)
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r)
}

func isUnspaced(r rune) bool {
	const firstThai, longVowelMark = 0x0E00, 'ー'
	return r >= firstThai && (r == longVowelMark || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

// words visits what an index holds for text: each unit, and each pair of joined characters.
func words(text string, visit func(word []byte)) {
	var pair [2 * utf8.UTFMax]byte
	held := 0
	units(text, func(unit []byte, joined bool) {
		if joined {
			visit(append(pair[:held], unit...))
		}
		if unit[0] >= utf8.RuneSelf {
			held = copy(pair[:utf8.UTFMax], unit)
		}
		visit(unit)
	})
}
