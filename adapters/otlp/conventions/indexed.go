package conventions

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/domain/value"
)

// indexedWords are the names that an indexed attribute may be made of. Any other
// stays a flat attribute: splitting a name such as user.id would hide it from redaction.
var indexedWords = map[string]bool{
	"message": true, "role": true, "name": true, "content": true, "contents": true, "message_content": true,
	"type": true, "text": true, "image": true, "image_url": true, "url": true, "refusal": true, "finish_reason": true,
	"tool_calls": true, "tool_call": true, "tool_call_id": true, "id": true, "function": true, "function_call": true,
	"arguments": true, "function_call_name": true, "function_call_arguments_json": true,
	"document": true, "score": true, "metadata": true, "embedding": true,
}

// elementWrappers only repeat what the list holds, as in tool_calls.0.tool_call.id.
var elementWrappers = []string{"message", "message_content", "tool_call", "document", "embedding"}

func isIndex(segment string) bool {
	return segment != "" && segment[0] >= '0' && segment[0] <= '9' && strings.Trim(segment, "0123456789") == ""
}

func isIndexedPath(path string) bool {
	const mostSegments = 10
	segments := 0
	for segment := range strings.SplitSeq(path, ".") {
		if segments++; segments > mostSegments || !isIndex(segment) && (segments == 1 || !indexedWords[segment]) {
			return false
		}
	}
	return true
}

// leaf is an indexed attribute on its way into a tree.
type leaf struct {
	segment, rest string
	attribute     int
}

// unflatten builds the list that a slot's indexed attributes spell, and tells which attributes it holds.
// Indexes only order the elements, so a huge one costs nothing.
func (r *reading) unflatten(s slot) (list value.Array, used []int) {
	if !r.has(s) {
		return nil, nil
	}
	var leaves []leaf
	for _, c := range r.slots[s] {
		if c.rule == r.slots[s][0].rule {
			leaves = append(leaves, leaf{rest: r.span.Attributes[c.index].Key[len(c.name):], attribute: c.index})
		}
	}
	list, _ = r.tree(leaves, &used).(value.Array)
	return list, used
}

// tree joins leaves whose paths agree so far. A leaf that collides with another is left out.
func (r *reading) tree(leaves []leaf, used *[]int) value.Value {
	for i, l := range leaves {
		if l.rest == "" {
			*used = append(*used, l.attribute)
			return r.span.Attributes[l.attribute].Value
		}
		leaves[i].segment, leaves[i].rest, _ = strings.Cut(l.rest, ".")
	}
	slices.SortFunc(leaves, func(a, b leaf) int { // the shorter number is the smaller
		return cmp.Or(cmp.Compare(len(a.segment), len(b.segment)), strings.Compare(a.segment, b.segment), cmp.Compare(a.attribute, b.attribute))
	})

	var list value.Array
	var object value.Object
	isList := isIndex(leaves[0].segment)
	for len(leaves) > 0 {
		segment, size := leaves[0].segment, 1
		for size < len(leaves) && leaves[size].segment == segment {
			size++
		}
		switch {
		case !isList:
			object = append(object, value.Member{Key: segment, Value: r.tree(leaves[:size], used)})
		case isIndex(segment):
			list = append(list, unwrapElement(r.tree(leaves[:size], used)))
		}
		leaves = leaves[size:]
	}
	if isList {
		return list
	}
	return object
}

func unwrapElement(v value.Value) value.Value {
	if object, _ := v.(value.Object); len(object) == 1 && slices.Contains(elementWrappers, object[0].Key) {
		return object[0].Value
	}
	return v
}

// expandFlatMessage undoes what writing a message as attributes did to its content: JSON for a list of parts, or for none.
func (m *Mapper) expandFlatMessage(v value.Value, role string) value.Value {
	message, _ := v.(value.Object)
	role = roleNamed(cmp.Or(value.Text(message.Get("role")), role))
	for _, name := range []string{"content", "message"} {
		text, _ := message.Get(name).(value.String)
		if text == "null" && role == roleAssistant {
			return withMember(v, name, value.Null{})
		}
		if !strings.HasPrefix(string(text), "[{") {
			continue
		}
		if parts, ok := m.structure(text).(value.Array); ok && allAre(parts, isKnownPart) {
			return withMember(v, name, parts)
		}
	}
	return v
}
