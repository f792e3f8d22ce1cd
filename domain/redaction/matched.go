package redaction

import "strings"

// matched rewrites a field that a rule matched, and returns its end. Unlike
// the search for names, it takes everything that it meets for data.
func (s *scanner) matched(f field, c class, depth int) int {
	if c&dropped != 0 {
		end := skipValue(s.text, f.valueStart)
		for l, found := f.continuation(s.text, end); found; l, found = f.continuation(s.text, end) {
			end = l.end
		}
		return s.drop(f.start, end)
	}
	end := s.concealValue(f.valueStart, c, f.valueQuote(), depth)
	for l, found := f.continuation(s.text, end); found; l, found = f.continuation(s.text, end) {
		s.concealLiteral(l, l.decode(s.text), masked)
		end = l.end
	}
	return end
}

// continuation reads the next part of f's value after the one that ends at i: Python's pprint writes a long string as adjacent literals.
func (f field) continuation(text string, i int) (literal, bool) {
	start := spaces.skip(text, i)
	quote := openingQuote(text, start)
	if !f.listed || quote < 0 || start == i || !isQuote(at(text, i-1)) {
		return literal{}, false
	}
	if after(text, literalAt(text, quote).end) == ':' {
		return literal{}, false // the next name
	}
	return secretLiteralAt(text, quote), true
}

func (s *scanner) concealValue(i int, c class, quote byte, depth int) int {
	t := tokenAt(s.text, i)
	switch {
	case t.kind == literalToken:
		s.concealLiteral(t.literal, t.literal.decode(s.text), c)
	case t.kind == wordToken:
		s.concealWord(i, t.end, c, quote)
	case t.kind == openToken && depth < maxDepth:
		return s.concealContainer(t.end, c, quote, depth+1)
	case t.kind == openToken:
		t.end = skipValue(s.text, i)
		s.replace(i, t.end, string(quote)+depthMarker+string(quote))
	}
	return t.end
}

func (s *scanner) concealLiteral(l literal, content string, c class) {
	s.claim(l.from, l.end)
	if content == "" && l.cutOff() {
		return
	}
	if stored := s.conceal(content, c); stored != content {
		s.edits = append(s.edits, edit{l.from, l.to, l.encode(stored)})
	}
}

func (s *scanner) concealWord(start, end int, c class, quote byte) {
	if word := s.text[start:end]; !isNull(word) {
		s.replace(start, end, string(quote)+literal{quote: quote}.encode(s.conceal(word, c))+string(quote))
	}
}

// concealContainer starts after an opening bracket. It keeps the names of members and conceals all else.
func (s *scanner) concealContainer(i int, c class, quote byte, depth int) int {
	text := s.text
	braces := text[i-1] == '{'
	for mayBeName := true; ; {
		if i = spaces.skip(text, i); i == len(text) {
			return i
		}
		if closers[text[i]] {
			return i + 1
		}
		if text[i] == ',' {
			i, mayBeName = i+1, true
			continue
		}
		if f, found := memberAt(text, i, braces); found && mayBeName {
			i = s.matched(f, c.member(s.names.classify(f.name)), depth)
			mayBeName = before(text, i) == ',' // a dropped member takes its comma along
		} else {
			i, mayBeName = s.concealValue(i, c, quote, depth), false
		}
	}
}

// memberAt reads the name at i, if there is one: name=… within any brackets, and name: … within braces.
func memberAt(text string, i int, braces bool) (field, bool) {
	f := field{start: i}
	end := nameBytes.skip(text, i)
	if f.name = text[i:end]; openingQuote(text, i) >= 0 {
		l := secretLiteralAt(text, openingQuote(text, i))
		f.name, f.quote, end = l.decode(text), l.quote, l.end
	}
	separator := spaces.skip(text, end)
	f.assigned = at(text, separator) == '='
	if end == i || !f.assigned && (!braces || at(text, separator) != ':') {
		return f, false
	}
	if f.assigned && at(text, separator+1) == '>' {
		separator++
	}
	f.valueStart = spaces.skip(text, separator+1)
	return f, true
}

// drop removes a member with one of the commas beside it, and returns where to go on.
func (s *scanner) drop(start, end int) int {
	s.claim(start, end)
	floor := 0
	for len(s.edits) > 0 {
		last := s.edits[len(s.edits)-1]
		if last.end < start || last.end == start && last.text != "" {
			floor = last.end
			break
		}
		// An edit within the name, or the removal of the member just before.
		start, s.edits = min(start, last.start), s.edits[:len(s.edits)-1]
	}
	if next := spaces.skip(s.text, end); at(s.text, next) == ',' {
		end = spaces.skip(s.text, next+1)
	} else if start = max(spaces.skipBack(s.text, start), floor); start > floor && s.text[start-1] == ',' {
		start--
	}
	s.edits, s.done = append(s.edits, edit{start, end, ""}), end
	return end
}

type tokenKind uint8

const (
	otherToken tokenKind = iota // holds no data
	literalToken
	wordToken
	openToken // a bracket, or a constructor up to its bracket, as in UUID(
	closeToken
)

type token struct {
	kind    tokenKind
	end     int
	literal literal
}

var (
	endsBareValue = setOf(`{[(}]),"'` + whitespace)
	endsObject    = setOf(">\n")
)

// tokenAt reads one token of a value. It makes no progress at a comma, a closing bracket or the end.
func tokenAt(text string, i int) token {
	if quote := openingQuote(text, i); quote >= 0 {
		l := secretLiteralAt(text, quote)
		return token{literalToken, l.end, l}
	}
	switch first := at(text, i); {
	case i == len(text) || first == ',':
		return token{kind: otherToken, end: i}
	case closers[first]:
		return token{kind: closeToken, end: i}
	case markerLength(text[i:]) > 0:
		return token{kind: otherToken, end: i + markerLength(text[i:])}
	case openers[first]:
		return token{kind: openToken, end: i + 1}
	case first == ':' || first == '=' || spaces[first]:
		return token{kind: otherToken, end: i + 1}
	case first == '<': // Python's <Token abc at 0x7f>
		return token{kind: wordToken, end: min(endsObject.find(text, i)+1, len(text))}
	}
	end := endsBareValue.find(text, i)
	if at(text, end) == '(' && nameBytes.skip(text, i) == end {
		return token{kind: openToken, end: end + 1}
	}
	return token{kind: wordToken, end: end}
}

// skipValue returns the end of the value at i, however deep it is.
func skipValue(text string, i int) int {
	for open := 0; ; {
		t := tokenAt(text, i)
		switch {
		case t.kind == openToken:
			open++
		case open == 0 || i == len(text):
			return t.end
		case t.kind == closeToken:
			if open--; open == 0 {
				return i + 1
			}
		}
		i = max(t.end, i+1)
	}
}

// secretLiteralAt is literalAt for a value that must not leak. It reads Python's triple quotes, and
// goes on past a quote that text follows at once, since that one was left unescaped within the value.
func secretLiteralAt(text string, i int) literal {
	if triple := text[i:min(i+3, len(text))]; triple == `"""` || triple == `'''` {
		l := literal{from: i + 3, to: len(text), end: len(text), quote: text[i]}
		if n := strings.Index(text[l.from:], triple); n >= 0 {
			l.to, l.end = l.from+n, l.from+n+3
		}
		return l
	}
	l := literalAt(text, i)
	for {
		next := l.end
		if at(text, next) == l.quote {
			next++
		}
		if !isAlphanumeric(at(text, next)) {
			return l
		}
		to := nextQuote(text, next, l.quote)
		if strings.IndexByte(text[next:to], '\n') >= 0 {
			return l
		}
		l.to, l.end = to, min(to+1, len(text))
	}
}
