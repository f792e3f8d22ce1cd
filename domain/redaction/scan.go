package redaction

import "strings"

// maxLayers is how many strings within strings are opened. Each costs at most one more reading of the text.
const maxLayers = 32

// scanner finds the edits that one layer of a string needs. It has no grammar to fall out of step
// with: it looks for a name before each ':' and '=' (field.go), rewrites what a rule matched
// (matched.go), and hands the decoded content of each literal to a scanner of its own.
type scanner struct {
	*pass
	text   string
	how    reach
	layer  int
	indent int // the white space that text starts with

	edits []edit
	done  int // the text before this offset needs no more edits

	brackets   int                 // how many are open
	classes    [maxDepth + 1]class // of the text itself, then of each open bracket
	valueStart int                 // where the value of the last name starts
	valueClass class
}

var syntax = setOf(`{[(}]):="'\`)

// worthScanning rules out most prose at the speed of a search for one byte.
func (p *pass) worthScanning(text string, how reach) bool {
	switch {
	case how == boundOnly || text == "":
		return false
	case len(p.detectors) > 0:
		return true
	case how == detectorsOnly:
		return false
	}
	return syntax[text[0]] || strings.IndexByte(text, ':') >= 0 || strings.IndexByte(text, '=') >= 0 ||
		strings.IndexByte(text, '\\') >= 0 && strings.Contains(text, "u003") // an escaped ':' or '='
}

// scan returns the edits that text needs, as a value of class c.
func (p *pass) scan(text string, c class, how reach, layer int) []edit {
	if !p.worthScanning(text, how) {
		return nil
	}
	if layer > maxLayers {
		if text == depthMarker {
			return nil
		}
		return []edit{{0, len(text), depthMarker}}
	}
	if text[0] != '{' {
		c &^= userKey // what a chat turn quotes is not an id
	}
	s := scanner{pass: p, text: text, how: how, layer: layer, indent: min(spaces.skip(text, 0), len(text)-1), valueStart: -1}
	s.classes[0] = c
	for i := syntax.find(text, 0); i < len(text); i = syntax.find(text, i) {
		switch text[i] {
		case ':', '=':
			i = s.field(i)
		case '"', '\'':
			i = s.quoted(i)
		case '\\':
			i = s.escaped(i)
		case '{', '[', '(':
			inner := s.classAt(i)
			s.brackets++
			s.classes[min(s.brackets, maxDepth)] = inner
			i++
		default:
			s.brackets = max(s.brackets-1, 0)
			i++
		}
	}
	s.claim(len(text), len(text))
	return s.edits
}

func (s *scanner) enclosingClass() class { return s.classes[min(s.brackets, maxDepth)] }

func (s *scanner) classAt(i int) class {
	if i == s.valueStart {
		return s.valueClass
	}
	return s.enclosingClass()
}

// claim takes the text from start to end out of further scanning. What was passed over before it is free text.
func (s *scanner) claim(start, end int) {
	if len(s.detectors) > 0 && s.done < start {
		s.detect(s.done, start)
	}
	s.done = end
}

func (s *scanner) replace(start, end int, text string) {
	s.claim(start, end)
	if s.text[start:end] != text {
		s.edits = append(s.edits, edit{start, end, text})
	}
}

var (
	precedesValue = setOf("{[(,:=")
	followsValue  = setOf("\x00}]),:")
	endsQuotation = setOf("\x00}]),:;.=>" + whitespace)
)

// quoted deals with the quote at i and returns where to go on. A quote that may be a stray one is
// stepped over, which costs little: what follows is then scanned as part of this layer.
func (s *scanner) quoted(i int) int {
	start := literalStart(s.text, i)
	if isAlphanumeric(at(s.text, start-1)) {
		return i + 1
	}
	l := literalAt(s.text, i)
	if !endsQuotation[at(s.text, l.end)] {
		return i + 1
	}
	c := s.classAt(start)
	if s.hashUserID(l, c) {
		return l.end
	}
	if !s.isLayer(start, l) {
		return i + 1
	}
	s.descend(l, c)
	return l.end
}

func (s *scanner) hashUserID(l literal, c class) bool {
	const longestEscape = 12
	mayBeKnown := l.to > l.from && l.to-l.from <= longestEscape*s.users.longest
	if s.how != everything || c&userKey == 0 && !mayBeKnown || after(s.text, l.end) == ':' {
		return false
	}
	content := l.decode(s.text)
	if !s.isUserID(content, c) {
		return false
	}
	s.concealLiteral(l, content, c)
	return true
}

// isLayer reports whether an encoder wrote l, so that its content is escaped once more than the text around it.
func (s *scanner) isLayer(start int, l literal) bool {
	previous, next := before(s.text, start), after(s.text, l.end)
	raw := s.text[l.from:l.to]
	switch {
	case s.brackets > 0 && precedesValue[previous] && followsValue[next], previous == '=':
	case previous == 0 && next == 0 && (!l.cutOff() || l.quote == '"'):
	case at(raw, 0) == '{' || at(raw, 0) == '[':
	case strings.Contains(raw, `\`+string(rune(l.quote))) || strings.Contains(raw, `\u002`):
	default:
		return false
	}
	return strings.IndexByte(raw, '\n') < 0
}

var leadsToLiteral = setOf(" {[(:=")

// escaped deals with the backslash at i. An escaped quote outside any literal
// belongs to a layer whose own quotes are missing, as in: got {\"password\":\"…\"}.
func (s *scanner) escaped(i int) int {
	quote := at(s.text, i+1)
	switch {
	case quote == '\\':
		return i + 2
	case !isQuote(quote):
		return i + 1
	case isAlphanumeric(at(s.text, i-1)) && at(s.text, i-2) != '\\':
		return i + 2
	}
	end := nextQuote(s.text, i, quote)
	if end < len(s.text) {
		end = leadsToLiteral.skipBack(s.text, end)
	}
	s.descend(literal{from: s.done, to: end, end: end, quote: quote}, s.enclosingClass())
	return end
}

func (s *scanner) descend(l literal, c class) {
	s.claim(l.from, l.end)
	if !s.worthScanning(s.text[l.from:l.to], s.how) {
		return
	}
	edits := s.scan(l.decode(s.text), c, s.how, s.layer+1)
	l.lift(s.text, edits)
	s.edits = append(s.edits, edits...)
}
