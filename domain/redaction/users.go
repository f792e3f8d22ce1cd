package redaction

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpd/mcpd/domain/signal"
)

// knownUsers holds the raw ids that a signal is attributed to, so that their copies can be found by value.
type knownUsers struct {
	distinctive       map[string]bool
	shortest, longest int
}

func (k *knownUsers) reset() {
	if k.longest > 0 {
		clear(k.distinctive)
		k.shortest, k.longest = 0, 0
	}
}

func (k *knownUsers) addFrom(s signal.Signal) {
	k.add(s.Base().Correlation[signal.UserID])
	switch s := s.(type) {
	case *signal.Span:
		for _, id := range s.OtherUserIDs {
			k.add(id)
		}
	case *signal.Feedback:
		k.add(s.AuthorID)
	}
}

func (k *knownUsers) add(id string) {
	if id == "" || IsDigest(id) {
		return
	}
	if k.distinctive == nil {
		k.distinctive = map[string]bool{}
	}
	if k.longest == 0 || len(id) < k.shortest {
		k.shortest = len(id)
	}
	k.longest = max(k.longest, len(id))
	k.distinctive[id] = isDistinctive(id)
}

// has reports whether text, as a value of class c, is a copy of a known id.
func (k *knownUsers) has(text string, c class) bool {
	if len(text) < k.shortest || len(text) > k.longest {
		return false
	}
	distinctive, known := k.distinctive[text]
	return distinctive || known && c&aboutUser != 0
}

// isDistinctive reports whether a value is unlikely to equal id by chance, as a word or a count could.
func isDistinctive(id string) bool {
	const shortestID, shortestNumber, longestWord = 6, 7, 15
	length := utf8.RuneCountInString(id)
	switch {
	case strings.TrimFunc(id, unicode.IsDigit) == "":
		return length >= shortestNumber
	case strings.TrimFunc(id, unicode.IsLetter) == "":
		return length > longestWord
	}
	return length >= shortestID
}

// isUserID reports whether a scalar that no rule matched must be hashed all the same.
func (p *pass) isUserID(text string, c class) bool {
	return p.users.has(text, c) || c&userKey != 0 && looksLikeID(text)
}

// looksLikeID tells an id from a chat turn. Scripts that use no spaces give a sentence away by its punctuation.
func looksLikeID(text string) bool {
	return text != "" && len(text) <= signal.MaxLabel && !strings.ContainsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Terminal_Punctuation, r)
	})
}
