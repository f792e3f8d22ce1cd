package mcp

import (
	"slices"
	"strings"

	"github.com/mcpd/mcpd/domain/value"
)

// Text returns v if it is a string, else "".
func Text(v value.Value) string {
	text, _ := v.(value.String)
	return string(text)
}

// Texts returns the strings in a list.
func Texts(v value.Value) (texts []string) {
	items, _ := v.(value.Array)
	for _, item := range items {
		if text, ok := item.(value.String); ok {
			texts = append(texts, string(text))
		}
	}
	return texts
}

// List is the reverse of Texts.
func List(texts []string) value.Array {
	items := make(value.Array, len(texts))
	for i, text := range texts {
		items[i] = value.String(text)
	}
	return items
}

// Object returns v if it is an object, else nil.
func Object(v value.Value) value.Object {
	object, _ := v.(value.Object)
	return object
}

// IsAbsent reports whether v is missing or null.
func IsAbsent(v value.Value) bool { return v == nil || v == value.Null{} }

// Set returns a copy of o in which key has the value, in its old place if it had one.
func Set(o value.Object, key string, v value.Value) value.Object {
	changed, found := append(make(value.Object, 0, len(o)+1), o...), false
	for i := range changed {
		if changed[i].Key == key {
			changed[i].Value, found = v, true
		}
	}
	if !found {
		changed = append(changed, value.Member{Key: key, Value: v})
	}
	return changed
}

// Only returns the members of o that have one of the keys.
func Only(o value.Object, keys ...string) value.Object {
	return keep(o, func(key string) bool { return slices.Contains(keys, key) })
}

// Without returns the members of o that have none of the keys.
func Without(o value.Object, keys ...string) value.Object {
	return keep(o, func(key string) bool { return !slices.Contains(keys, key) })
}

func keep(o value.Object, wanted func(key string) bool) value.Object {
	kept := make(value.Object, 0, len(o)+1)
	for _, member := range o {
		if wanted(member.Key) {
			kept = append(kept, member)
		}
	}
	return kept
}

// Conceal replaces each secret with [redacted] wherever the message holds it. It works on
// parsed strings, so no choice of JSON escapes gets a secret past it.
func (m Message) Conceal(secrets ...string) Message {
	for _, secret := range secrets {
		for _, part := range []*value.Object{&m.Params, &m.Result, &m.Error} {
			if secret != "" && *part != nil && holds(*part, secret) {
				*part = Object(conceal(*part, secret))
			}
		}
	}
	return m
}

func holds(v value.Value, secret string) bool {
	switch v := v.(type) {
	case value.Array:
		return slices.ContainsFunc(v, func(item value.Value) bool { return holds(item, secret) })
	case value.Object:
		return slices.ContainsFunc(v, func(m value.Member) bool { return strings.Contains(m.Key, secret) || holds(m.Value, secret) })
	}
	return strings.Contains(value.Text(v), secret)
}

func conceal(v value.Value, secret string) value.Value {
	hide := func(text string) string { return strings.ReplaceAll(text, secret, "[redacted]") }
	switch v := v.(type) {
	case value.Array:
		items := make(value.Array, len(v))
		for i, item := range v {
			items[i] = conceal(item, secret)
		}
		return items
	case value.Object:
		members := make(value.Object, len(v))
		for i, m := range v {
			members[i] = value.Member{Key: hide(m.Key), Value: conceal(m.Value, secret)}
		}
		return members
	}
	if holds(v, secret) {
		return value.String(hide(value.Text(v)))
	}
	return v
}
