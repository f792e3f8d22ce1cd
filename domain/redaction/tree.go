package redaction

import (
	"hash"
	"slices"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// maxDepth is how many arrays and objects a stored value may lie within.
const maxDepth = 32

// pass is one goroutine's use of a Redactor. Its methods report whether they changed anything, and copy only then.
type pass struct {
	*Redactor
	users              knownUsers
	mac                hash.Hash
	lastID, lastDigest string

	suspects  int  // counts the names in strings that a rule matched, with a value or without
	spare     int  // how many more bytes the other readings of the current string may take
	unsettled bool // the current string keeps changing, so a layer that needs an edit is masked whole
}

func (p *pass) value(v value.Value, c class, depth int) (value.Value, bool) {
	if depth > maxDepth && !p.off {
		text, _ := v.(value.String)
		return value.String(depthMarker), text != depthMarker
	}
	switch v := v.(type) {
	case value.String:
		if stored := p.text(string(v), c); stored != string(v) {
			return value.String(stored), true
		}
	case value.Number:
		if stored := p.number(string(v), c); stored != string(v) {
			return value.String(stored), true
		}
	case value.Bool:
		if c&ruled != 0 {
			return value.String(p.conceal(value.Text(v), c)), true
		}
	case value.Array:
		if stored, changed := p.array(v, c, depth); changed {
			return stored, true
		}
	case value.Object:
		if stored, changed := p.object(v, c, depth); changed {
			return stored, true
		}
	}
	return v, false
}

func (p *pass) number(text string, c class) string {
	switch {
	case c&ruled != 0 || p.isUserID(text, c):
		return p.conceal(text, c)
	case p.detects(Card) && matchCard(text, 0).end == len(text):
		return Card.marker()
	}
	return text
}

func (p *pass) array(items value.Array, c class, depth int) (value.Array, bool) {
	copied := false
	for i, item := range items {
		if stored, changed := p.value(item, c, depth+1); changed {
			if !copied {
				items, copied = slices.Clone(items), true
			}
			items[i] = stored
		}
	}
	return items, copied
}

func (p *pass) object(members value.Object, c class, depth int) (value.Object, bool) {
	var stored value.Object // nil until something changes
	for i, member := range members {
		key, keyClass := p.key(member.Key)
		keep := keyClass&dropped == 0
		changed := true
		if keep {
			member.Value, changed = p.value(member.Value, c.member(keyClass), depth+1)
		}
		if stored == nil && (changed || key != member.Key) {
			stored = append(make(value.Object, 0, len(members)), members[:i]...)
		}
		if stored != nil && keep {
			stored = append(stored, value.Member{Key: key, Value: member.Value})
		}
	}
	if stored == nil {
		return members, false
	}
	return stored, true
}

func (p *pass) key(key string) (string, class) {
	if p.off {
		return signal.CleanText(key), 0
	}
	stored, c := p.freeText(key), p.names.classify(key)
	if stored != key {
		c |= p.names.classify(stored) // as a second pass would
	}
	return stored, c
}
