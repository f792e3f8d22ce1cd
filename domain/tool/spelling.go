package tool

import (
	"slices"
	"strings"

	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/value"
)

// Misspelt returns a property that the arguments name in another letter case, or "". Some servers match
// names whatever their case, and would act on an argument that no policy had looked at.
func (d Definition) Misspelt(arguments value.Object) string {
	s := speller{root: d.schema(), shapes: map[*value.Member]*shape{}}
	return s.misspelt(arguments, []*shape{s.shapeOf(s.root)})
}

// Fold is the same for names that differ only in case, by Unicode's rules: ſ is an s.
func Fold(name string) string { return strings.ToLower(strings.ToUpper(name)) }

// shape is what a schema, with those that it refers to or combines, says of a value's parts.
type shape struct {
	properties map[string][]value.Object
	folded     map[string]string
	items      []value.Object // of an array, or of an object's other properties
}

// speller works out each shape once, so that a long list costs no more than its length.
type speller struct {
	root   value.Object
	shapes map[*value.Member]*shape // by a schema's first member
}

// misspelt holds a value against all its shapes at once. One by one, those of a recursive union would double at each level.
func (s speller) misspelt(v value.Value, of []*shape) string {
	if len(of) == 0 {
		return ""
	}
	switch v := v.(type) {
	case value.Array:
		var inner []*shape
		for _, outer := range of {
			inner = s.addShapes(inner, outer.items)
		}
		for _, item := range v {
			if name := s.misspelt(item, inner); name != "" {
				return name
			}
		}
	case value.Object:
		for _, member := range v {
			var inner []*shape
			for _, outer := range of {
				schemas, declared := outer.properties[member.Key]
				if !declared {
					if name := outer.folded[Fold(member.Key)]; name != "" {
						return name
					}
					schemas = outer.items
				}
				inner = s.addShapes(inner, schemas)
			}
			if name := s.misspelt(member.Value, inner); name != "" {
				return name
			}
		}
	}
	return ""
}

func (s speller) addShapes(shapes []*shape, schemas []value.Object) []*shape {
	for _, schema := range schemas {
		if len(schema) > 0 && !slices.Contains(shapes, s.shapeOf(schema)) {
			shapes = append(shapes, s.shapeOf(schema))
		}
	}
	return shapes
}

func (s speller) shapeOf(schema value.Object) *shape {
	if len(schema) == 0 {
		return &shape{}
	}
	if s.shapes[&schema[0]] == nil {
		found := &shape{properties: map[string][]value.Object{}, folded: map[string]string{}}
		s.gather(found, schema, map[string]bool{})
		s.shapes[&schema[0]] = found
	}
	return s.shapes[&schema[0]]
}

var pointerUnescapes = strings.NewReplacer("~1", "/", "~0", "~")

func (s speller) gather(into *shape, schema value.Object, followed map[string]bool) {
	for _, keyword := range schema {
		switch keyword.Key {
		case "properties":
			for _, property := range mcp.Object(keyword.Value) {
				into.properties[property.Key] = append(into.properties[property.Key], mcp.Object(property.Value))
				into.folded[Fold(property.Key)] = property.Key
			}
		case "items", "prefixItems", "additionalProperties":
			into.items = append(into.items, schemasIn(keyword.Value)...)
		case "allOf", "anyOf", "oneOf", "then", "else":
			for _, part := range schemasIn(keyword.Value) {
				s.gather(into, part, followed)
			}
		case "$ref":
			if pointer, local := strings.CutPrefix(mcp.Text(keyword.Value), "#"); local && !followed[pointer] {
				followed[pointer] = true
				path := strings.Split(pointer, "/")[1:]
				for i := range path {
					path[i] = pointerUnescapes.Replace(path[i])
				}
				s.gather(into, mcp.Object(value.At(s.root, path...)), followed)
			}
		}
	}
}

func schemasIn(v value.Value) (schemas []value.Object) {
	items, isList := v.(value.Array)
	if !isList {
		items = value.Array{v}
	}
	for _, item := range items {
		schemas = append(schemas, mcp.Object(item))
	}
	return slices.DeleteFunc(schemas, func(schema value.Object) bool { return len(schema) == 0 })
}
