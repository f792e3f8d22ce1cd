package tool

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/domain/value"
)

// Change is one difference between two definitions. Old or New is nil where that one has nothing.
type Change struct {
	Path     string // a JSON Pointer
	Old, New value.Value
}

// Diff lists what has changed since the approval.
func (t *Tool) Diff() []Change {
	if t.State() != Changed || t.Seen.Object == nil {
		return nil
	}
	return diff(nil, "", t.Pinned.Object, t.Seen.Object)
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

func diff(changes []Change, path string, was, now value.Value) []Change {
	switch was := was.(type) {
	case value.Object:
		if now, ok := now.(value.Object); ok {
			return diffMembers(changes, path, was, now)
		}
	case value.Array:
		if now, ok := now.(value.Array); ok {
			return diffMembers(changes, path, numbered(was), numbered(now))
		}
	}
	if was != nil && now != nil && bytes.Equal(value.Append(nil, was), value.Append(nil, now)) {
		return changes
	}
	return append(changes, Change{path, was, now})
}

func diffMembers(changes []Change, path string, was, now value.Object) []Change {
	unmatched := make(map[string]value.Value, len(now))
	for _, member := range now {
		unmatched[member.Key] = member.Value
	}
	for _, member := range was {
		changes = diff(changes, path+"/"+pointerEscapes.Replace(member.Key), member.Value, unmatched[member.Key])
		delete(unmatched, member.Key)
	}
	for _, member := range now {
		if unmatched[member.Key] != nil {
			changes = append(changes, Change{path + "/" + pointerEscapes.Replace(member.Key), nil, member.Value})
		}
	}
	return changes
}

func numbered(items value.Array) value.Object {
	members := make(value.Object, len(items))
	for i, item := range items {
		members[i] = value.Member{Key: strconv.Itoa(i), Value: item}
	}
	return members
}
