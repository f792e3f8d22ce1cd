package redaction

import (
	"strings"

	"github.com/mcpd/mcpd/domain/value"
)

// Payload is a value that may be stored: a Redactor made it, or it was read from a store. The zero Payload is absent.
type Payload struct{ stored value.Value }

// Erased takes the place of a payload that came from an erased person's trace.
var Erased = Payload{value.Object{{Key: "erased", Value: value.Bool(true)}}}

// Payload redacts a value. A null is absent.
func (r *Redactor) Payload(v value.Value) Payload {
	if v == nil || v == (value.Null{}) {
		return Payload{}
	}
	return Payload{r.Value(v)}
}

// Text returns what a text is stored as.
func (r *Redactor) Text(text string) string { return value.Text(r.Value(value.String(text))) }

// Value is nil for an absent payload.
func (p Payload) Value() value.Value { return p.stored }

// MarshalJSON keeps the order of keys and every digit.
func (p Payload) MarshalJSON() ([]byte, error) { return value.Append(nil, p.stored), nil }

// UnmarshalJSON is for what a store gives back.
func (p *Payload) UnmarshalJSON(text []byte) (err error) {
	if string(text) != "null" {
		p.stored, err = value.Parse(text)
	}
	return err
}

// Credentials returns what the Secrets detector finds in a text, whether or not it is on, and the markers that it has left.
func Credentials(text string) (found []string) {
	if strings.Contains(text, Secrets.marker()) {
		found = append(found, Secrets.marker())
	}
	for i := 0; i < len(text); i++ {
		if m := matchSecret(text, i); m.end > 0 {
			found, i = append(found, text[m.start:m.end]), m.end-1
		}
	}
	return found
}

// IsErased reports whether the payload reads as Erased does.
func (p Payload) IsErased() bool {
	members, _ := p.stored.(value.Object)
	return len(members) == 1 && members.Get("erased") == value.Bool(true)
}
