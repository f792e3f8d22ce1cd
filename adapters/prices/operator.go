package prices

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/domain/pricing"
)

// parseOverrides reads the operator's file: for each model, a price or a list of one price a provider.
func parseOverrides(content []byte) ([]pricing.Override, error) {
	content = bytes.TrimPrefix(content, []byte("\uFEFF"))
	models, err := parseObject(content, `{"my-model": {"input": 2.5, "output": 10}}`)
	if err != nil {
		return nil, withLine(err, content)
	}
	var overrides []pricing.Override
	seen := map[[2]string]bool{}
	for _, model := range slices.Sorted(maps.Keys(models)) {
		entries, err := parseModel(model, models[model])
		if err != nil {
			return nil, fmt.Errorf("model %q: %w", model, err)
		}
		for _, entry := range entries {
			key := [2]string{strings.ToLower(entry.Provider), strings.ToLower(entry.Model)}
			if seen[key] {
				return nil, fmt.Errorf(`model %q: has two prices for the same "provider" (letter case does not count)`, model)
			}
			seen[key] = true
		}
		overrides = append(overrides, entries...)
	}
	return overrides, nil
}

func parseModel(model string, raw jsontext.Value) ([]pricing.Override, error) {
	if model = strings.TrimSpace(model); model == "" {
		return nil, errors.New("needs a name")
	}
	var entries []jsontext.Value
	if json.Unmarshal(raw, &entries) != nil || len(entries) == 0 {
		entries = []jsontext.Value{raw}
	}
	overrides := make([]pricing.Override, len(entries))
	for i, entry := range entries {
		fields, err := parseFields(entry, `{"input": 2.5, "output": 10}`, "provider", "tiers")
		if err != nil {
			return nil, err
		}
		overrides[i].Model = model
		if provider, ok := fields["provider"]; ok && json.Unmarshal(provider, &overrides[i].Provider) != nil {
			return nil, fmt.Errorf(`"provider" must be a string, not %s`, provider)
		}
		if overrides[i].Tiers, err = parseTiers(fields); err != nil {
			return nil, err
		}
	}
	return overrides, nil
}

type object map[string]jsontext.Value

func parseObject(raw []byte, example string) (object, error) {
	var members object
	err := json.Unmarshal(raw, &members)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, syntax
	}
	if err != nil || members == nil {
		return nil, fmt.Errorf("must be an object such as %s", example)
	}
	return members, nil
}

// parseFields reads an object that may hold rates and the other keys given, and nothing else.
func parseFields(raw jsontext.Value, example string, otherKeys ...string) (object, error) {
	fields, err := parseObject(raw, example)
	if err != nil {
		return nil, err
	}
	known := slices.Concat(rateKeys, otherKeys)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(known, key) {
			return nil, fmt.Errorf("unknown key %q; the keys are %s", key, strings.Join(known, ", "))
		}
	}
	return fields, nil
}

func withLine(err error, content []byte) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return err
	}
	line := 1 + bytes.Count(content[:min(syntax.ByteOffset, int64(len(content)))], []byte("\n"))
	if syntax.JSONPointer == "" {
		return fmt.Errorf("line %d: invalid JSON: %w", line, syntax.Err)
	}
	return fmt.Errorf("line %d: invalid JSON at %q: %w", line, slices.Collect(syntax.JSONPointer.Tokens()), syntax.Err)
}
