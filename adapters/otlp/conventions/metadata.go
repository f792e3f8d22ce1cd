package conventions

import (
	"slices"
	"strings"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// takeMetadata gathers what the application attached to the span. A name that is taken stays an attribute.
func (r *reading) takeMetadata() value.Object {
	var metadata value.Object
	taken := make(map[string]bool)
	add := func(member value.Member) {
		metadata, taken[member.Key] = append(metadata, member), true
	}
	for _, c := range r.slots[metadataObject] {
		object, ok := r.value(c).(value.Object)
		if ok && !slices.ContainsFunc(object, func(m value.Member) bool { return taken[m.Key] }) {
			for _, member := range object {
				add(member)
			}
			r.consume(c)
		}
	}
	for i, attribute := range r.span.Attributes {
		if r.consumed[i] {
			continue
		}
		if name, ok := metadataName(attribute.Key); ok && !taken[name] {
			add(value.Member{Key: name, Value: attribute.Value})
			r.consumed[i] = true
		}
	}
	return metadata
}

func (r *reading) tags() []string {
	var all []string
	for _, c := range r.slots[tagList] {
		if tags, ok := asTags(r.value(c)); ok {
			all = append(all, tags...)
			if len(all) <= signal.MaxTags {
				r.consume(c)
			}
		}
	}
	return all
}

// asTags reads a list of words, or words between commas. Nothing with fields qualifies: cut at its commas, it would escape redaction.
func asTags(v value.Value) (tags []string, ok bool) {
	switch v := v.(type) {
	case value.Array:
		for _, item := range v {
			tag := value.Text(item)
			if tag == "" {
				return nil, false
			}
			tags = append(tags, tag)
		}
		return tags, true
	case value.String:
		if opensStructure(string(v)) {
			return nil, false
		}
		for tag := range strings.SplitSeq(string(v), ",") {
			if tag = strings.TrimSpace(tag); tag != "" {
				tags = append(tags, tag)
			}
			if len(tags) > signal.MaxTags {
				break
			}
		}
		return tags, true
	}
	return nil, false
}
