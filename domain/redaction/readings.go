package redaction

import (
	"cmp"
	"slices"
	"strings"
)

// Where a quote is stray or a text is cut off, nothing says which quotes open strings, and so nothing
// says how often a value is escaped or where it ends. The scanner's reading is then only the likeliest.
// Any field is either written in the text itself or lies between two like quotes, so this file tries both.

// The other readings may go over a string this many times, and over a short one more often.
const (
	rereadings     = 8
	spareRereading = 32 << 10 // bytes
)

// wellFormed reports whether the text has only one reading. All valid JSON does.
func (s *scanner) wellFormed() bool {
	if !s.formChecked {
		s.formChecked, s.isWellFormed = true, isWellFormed(s.text)
	}
	return s.isWellFormed
}

var structural = setOf(`{[(}])"'\`)

// isWellFormed reports whether text is one literal, or else closes its brackets and has each literal placed as a value within them.
func isWellFormed(text string) bool {
	open := 0
	for i := structural.find(text, 0); i < len(text); i = structural.find(text, i+1) {
		switch c := text[i]; {
		case openers[c]:
			open++
		case closers[c]:
			if open--; open < 0 {
				return false
			}
		case c == '\\':
			return false
		default:
			l, previous := literalAt(text, i), before(text, literalStart(text, i))
			if open == 0 && isAlphanumeric(previous) && isLetter(at(text, i-1)) && isLetter(at(text, i+1)) {
				continue // an apostrophe
			}
			next := after(text, l.end)
			placed := open > 0 && precedesValue[previous] && followsValue[next] || previous == 0 && next == 0
			if !placed || l.cutOff() || l.escapesOtherQuote(text) || strings.IndexByte(text[l.from:l.to], '\n') >= 0 {
				return false
			}
			i = l.to
		}
	}
	return open == 0
}

// mayEndRuledName reports whether a rule matches the name before the separator at i, however its quotes are escaped.
func (s *scanner) mayEndRuledName(i int) bool {
	text := s.text[:spaces.skipBack(s.text, i)]
	name := text[nameBytes.skipBack(text, len(text)):]
	for _, quote := range []string{`"`, `'`, `\u0022`, `\u0027`} {
		if rest, found := strings.CutSuffix(text, quote); found {
			name = strings.TrimRight(rest[strings.LastIndex(rest, quote)+1:], `\`)
		}
	}
	return s.names.classify(name)&ruled != 0
}

// withOtherReadings adds to the scanner's edits whatever a rule matches in any other reading of the text.
func (s *scanner) withOtherReadings() []edit {
	return unite(slices.Concat(s.edits, s.readFlat(), s.readQuoted('"'), s.readQuoted('\'')))
}

// readFlat takes no quote to open a layer. It also looks within what it has matched, in case that match is the wrong one.
func (s *scanner) readFlat() []edit {
	var edits []edit
	flat := scanner{pass: s.pass, text: s.text, how: rulesOnly}
	floor := 0 // after a brace, a closing bracket may be the content of a string
	for i := syntax.find(s.text, 0); i < len(s.text); i = syntax.find(s.text, i+1) {
		switch c := s.text[i]; {
		case c == '{':
			flat.brackets, floor = flat.brackets+1, 1
		case openers[c]:
			flat.brackets++
		case closers[c]:
			flat.brackets = max(flat.brackets-1, floor)
		case c == ':' || c == '=':
			f, found := flat.fieldAt(i)
			if !found {
				continue
			}
			class := s.names.classify(f.name)
			if class&ruled == 0 || !flat.hasLiteralValue(f) || s.endsLabel(f) {
				continue
			}
			if s.spare < 0 {
				return append(edits, s.maskFrom(f.valueStart))
			}
			flat.edits = flat.edits[:0]
			s.spare -= flat.matched(f, class, 0) - i
			edits = append(edits, flat.edits...)
		}
	}
	return edits
}

var (
	followsArgument  = setOf("}]),+;")
	precedesArgument = setOf("{[(,+")
)

// endsLabel reports whether the quote after f's name only closes a string of code, as in input("Password: ").
func (s *scanner) endsLabel(f field) bool {
	_, closes := slices.BinarySearchFunc(s.suspected, f.valueStart, func(l literal, i int) int { return cmp.Compare(l.to, i) })
	if !closes || f.quote != 0 {
		return false
	}
	l := literalAt(s.text, f.valueStart)
	next := at(s.text, blanks.skip(s.text, l.from))
	if next == 0 || next == '\n' || next == '\r' {
		return true
	}
	return followsArgument[next] && (l.cutOff() || precedesArgument[before(s.text, l.to)] ||
		!endsQuotation[at(s.text, l.end)] || strings.IndexByte(s.text[l.from:l.to], '\n') >= 0)
}

// readQuoted takes each quote of one kind to open a layer. Without escapes, that layer holds nothing that readFlat misses.
func (s *scanner) readQuoted(quote byte) []edit {
	var edits []edit
	for i := nextQuote(s.text, 0, quote); i < len(s.text); {
		l := literalAt(s.text, i)
		_, read := slices.BinarySearchFunc(s.suspected, l.from, func(l literal, i int) int { return cmp.Compare(l.from, i) })
		opens := !isAlphanumeric(at(s.text, literalStart(s.text, i)-1))
		if raw := s.text[l.from:l.to]; opens && !read && strings.IndexByte(raw, '\\') >= 0 && s.worthScanning(raw, rulesOnly) {
			if s.spare < 0 {
				return append(edits, s.maskFrom(l.from))
			}
			edits = append(edits, s.layerEdits(l, 0, rulesOnly)...)
		}
		i = l.to
	}
	return edits
}

// maskFrom gives up on the rest of a text that has too many readings.
func (s *scanner) maskFrom(i int) edit { return edit{i, len(s.text), maskMarker} }

// unite puts the edits of several readings in order. Of two that start together the earlier in
// the list is preferred; where neither covers the other, all that they cover is masked.
func unite(edits []edit) []edit {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	united := edits[:0]
	for _, e := range edits {
		if n := len(united); n == 0 || e.start >= united[n-1].end && e.start > united[n-1].start {
			united = append(united, e)
			continue
		}
		last := &united[len(united)-1]
		showsEnd := e.start > last.start && strings.Contains(last.text, ellipsis) // a partial value would show the end of e's
		if showsEnd || e.end > last.end && (last.text != "" || e.text != "") {
			last.text = maskMarker
		}
		last.end = max(last.end, e.end)
	}
	return united
}
