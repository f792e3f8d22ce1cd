package theme

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpd/mcpd/domain/search"
)

// mostTerms bounds the work on a note that is far more than a sentence.
const mostTerms = 32

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// These lists are English. In another language the common words are told by their frequency alone.
var (
	negations = setOf("no not never without cannot t unable nothing neither nor")
	fillers   = setOf(`a about after again all also am an and another any are aren as at be because been before being but by can could couldn d did didn
		do does doesn don for from get gets getting got had has hasn have haven he her hers him his how i if in into is isn it its just ll m me more my of on
		or our re s she should so some than that the their them then there these they this those to too us ve very was wasn we were what when where whether which
		while who why will with won would you your want wants wanted ask asks asked asking need needs needed like likes try tries tried trying wish wishes seem seems seemed`)
)

// termsOf lists a note's stems in order, each once. A word after a negation is another term, so that "resolved" is unlike "not resolved".
func termsOf(text string) (terms []string) {
	negated := false
	for _, word := range search.Words(text[:min(len(text), 2000)]) {
		switch {
		case negations[word]:
			negated = true
		case fillers[word], word[0] >= '0' && word[0] <= '9', len(terms) == mostTerms:
		case negated:
			terms, negated = append(terms, "not "+stem(word)), false
		default:
			terms = append(terms, stem(word))
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// stem cuts the endings of English inflection, so that charge, charges, charged and charging meet.
func stem(word string) string {
	const shortest = 3
	for _, endings := range [][]string{{"ies", "ied", "ing", "ed", "s"}, {"ation", "ment", "ly", "e", "y"}} {
		for _, ending := range endings {
			if root, found := strings.CutSuffix(word, ending); found && len(root) >= shortest && !strings.HasSuffix(word, "ss") {
				word = root
				break
			}
		}
	}
	if n := len(word); n > shortest && word[n-1] == word[n-2] && word[n-1] < utf8.RuneSelf {
		word = word[:n-1]
	}
	return word
}
