package redaction

import "strings"

// Detector names a kind of value that can be found in free text, whatever its key.
type Detector string

// The detectors. Each replaces just what it finds, with "[redacted:NAME]".
const (
	Secrets Detector = "secrets" // known credential prefixes, JWTs, PEM keys, passwords in URLs, name=value
	Email   Detector = "email"
	Card    Detector = "card" // by the Luhn checksum
	IBAN    Detector = "iban" // by its checksum
)

var allDetectors = []Detector{Secrets, Email, Card, IBAN}

func (d Detector) marker() string { return "[redacted:" + string(d) + "]" }

// match is the part of a text that a detector found. The zero match is none.
type match struct{ start, end int }

// matchAt tries the text at i. So that trying every offset stays linear, a
// detector reads a run of unbounded length only from the start of that run.
func (d Detector) matchAt(text string, i int) match {
	switch d {
	case Secrets:
		return matchSecret(text, i)
	case Email:
		return matchEmail(text, i)
	case Card:
		return matchCard(text, i)
	default:
		return matchIBAN(text, i)
	}
}

var escapedSpaces = setOf("nrt")

// detect adds the detectors' edits for the free text from start to end.
func (s *scanner) detect(start, end int) {
	text := s.text[start:end]
	for i := 0; i < len(text); i++ {
		from := 0
		if at(text, i-2) == '\\' && escapedSpaces[text[i-1]] {
			from = i // the letter before is no part of this word
		} else if spaces[text[i]] || isAlphanumeric(text[i]) && isAlphanumeric(at(text, i-1)) {
			continue
		}
		for _, detector := range s.detectors {
			if m := detector.matchAt(text[from:], i-from); m.end > 0 {
				m = match{from + m.start, from + m.end}
				found := edit{start + m.start, start + m.end, detector.marker()}
				if s.isJSONNumber(found.start, found.end) {
					found.text = `"` + found.text + `"`
				}
				s.edits, i = append(s.edits, found), m.end-1
				break
			}
		}
	}
}

func (s *scanner) isJSONNumber(start, end int) bool {
	first := s.text[s.indent]
	return digits.skip(s.text, start) == end && (first == '{' || first == '[') &&
		strings.IndexByte(":[,", before(s.text, start)) >= 0 && strings.IndexByte(",]}", after(s.text, end)) >= 0
}
