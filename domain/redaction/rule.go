package redaction

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Mode is what a rule does to the value of a key that it matches.
type Mode string

// The modes. Where two apply, Drop wins, then Mask; Hash with Partial gives Mask.
const (
	Mask    Mode = "mask"    // "[redacted]"
	Partial Mode = "partial" // the first and last two characters
	Hash    Mode = "hash"    // a keyed digest
	Drop    Mode = "drop"    // the key is removed
)

// Rule matches a key whose lower-cased name, less the Except words, contains
// one of Contains or ends in one of EndsWith.
type Rule struct {
	Contains, EndsWith []string
	Except             []string // nil means the default words; an empty list means none
	Mode               Mode
}

// DefaultRules returns the rules that always apply.
func DefaultRules() []Rule {
	return []Rule{
		{Mode: Mask, EndsWith: []string{"token"}, Contains: []string{
			"api_key", "apikey", "api-key", "secret", "password", "passwd", "passphrase", "authorization", "bearer",
			"credential", "cookie", "signature", "private_key", "privatekey", "access_key", "access_token",
			"refresh_token", "mcpd-key",
		}},
		{Mode: Partial, Contains: []string{"email", "phone", "ssn", "credit_card", "card_number", "iban"}},
		{Mode: Hash, Contains: []string{"user_id", "userid", "user.id", "user-id"}},
	}
}

var defaultExceptions = []string{
	"classname", "businessname", "processname", "secretary", "microphone", "first_token", "firsttoken", "per_token",
}

// checked returns a lower-cased copy of an operator's rule.
func (r Rule) checked() (Rule, error) {
	if modeClasses[r.Mode] == 0 {
		return r, fmt.Errorf("mode is %q: use mask, partial, hash or drop", r.Mode)
	}
	if len(r.Contains)+len(r.EndsWith) == 0 {
		return r, errors.New("contains or ends_with must list a word")
	}
	for _, field := range []struct {
		name  string
		words *[]string
	}{{"contains", &r.Contains}, {"ends_with", &r.EndsWith}, {"except", &r.Except}} {
		words := slices.Clone(*field.words)
		for i, word := range words {
			if strings.TrimSpace(word) == "" {
				return r, fmt.Errorf("%s[%d] is empty", field.name, i)
			}
			words[i] = strings.ToLower(word)
		}
		*field.words = words
	}
	return r, nil
}

// exceptions leaves out a default word that the rule itself asks for, or a rule for "microphone" would never match.
func (r Rule) exceptions() []string {
	if r.Except != nil {
		return r.Except
	}
	own := strings.Join(slices.Concat(r.Contains, r.EndsWith), "\x00")
	return slices.DeleteFunc(slices.Clone(defaultExceptions), func(word string) bool { return strings.Contains(own, word) })
}

// matches takes a lower-cased name.
func (r *Rule) matches(name string) bool {
	if !r.hasWord(name) {
		return false
	}
	rest := name
	for _, word := range r.Except {
		rest = cutWord(rest, word)
	}
	return rest == name || r.hasWord(rest)
}

func (r *Rule) hasWord(name string) bool {
	return containsAny(name, r.Contains) || endsWithAny(name, r.EndsWith)
}

// cutWord leaves a NUL in each place of word, so that its neighbours do not join. A word with an
// underscore in it must start a word of the name: per_token is no part of developer_token.
func cutWord(name, word string) string {
	if !strings.Contains(name, word) {
		return name
	}
	wholeWord := strings.IndexByte(word, '_') > 0
	var rest strings.Builder
	for {
		before, after, found := strings.Cut(name, word)
		rest.WriteString(before)
		switch {
		case !found:
			return rest.String()
		case wholeWord && isLetter(at(before, len(before)-1)):
			rest.WriteString(word)
		default:
			rest.WriteByte(0)
		}
		name = after
	}
}

func containsAny(name string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}

func endsWithAny(name string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(name, word) })
}
