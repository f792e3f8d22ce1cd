package redaction

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mcpd/mcpd/domain/signal"
)

const (
	maxText          = 128 << 10 // bytes, not counting the note on what was cut
	truncationOpens  = "… ["
	truncationCloses = " bytes truncated]"

	// maxRounds bounds the search for a text that a second pass would leave alone.
	maxRounds = 8
)

// reach is how much of redaction applies within a string.
type reach uint8

const (
	detectorsOnly reach = iota
	rulesOnly           // for a reading other than the likeliest
	everything
)

// clean is signal.CleanText with a short cut for short ASCII text, as most keys and values are.
func clean(text string) string {
	if len(text) > shortText {
		return signal.CleanText(text)
	}
	for i := range len(text) {
		if text[i] == 0 || text[i] >= utf8.RuneSelf {
			return signal.CleanText(text)
		}
	}
	return text
}

// text returns what a string in a payload is stored as.
func (p *pass) text(text string, c class) string {
	text = clean(text)
	switch {
	case p.off:
		return text
	case c&ruled != 0 || p.isUserID(text, c):
		return p.conceal(text, c)
	}
	return p.rewrite(text, c, everything)
}

// freeText is text for the strings that rules leave alone: keys, a log's message and an event's name.
func (p *pass) freeText(text string) string {
	if text = clean(text); p.off || len(p.detectors) == 0 && len(text) <= maxText {
		return text
	}
	return p.rewrite(text, 0, detectorsOnly)
}

func (p *pass) rewrite(text string, c class, how reach) string {
	if len(text) <= maxText && !p.worthScanning(text, how) {
		return text
	}
	body, lost := splitTruncation(text)
	stored := p.settle(body, c, how)
	if len(stored) > maxText {
		kept := p.cut(stored, c, how)
		stored, lost = stored[:kept], lost+len(stored)-kept
	}
	switch {
	case stored == body:
		return text
	case lost == 0:
		return stored
	}
	return stored + truncationOpens + strconv.Itoa(lost) + truncationCloses
}

// settle edits text until there is nothing left to edit. Once is enough for well-formed text, but
// among stray quotes an edit can change how the rest reads. Text that does not settle loses the
// strings within it that keep changing, which leaves JSON valid, and failing that is masked whole.
func (p *pass) settle(text string, c class, how reach) string {
	for round := range maxRounds {
		p.unsettled = round >= maxRounds-2
		edits := p.scan(text, c, how, 0)
		p.unsettled = false
		if len(edits) == 0 {
			return text
		}
		text = apply(text, edits)
	}
	return maskMarker
}

// cut says how much of an overlong text to keep. It stops short of a
// digest or marker that it would split, which a second pass would take for a raw value.
func (p *pass) cut(text string, c class, how reach) int {
	kept := maxText
	for range maxRounds {
		for kept > 0 && !utf8.RuneStart(text[kept]) {
			kept--
		}
		edits := p.scan(text[:kept], c, how, 0)
		if len(edits) == 0 {
			return kept
		}
		kept = edits[0].start
	}
	return 0
}

// splitTruncation takes off the note that an earlier pass left. The body is still scanned: anyone can write the note.
func splitTruncation(text string) (body string, lost int) {
	const mostDigits = 9
	counted, found := strings.CutSuffix(text, truncationCloses)
	if !found {
		return text, 0
	}
	opened := strings.TrimRight(counted, "0123456789")
	digits := counted[len(opened):]
	body, found = strings.CutSuffix(opened, truncationOpens)
	if lost, _ = strconv.Atoi(digits); !found || lost == 0 || len(digits) > mostDigits {
		return text, 0
	}
	return body, lost
}

// edit replaces the bytes from start to end. Lists of edits are in order and do not overlap.
type edit struct {
	start, end int
	text       string
}

func apply(text string, edits []edit) string {
	size := len(text)
	for _, e := range edits {
		size += len(e.text) - (e.end - e.start)
	}
	var edited strings.Builder
	edited.Grow(size)
	done := 0
	for _, e := range edits {
		edited.WriteString(text[done:e.start])
		edited.WriteString(e.text)
		done = e.end
	}
	edited.WriteString(text[done:])
	return edited.String()
}
