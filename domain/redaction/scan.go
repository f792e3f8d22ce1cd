package redaction

import "strings"

// maxLayers is how many strings within strings are opened. Each costs at most one more reading of the text.
const maxLayers = 32

// scanner finds the edits that one layer of a string needs. It has no grammar to fall out of step
// with: it looks for a name before each ':' and '=' (field.go), rewrites what a rule matched
// (matched.go), and hands the decoded content of each literal to a scanner of its own. Where
// the text can be read in other ways too, it adds what those match (readings.go).
type scanner struct {
	*pass
	text   string
	how    reach
	layer  int
	indent int // the white space that text starts with

	edits []edit
	done  int // the text before this offset needs no more edits

	brackets        int                 // how many are open
	classes         [maxDepth + 1]class // of the text itself, then of each open bracket
	valueStart      int                 // where the value of the last name starts
	valueClass      class
	ruledValueStart int // the same, for the last name that a rule matched

	suspected                 []literal // the layers opened in which a rule matched a name, in order
	formChecked, isWellFormed bool
}

// shortText is the length up to which one look at each byte is quicker than several searches.
const shortText = 24

var (
	syntax     = setOf(`{[(}]):="'\`)
	separators = setOf(`:=\`) // or an escape, which may stand for one
)

// worthScanning rules out most prose at the speed of a search for one byte.
func (p *pass) worthScanning(text string, how reach) bool {
	switch {
	case text == "":
		return false
	case len(p.detectors) > 0 && how != rulesOnly:
		return true
	case how == detectorsOnly:
		return false
	case len(text) <= shortText:
		return syntax[text[0]] || separators.find(text, 0) < len(text)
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
	if layer == 0 {
		p.spare = rereadings*len(text) + spareRereading
	} else if how == rulesOnly {
		p.spare -= len(text)
	}
	if text[0] != '{' {
		c &^= userKey // what a chat turn quotes is not an id
	}
	s := scanner{pass: p, text: text, how: how, layer: layer, indent: min(spaces.skip(text, 0), len(text)-1), valueStart: -1, ruledValueStart: -1}
	s.classes[0] = c
	suspects := p.suspects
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
	if how >= rulesOnly && p.suspects != suspects && !s.wellFormed() {
		return s.withOtherReadings()
	}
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
	if len(s.detectors) > 0 && s.how != rulesOnly && s.done < start {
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
	if !endsQuotation[s.following(l.end)] {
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

// following returns the byte at i, or 0 at the end. Outer layers that were cut off within an escape leave its start behind.
func (s *scanner) following(i int) byte {
	if rest := s.text[i:]; at(rest, 0) == '\\' && len(rest) <= maxLayers {
		if rest = strings.TrimLeft(rest, `\`); rest == "" || rest[0] == 'u' && len(rest) < len("u0022") {
			return 0
		}
	}
	return at(s.text, i)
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
	raw := s.text[l.from:l.to]
	switch {
	case l.escapesOtherQuote(s.text):
		return false
	case s.isJSONString(start, l):
	case strings.Contains(raw, `\`+string(rune(l.quote))) || strings.Contains(raw, `\u002`):
	case openers[at(raw, 0)] || isQuote(at(raw, 0)) || precedesValue[before(s.text, start)] && (s.brackets > 0 || before(s.text, start) == '='):
		// A stray quote would be closed by one that lies within the structure after it.
		if !l.cutOff() && strings.Count(raw, "{")+strings.Count(raw, "[") > strings.Count(raw, "}")+strings.Count(raw, "]") && !s.wellFormed() {
			return false
		}
	default:
		return false
	}
	return strings.IndexByte(raw, '\n') < 0
}

// isJSONString reports whether l is placed as a string of a JSON document is, which leaves no doubt about it.
func (s *scanner) isJSONString(start int, l literal) bool {
	gap, next := spaces.skipBack(s.text, start), s.following(spaces.skip(s.text, l.end))
	switch at(s.text, gap-1) {
	case 0:
		return next == 0 && !l.cutOff()
	case ':':
		return s.brackets > 0 && followsValue[next] && isQuote(before(s.text, gap-1))
	case '{', '[', ',':
		return s.brackets > 0 && followsValue[next]
	}
	return false
}

var (
	backslashes    = setOf(`\`)
	leadsToLiteral = setOf(" {[(:=")
)

// escaped deals with the run of backslashes at i. An escaped quote that is placed as in structure, though
// outside any literal, belongs to a layer whose own quotes are missing: got {\"password\":\"…\"}.
func (s *scanner) escaped(i int) int {
	quote := backslashes.skip(s.text, i)
	if (quote-i)%2 == 0 || !isQuote(at(s.text, quote)) {
		return quote
	}
	previous := before(s.text, i)
	if !openers[previous] && previous != '=' && after(s.text, quote+1) != ':' && i != s.ruledValueStart {
		return quote + 1
	}
	end := nextQuote(s.text, quote, s.text[quote])
	if end < len(s.text) {
		end = leadsToLiteral.skipBack(s.text, end)
	}
	s.descend(literal{from: s.done, to: end, end: end, quote: s.text[quote]}, s.enclosingClass())
	return end
}

func (s *scanner) descend(l literal, c class) {
	s.claim(l.from, l.end)
	if !s.worthScanning(s.text[l.from:l.to], s.how) {
		return
	}
	suspects := s.suspects
	s.edits = append(s.edits, s.layerEdits(l, c, s.how)...)
	if s.suspects != suspects {
		s.suspected = append(s.suspected, l)
	}
}

// layerEdits scans the content of l, and returns edits of the text around it.
func (s *scanner) layerEdits(l literal, c class, how reach) []edit {
	edits := s.scan(l.decode(s.text), c, how, s.layer+1)
	if s.unsettled && len(edits) > 0 {
		return []edit{{l.from, l.to, maskMarker}}
	}
	l.lift(s.text, edits)
	return edits
}
