package main

import (
	"slices"

	"github.com/mcpd/mcpd/domain/value"
)

func object(v value.Value, path ...string) value.Object {
	members, _ := value.At(v, path...).(value.Object)
	return members
}

func array(v value.Value, path ...string) value.Array {
	items, _ := value.At(v, path...).(value.Array)
	return items
}

func text(v value.Value, path ...string) string { return value.Text(value.At(v, path...)) }

// pairs builds an object from keys and values in turn. A value is a string or a value.Value; an absent one is left out.
func pairs(keysAndValues ...any) (members value.Object) {
	for pair := range slices.Chunk(keysAndValues, 2) {
		key, _ := pair[0].(string)
		switch v := pair[1].(type) {
		case string:
			members = append(members, value.Member{Key: key, Value: value.String(v)})
		case value.Value:
			members = append(members, value.Member{Key: key, Value: v})
		}
	}
	return members
}

// merge joins objects at every depth; for anything else, later wins.
func merge(base, later value.Object) value.Object {
	merged := slices.Clone(base)
	for _, member := range later {
		at := slices.IndexFunc(merged, func(m value.Member) bool { return m.Key == member.Key })
		switch {
		case at < 0:
			merged = append(merged, member)
		case object(member.Value) != nil:
			merged[at].Value = merge(object(merged[at].Value), object(member.Value))
		default:
			merged[at] = member
		}
	}
	return merged
}

func without(members value.Object, keys ...string) value.Object {
	return slices.DeleteFunc(slices.Clone(members), func(m value.Member) bool { return slices.Contains(keys, m.Key) })
}
