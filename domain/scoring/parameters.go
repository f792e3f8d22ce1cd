package scoring

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/domain/value"
)

// Parameter is one setting of a scorer.
type Parameter struct {
	Name        string
	Type        Type
	Required    bool
	Description string
}

// Type is a parameter's. Each can also be given as a string, as a command line does.
type Type string

// The types.
const (
	Text    Type = "string"
	Number  Type = "number"
	Boolean Type = "boolean"
	List    Type = "list"
	JSON    Type = "json"
)

var typeWords = map[Type]string{Text: "a string", Number: "a number from 0 to a trillion", Boolean: "true or false", List: "a list of strings"}

// arguments holds, by parameter, a string, float64, bool, []string or value.Value.
type arguments map[string]any

func argument[T any](given arguments, name string, otherwise T) T {
	if v, ok := given[name].(T); ok {
		return v
	}
	return otherwise
}

func (e Entry) read(members value.Object) (arguments, error) {
	given := arguments{}
	for _, m := range members {
		if m.Key == "name" || m.Key == "as" || m.Value == (value.Null{}) {
			continue
		}
		at := slices.IndexFunc(e.Parameters, func(p Parameter) bool { return p.Name == m.Key })
		if at < 0 {
			return nil, fmt.Errorf("it takes no parameter %.64q", m.Key)
		}
		v, ok := e.Parameters[at].Type.convert(m.Value)
		if !ok {
			return nil, fmt.Errorf("%s must be %s", m.Key, typeWords[e.Parameters[at].Type])
		}
		given[m.Key] = v
	}
	for _, p := range e.Parameters {
		if p.Required && given[p.Name] == nil {
			return nil, fmt.Errorf("it needs the parameter %s", p.Name)
		}
	}
	return given, nil
}

func (t Type) convert(v value.Value) (_ any, ok bool) {
	text := value.Text(v)
	switch t {
	case Text:
		return text, text != ""
	case Number:
		n, ok := value.AsFloat(v)
		return n, ok && n >= 0 && n <= 1e12
	case Boolean:
		yes, err := strconv.ParseBool(text)
		return yes, err == nil
	case List:
		var texts []string
		items, _ := v.(value.Array)
		for _, item := range items {
			texts = append(texts, value.Text(item))
		}
		if items == nil {
			texts = strings.Split(strings.ReplaceAll(text, ", ", ","), ",")
		}
		return texts, len(texts) > 0 && !slices.Contains(texts, "")
	case JSON:
	}
	return v, true
}
