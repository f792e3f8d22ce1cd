package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// reportingTo lets a subtest use its parent's daemon.
func (d *daemon) reportingTo(t *testing.T) *daemon {
	view := *d
	view.t = t
	return &view
}

// valueAt follows a path such as "spans.0.name". It gives nil where there is nothing, and a list's length for "#".
func valueAt(v any, path string) any {
	for step := range strings.SplitSeq(path, ".") {
		switch container := v.(type) {
		case object:
			v = container[step]
		case []any:
			if i, err := strconv.Atoi(step); step == "#" {
				v = float64(len(container))
			} else if v = nil; err == nil && i < len(container) {
				v = container[i]
			}
		default:
			return nil
		}
	}
	return v
}

// wantValues compares, as JSON, what lies at each of want's paths.
func wantValues(t *testing.T, got, want object) {
	t.Helper()
	var decoded object
	must(t, json.Unmarshal([]byte(asJSONText(want)), &decoded))
	for path, wanted := range decoded {
		if found := valueAt(got, path); !cmp.Equal(found, wanted) {
			t.Errorf("%s is %.500s, want %.500s", path, asJSONText(found), asJSONText(wanted))
		}
	}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in: %.1000s", part, text)
		}
	}
}

func asJSONText(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// columnOf is one field of each item, as text.
func columnOf(items []object, path string) []string {
	column := make([]string, len(items))
	for i, item := range items {
		column[i] = fmt.Sprint(valueAt(item, path))
	}
	return column
}

// leafText is a value's strings and numbers as a person reads them, without JSON's escapes.
func leafText(v any) string {
	var lines []string
	switch v := v.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			lines = append(lines, leafText(v[key]))
		}
	case []any:
		for _, item := range v {
			lines = append(lines, leafText(item))
		}
	default:
		return fmt.Sprint(v)
	}
	return strings.Join(lines, "\n")
}

// shortIDs is a column on one line, without the zeros that pad its ids.
func shortIDs(items []object, path string) string {
	column := columnOf(items, path)
	for i := range column {
		column[i] = strings.TrimLeft(column[i], "0")
	}
	return strings.Join(column, " ")
}
