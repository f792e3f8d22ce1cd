// Package redaction decides what a payload is stored as. Rules match the names
// of fields, in trees and inside strings; detectors, when asked for, match values.
package redaction

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcpd/mcpd/domain/value"
)

// Config is the operator's choice. The zero Config applies the default rules under the built-in key.
type Config struct {
	Off          bool     // no rules, hashing, detectors or bounds
	Key          string   // "" means BuiltInKey
	PreviousKeys []string // retired keys, used only to find a subject; "" means BuiltInKey
	Rules        []Rule   // added to DefaultRules
	Detectors    []Detector
}

// Redactor applies a Config. It is safe for concurrent use.
type Redactor struct {
	off       bool
	keys      []digestKey // the current one first
	rules     []Rule
	names     *nameMatcher
	detectors []Detector
}

// New checks config, also when it is Off. Its error names the rule or detector at fault.
func New(config Config) (*Redactor, error) {
	r := &Redactor{rules: DefaultRules()}
	for i, rule := range config.Rules {
		checked, err := rule.checked()
		if err != nil {
			return nil, fmt.Errorf("redact_rules[%d]: %w", i, err)
		}
		r.rules = append(r.rules, checked)
	}
	for _, detector := range config.Detectors {
		if !slices.Contains(allDetectors, detector) {
			return nil, fmt.Errorf("unknown value detector %q: use any of %v", detector, allDetectors)
		}
		if !r.detects(detector) {
			r.detectors = append(r.detectors, detector)
		}
	}
	if config.Off {
		return &Redactor{off: true}, nil
	}
	for _, secret := range slices.Concat([]string{config.Key}, config.PreviousKeys) {
		if key := newDigestKey(cmp.Or(secret, BuiltInKey)); !slices.Contains(r.keys, key) {
			r.keys = append(r.keys, key)
		}
	}
	r.names = newNameMatcher(r.rules)
	return r, nil
}

// Enabled reports whether anything is redacted.
func (r *Redactor) Enabled() bool { return !r.off }

// HasPublicKey reports whether digests are made under BuiltInKey, and so can be guessed.
func (r *Redactor) HasPublicKey() bool { return !r.off && r.keys[0] == newDigestKey(BuiltInKey) }

// Rules returns a copy of the rules in force: the defaults, then the operator's. It is empty when Off.
func (r *Redactor) Rules() []Rule {
	rules := slices.Clone(r.rules)
	for i, rule := range rules {
		rules[i] = Rule{slices.Clone(rule.Contains), slices.Clone(rule.EndsWith), slices.Clone(rule.Except), rule.Mode}
	}
	return rules
}

// Detectors returns the detectors in force. It is empty when Off.
func (r *Redactor) Detectors() []Detector { return slices.Clone(r.detectors) }

func (r *Redactor) detects(detector Detector) bool { return slices.Contains(r.detectors, detector) }

// Value returns what a document is stored as. It leaves v alone, and shares with it whatever did not change.
func (r *Redactor) Value(v value.Value) value.Value {
	p := pass{Redactor: r}
	stored, _ := p.value(v, 0, 0)
	return stored
}
