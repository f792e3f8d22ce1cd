package filter

import (
	"encoding/json"
	"math"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/search"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// ParseSaved is Parse for a filter that is kept. Its job chooses the window, and no erasure would reach a person's id in it.
func ParseSaved(text json.RawMessage) (Traces, error) {
	f, err := Parse(text)
	if err == nil && (f.Window != Window{} || f.Correlation[signal.UserID] != "") {
		err = fault.New(fault.Invalid, "a filter that is saved takes no from, to or user_id")
	}
	return f, err
}

// Parse reads a JSON object of the parameters that a list of traces takes. No text is no filter.
func Parse(text json.RawMessage) (f Traces, _ error) {
	if len(text) == 0 {
		return f, nil
	}
	document, _ := value.Parse([]byte(text))
	members, ok := document.(value.Object)
	if !ok && document != (value.Null{}) {
		return f, fault.New(fault.Invalid, `filter must be an object, such as {"environment": "production"}`)
	}
	for _, m := range members {
		if m.Value == (value.Null{}) || m.Value == value.String("") {
			continue
		}
		if wanted := f.set(m.Key, m.Value); wanted != "" {
			return f, fault.New(fault.Invalid, "filter.%s must be %s", signal.CleanLabel(m.Key), wanted)
		}
	}
	return f, nil
}

// set returns what the value should have been, if it is not that.
func (f *Traces) set(name string, v value.Value) (wanted string) {
	text := signal.CleanText(value.Text(v))
	texts := map[string]*string{"name": &f.Name, "model": &f.Model, "tool": &f.Tool, "tag": &f.Tag, "score_name": &f.Score.Name}
	ends := map[string]*time.Time{"from": &f.From, "to": &f.To}
	if field, ok := signal.FieldNamed(name); ok {
		texts[name] = &f.Correlation[field]
	}
	switch {
	case texts[name] != nil, name == "q":
		if text == "" {
			return "a string"
		} else if name == "q" {
			f.Text = search.Parse(text)
		} else {
			*texts[name] = text
		}
	case name == "status":
		if f.Failed = new(text == "error"); !slices.Contains([]string{"ok", "error"}, text) {
			return "ok or error"
		}
	case ends[name] != nil:
		var ok bool
		if *ends[name], ok = ParseTime(text); !ok {
			return "an RFC 3339 time or a date"
		}
	default:
		const largest = 1e9
		if n, ok := value.AsFloat(v); !f.SetBound(name, n) {
			return "left out: a filter takes the filters of GET /traces"
		} else if !ok || !(math.Abs(n) <= largest) {
			return "a number up to a billion"
		}
	}
	return ""
}
