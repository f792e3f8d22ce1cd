package theme

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

const mostVocabulary = 5000

// vocabulary is the terms that several notes of a sample have, each with a number.
type vocabulary struct {
	numbers map[string]int
	shares  []float64 // of the notes that have each term
	weights []float64
}

// wording is a note as it is compared: a vector of length 1, of which the terms that are too rare to be known take a part.
type wording struct {
	terms   []int
	weights []float64
	length  int // counts the rare terms too
}

func learnVocabulary(sample [][]string) vocabulary {
	counts := map[string]int{}
	for _, terms := range sample {
		for _, term := range terms {
			counts[term]++
		}
	}
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n < 2 })
	known := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	v := vocabulary{numbers: map[string]int{}}
	for number, term := range known[:min(len(known), mostVocabulary)] {
		v.numbers[term], v.shares = number, append(v.shares, float64(counts[term])/float64(len(sample)))
	}
	for number, told := range v.topicality(sample) {
		v.weights = append(v.weights, math.Sqrt(math.Log(1.2/v.shares[number]))*(leastTopicality+min(told, 1)))
	}
	return v
}

// leastTopicality is what counts of a term that tells nothing of the others.
const leastTopicality = 0.3

// topicality is how much each term tells of a note's other terms. A word of a topic tells much, and "urgently" nothing.
// Words that only ever come together are one phrase, and tell nothing of each other.
func (v vocabulary) topicality(sample [][]string) []float64 {
	notesOf := make([][][]int, len(v.shares))
	for _, terms := range sample {
		numbers := v.numbered(terms)
		for _, number := range numbers {
			notesOf[number] = append(notesOf[number], numbers)
		}
	}
	told, together := make([]float64, len(v.shares)), make([]float64, len(v.shares))
	for term, notes := range notesOf {
		clear(together)
		for _, note := range notes {
			for _, other := range note {
				together[other]++
			}
		}
		n := float64(len(notes))
		for other, seen := range together {
			expected := n * v.shares[other]
			isPhrase := seen > 0.9*n && seen > 0.9*float64(len(notesOf[other]))
			if excess := seen - expected; seen >= 3 && !isPhrase && excess > 3*math.Sqrt(expected) {
				told[term] += excess / n
			}
		}
	}
	return told
}

func (v vocabulary) numbered(terms []string) (numbers []int) {
	for _, term := range terms {
		if number, known := v.numbers[term]; known {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func (v vocabulary) word(terms []string) wording {
	const rareWeight = 2 * leastTopicality
	w := wording{terms: v.numbered(terms), length: len(terms)}
	squares := rareWeight * rareWeight * float64(len(terms)-len(w.terms))
	for _, term := range w.terms {
		squares += v.weights[term] * v.weights[term]
	}
	w.weights = make([]float64, len(w.terms))
	for i, term := range w.terms {
		w.weights[i] = v.weights[term] / math.Sqrt(squares)
	}
	return w
}
