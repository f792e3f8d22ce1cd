package bootstrap

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/mcpd/mcpd/domain/value"
)

// source is the flags and variables of this process. The config file is read anew at each load.
type source struct {
	flags    Flags
	explicit map[string]bool // the file keys of the settings that a flag or a variable gave
}

func newSource(flags Flags, command *kong.Context) (source, error) {
	s := source{flags: flags, explicit: map[string]bool{}}
	for _, flag := range command.Flags() {
		given := slices.ContainsFunc(command.Path, func(step *kong.Path) bool { return step.Flag == flag }) ||
			slices.ContainsFunc(flag.Envs, func(name string) bool { _, set := os.LookupEnv(name); return set })
		if key := flag.Tag.Get("json"); strings.HasPrefix(flag.Name, gatewayBlock+"-") {
			s.explicit[gatewayBlock+"."+key] = given
		} else {
			s.explicit[key] = given
		}
		// An unset shell variable must not turn into an open daemon, or the public redaction key.
		if given && strings.HasSuffix(flag.Name, "-key") && flag.Target.Len() == 0 {
			return s, fmt.Errorf("--%s (%s) is set but empty", flag.Name, flag.Envs[0])
		}
	}
	return s, nil
}

func (s source) load() (*Settings, error) {
	flags, err := s.read()
	if err != nil {
		return nil, err
	}
	return resolve(flags)
}

func (s source) read() (Flags, error) {
	flags := s.flags
	if flags.Config != "" {
		if err := s.readFile(&flags); err != nil {
			return flags, fmt.Errorf("--config %s: %w", flags.Config, err)
		}
	}
	return flags, nil
}

func (s source) readFile(into *Flags) error {
	text, err := os.ReadFile(into.Config)
	if err != nil {
		return errors.Unwrap(err)
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	document, err := value.Parse(text)
	if syntax, ok := errors.AsType[*value.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	}
	settings, ok := document.(value.Object)
	if !ok {
		return errors.New("the file must hold one JSON object")
	}
	if err := checkMembers(settings, reflect.TypeFor[Flags](), ""); err != nil {
		return err
	}
	// As with the flag: a template's unset value must not turn into the public redaction key.
	if key := settings.Get("redact_key"); key == value.String("") || key == (value.Null{}) {
		return errors.New("redact_key is set but empty")
	}
	settings = slices.DeleteFunc(settings, func(setting value.Member) bool { return s.explicit[setting.Key] })
	for i, setting := range settings {
		if block, ok := setting.Value.(value.Object); ok {
			settings[i].Value = slices.DeleteFunc(block, func(inner value.Member) bool { return s.explicit[setting.Key+"."+inner.Key] })
		}
	}
	return json.Unmarshal(value.Append(nil, settings), into)
}

// checkValue names, by its whole path, the first value within v that t cannot hold.
func checkValue(v value.Value, t reflect.Type, path string) error {
	if items, ok := v.(value.Array); ok && t.Kind() == reflect.Slice {
		for i, item := range items {
			if err := checkValue(item, t.Elem(), fmt.Sprintf("%s[%d]", path, i)); err != nil {
				return err
			}
		}
	}
	if members, ok := v.(value.Object); ok && (t.Kind() == reflect.Map || t.Kind() == reflect.Struct) {
		if err := checkMembers(members, t, path+"."); err != nil {
			return err
		}
	}
	err := json.Unmarshal(value.Append(nil, v), reflect.New(t).Interface())
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s must be %s", path, describeType(mismatch.Type))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// checkMembers also names a key that t does not have, or that stands twice. encoding/json would
// take either in another letter case or in silence, and a list of keys could be lost that way.
func checkMembers(members value.Object, t reflect.Type, prefix string) error {
	seen := map[string]bool{}
	for _, member := range members {
		var inner reflect.Type
		if t.Kind() == reflect.Map {
			inner = t.Elem()
		} else if inner = fileKeys(t)[member.Key]; inner == nil {
			return fmt.Errorf("unknown key %q%s", prefix+member.Key, suggestion(member.Key, fileKeys(t)))
		}
		if seen[member.Key] {
			return fmt.Errorf("the key %q stands twice", prefix+member.Key)
		}
		seen[member.Key] = true
		if err := checkValue(member.Value, inner, prefix+member.Key); err != nil {
			return err
		}
	}
	return nil
}

func fileKeys(t reflect.Type) map[string]reflect.Type {
	keys := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(t) {
		if key := field.Tag.Get("json"); key != "" && key != "-" {
			keys[key] = field.Type
		}
	}
	return keys
}

// suggestion finds the known key that shares the longest start with a wrong one.
func suggestion(wrong string, known map[string]reflect.Type) string {
	wrong = strings.ReplaceAll(strings.ToLower(wrong), "-", "_")
	for n := len(wrong); n >= 4; n-- {
		best := ""
		for key := range known {
			if strings.HasPrefix(key, wrong[:n]) && (best == "" || key < best) {
				best = key
			}
		}
		if best != "" {
			return fmt.Sprintf("; did you mean %q?", best)
		}
	}
	return ""
}

func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "an object"
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number"
	default:
		return "a number"
	}
}
