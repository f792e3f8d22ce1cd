// Generate merges spec/src into spec/mcpd.spec.json, and writes docs/api.md from it. It runs in spec.
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"github.com/mcpd/mcpd/domain/value"
)

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	files, err := filepath.Glob("src/*.yaml")
	if err != nil {
		return err
	}
	var source value.Object
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		var node yaml.Node
		if err := yaml.NewDecoder(bytes.NewReader(text)).Decode(&node); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		source = merge(source, object(fromYAML(node.Content[0])))
	}

	document := jsontext.Value(value.Append(nil, expand(source)))
	if err := document.Indent(jsontext.WithIndent("  ")); err != nil {
		return err
	}
	if err := os.WriteFile("mcpd.spec.json", append(document, '\n'), 0o644); err != nil {
		return err
	}
	return os.WriteFile("../docs/api.md", reference(source), 0o644)
}

// fromYAML keeps the order of keys, which becomes the order of the reference.
func fromYAML(node *yaml.Node) value.Value {
	switch {
	case node.Kind == yaml.AliasNode:
		return fromYAML(node.Alias)
	case node.Kind == yaml.SequenceNode:
		var items value.Array
		for _, item := range node.Content {
			items = append(items, fromYAML(item))
		}
		return items
	case node.Kind == yaml.MappingNode:
		members := value.Object{}
		for i := 0; i < len(node.Content); i += 2 {
			if key, v := node.Content[i].Value, fromYAML(node.Content[i+1]); key == "<<" {
				members = merge(members, object(v))
			} else {
				members = merge(members, pairs(key, v))
			}
		}
		return members
	case node.Tag == "!!int" || node.Tag == "!!float":
		return value.Number(node.Value)
	case node.Tag == "!!bool":
		return value.Bool(node.Value == "true")
	}
	return value.String(node.Value)
}
