package redaction

import (
	"strings"
	"unicode/utf8"
)

// field is a name and the start of its value, in any of the forms "name": …, 'name': …, name: … and name=….
type field struct {
	name       string
	start      int
	valueStart int
	quote      byte // around the name; 0 if it is bare
	assigned   bool // written as name=value, with no spaces
	listed     bool // placed as a member or an argument is, and not as a word of prose
}

var (
	blanks    = setOf(" \t")
	nameBytes = func() *byteSet {
		set := setOf(alphanumerics + "_-.$")
		for c := utf8.RuneSelf; c < len(set); c++ {
			set[c] = true
		}
		return set
	}()
	endsWord = setOf(`{[(}]),:=;&"'\` + whitespace)
	endsPair = setOf(`&;"'` + whitespace)
)

// field deals with the ':' or '=' at i and returns where to go on.
func (s *scanner) field(i int) int {
	f, found := s.fieldAt(i)
	if (!found || strings.HasSuffix(f.name, `\`) || strings.HasPrefix(f.name, "u002")) && s.mayEndRuledName(i) {
		s.suspects++
	}
	if !found {
		return i + 1
	}
	c := s.enclosingClass().member(s.names.classify(f.name))
	if c&ruled != 0 {
		s.suspects++
		if s.how >= rulesOnly && s.hasLiteralValue(f) {
			return s.matched(f, c, 0)
		}
		if f.assigned && s.how != rulesOnly && s.detects(Secrets) {
			return s.pair(f)
		}
		c, s.ruledValueStart = c&^ruled|aboutUser, f.valueStart
	}
	if f.quote == 0 && !f.assigned && !f.listed {
		c &^= userKey // a line of a transcript
	}
	s.valueStart, s.valueClass = f.valueStart, c
	if s.how == everything && (c&userKey != 0 || s.users.longest > 0) {
		return s.bareUserID(f, c)
	}
	return f.valueStart
}

func (s *scanner) fieldAt(separator int) (f field, found bool) {
	text := s.text
	end := spaces.skipBack(text, separator)
	f.valueStart = separator + 1
	if text[separator] == '=' && at(text, f.valueStart) == '>' {
		f.valueStart++
	}
	if last := at(text, end-1); isQuote(last) {
		if isEscaped(text, end-1) {
			return f, false
		}
		opening := previousQuote(text, end-1, last)
		f.name = literal{from: opening + 1, to: end - 1, quote: last}.decode(text)
		f.start, f.quote = max(literalStart(text, opening), 0), last
		if (opening < 0 || isAlphanumeric(at(text, f.start-1))) && strings.Contains(f.name, " ") {
			return f, false // prose between two apostrophes
		}
		f.valueStart = spaces.skip(text, f.valueStart)
	} else {
		f.start = nameBytes.skipBack(text, end)
		f.name = text[f.start:end]
		f.valueStart = blanks.skip(text, f.valueStart)
	}
	f.assigned = text[separator] == '=' && f.valueStart == end+1
	previous := before(text, f.start)
	f.listed = s.brackets > 0 && (previous == '{' || previous == ',' || previous == '(' && text[separator] == '=') ||
		f.assigned && isQuote(previous) && at(text, f.start-1) == ' ' // as in: name='Ann' ssn=123456789
	return f, f.name != "" && f.valueStart < len(text)
}

// hasLiteralValue tells data from prose such as "Password: ask Ann", and from code such as f(token=token).
func (s *scanner) hasLiteralValue(f field) bool {
	text, i := s.text, f.valueStart
	switch first := text[i]; {
	case openingQuote(text, i) >= 0, first == '{':
		return true
	case markerLength(text[i:]) > 0:
		return false
	case openers[first]:
		next := spaces.skip(text, i+1)
		return f.listed || f.assigned || openingQuote(text, next) >= 0 || openers[at(text, next)] || f.quote != 0 && isDigit(at(text, next))
	case endsWord[first]:
		return false
	case f.listed && (f.quote != 0 || first == '<'):
		return true
	}
	end := endsWord.find(text, i)
	if at(text, end) == '(' {
		return f.listed || f.assigned
	}
	return (f.listed || f.quote != 0) && isBareScalar(text[i:end])
}

func isBareScalar(word string) bool {
	switch word {
	case "true", "false", "True", "False", "NaN", "Infinity", "-Infinity":
		return true
	}
	return isNumber(word)
}

func isNumber(word string) bool {
	return isDigit(at(strings.TrimPrefix(word, "-"), 0)) && strings.Trim(word, "0123456789+-.eE") == ""
}

func isNull(word string) bool { return word == "null" || word == "None" || word == "undefined" }

// bareUserID hashes a user's id that stands without quotes, as in "user": 7731 or ?customer=c-7731.
func (s *scanner) bareUserID(f field, c class) int {
	end := endsWord.find(s.text, f.valueStart)
	word := s.text[f.valueStart:end]
	switch {
	case word == "" || isQuote(at(s.text, end)) && openingQuote(s.text, f.valueStart) >= 0:
		return f.valueStart
	case isNumber(word) && (f.listed || f.quote != 0) && s.isUserID(word, c):
		s.concealWord(f.valueStart, end, c, f.valueQuote())
	case s.users.has(word, c) && !strings.HasPrefix(s.text[f.valueStart:], digestPrefix):
		s.replace(f.valueStart, end, s.conceal(word, c))
	default:
		return f.valueStart
	}
	return end
}

// valueQuote is the quote to put around a bare value that becomes a string.
func (f field) valueQuote() byte {
	switch {
	case f.quote != 0:
		return f.quote
	case f.assigned:
		return '\''
	}
	return '"'
}

// pair is the part of the Secrets detector that replaces the value in name=value.
func (s *scanner) pair(f field) int {
	text, start := s.text, f.valueStart
	if quote := openingQuote(text, start); quote >= 0 {
		l := secretLiteralAt(text, quote)
		if content := text[l.from:l.to]; markerLength(content) < len(content) {
			s.replace(l.from, l.to, Secrets.marker())
		}
		s.claim(l.from, l.end)
		return l.end
	}
	if n := markerLength(text[start:]); n > 0 || text[start] == '=' || text[start] == '\\' {
		return start + n
	}
	end := endsPair.find(text, start)
	if scheme := text[start:end]; at(text, end) == ' ' && (scheme == "Bearer" || scheme == "Basic") {
		end = endsPair.find(text, end+1)
	}
	word := strings.TrimRight(text[start:end], `,.)]}\`)
	if word == "" || isNull(word) || IsDigest(word) {
		return start
	}
	s.replace(start, start+len(word), Secrets.marker())
	return start + len(word)
}
