package redaction

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// class is what the keys above a value say about it.
type class uint8

const (
	partialled class = 1 << iota
	hashed
	masked
	dropped
	userKey   // the key is one that conventions keep a user's id under
	aboutUser // the key, or one above it, mentions a person
	idKey     // the key is "id"

	ruled = partialled | hashed | masked | dropped
)

var modeClasses = map[Mode]class{Partial: partialled, Hash: hashed, Mask: masked, Drop: dropped}

// member gives the class of a member of c whose own key has the class key.
func (c class) member(key class) class {
	if c&userKey != 0 && key&idKey != 0 {
		key |= userKey
	}
	return c&(ruled|aboutUser) | key
}

var (
	userKeyEndings = []string{".user", ":user", "_user", "-user", "enduser", "enduser.pseudo.id", "safety_identifier", "safetyidentifier"}
	personWords    = []string{"user", "customer", "author", "account", "owner"}
	countEndings   = []string{"tokens", "_count", ".count", "per_user"}
)

// nameMatcher classifies keys. Nearly all match nothing, which it finds out
// in one pass, from a table of the first three letters of each word.
type nameMatcher struct {
	rules    []Rule
	starts   [trigrams / 64]uint64
	words    []indexedWord
	complete bool // every word is in the table
}

type indexedWord struct {
	start  uint
	text   string
	ending bool
}

const trigrams = 1 << 15

// nextTrigram keeps five bits of each of the last three bytes, which also folds their case.
func nextTrigram(trigram uint, c byte) uint { return (trigram<<5 | uint(c&31)) % trigrams }

func newNameMatcher(rules []Rule) *nameMatcher {
	m := &nameMatcher{complete: true}
	for _, rule := range rules {
		rule.Except = rule.exceptions()
		m.rules = append(m.rules, rule)
		m.index(rule.Contains, false)
		m.index(rule.EndsWith, true)
	}
	m.index(personWords, false)
	m.index(slices.DeleteFunc(slices.Clone(userKeyEndings), func(w string) bool { return containsAny(w, personWords) }), true)
	return m
}

func (m *nameMatcher) index(words []string, ending bool) {
	for _, word := range words {
		if len(word) < 3 {
			m.complete = false
			continue
		}
		start := nextTrigram(nextTrigram(nextTrigram(0, word[0]), word[1]), word[2])
		m.starts[start/64] |= 1 << (start % 64)
		m.words = append(m.words, indexedWord{start, word, ending})
	}
}

func (m *nameMatcher) classify(key string) class {
	var c class
	if len(key) == 2 && strings.EqualFold(key, "id") {
		c = idKey
	}
	if m.complete && !m.mayMatch(key) {
		return c
	}
	name := strings.ToLower(key)
	for i := range m.rules {
		if m.rules[i].matches(name) {
			c |= modeClasses[m.rules[i].Mode]
		}
	}
	switch {
	case endsWithAny(name, countEndings):
	case name == "user" || endsWithAny(name, userKeyEndings):
		c |= userKey | aboutUser
	case containsAny(name, personWords):
		c |= aboutUser
	}
	return c
}

func (m *nameMatcher) mayMatch(key string) bool {
	var trigram uint
	var bits byte
	for i := range len(key) {
		bits |= key[i]
		trigram = nextTrigram(trigram, key[i])
		if m.starts[trigram/64]&(1<<(trigram%64)) != 0 && i >= 2 && m.wordStarts(key[i-2:], trigram) {
			return true
		}
	}
	return bits >= utf8.RuneSelf // the table cannot fold other scripts
}

func (m *nameMatcher) wordStarts(rest string, trigram uint) bool {
	for i := range m.words {
		word := &m.words[i]
		if word.start != trigram || len(rest) < len(word.text) || word.ending && len(rest) > len(word.text) {
			continue
		}
		if strings.EqualFold(rest[:len(word.text)], word.text) {
			return true
		}
	}
	return false
}
