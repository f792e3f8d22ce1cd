package main

import (
	"log"
	"regexp"

	"github.com/mcpd/mcpd/domain/value"
)

var pathParameter = regexp.MustCompile(`\{(\w+)\}`)

// expand writes the source's shorthands out as plain OpenAPI.
func expand(source value.Object) value.Object {
	sets := object(source, "x-parameter-sets")
	var shared, paths, schemas value.Object
	for _, set := range sets {
		for _, p := range object(set.Value, "parameters") {
			shared = append(shared, value.Member{Key: p.Key, Value: queryParameter(p)})
		}
	}
	for _, path := range object(source, "paths") {
		for _, method := range object(path.Value) {
			paths = merge(paths, pairs(path.Key, pairs(method.Key, operation(path.Key, object(method.Value), sets))))
		}
	}
	for _, schema := range object(source, "components", "schemas") {
		if item := text(schema.Value, "x-list-of"); item != "" {
			items := pairs("type", "object", "required", value.Array{value.String("items")},
				"properties", pairs("items", pairs("type", "array", "items", schemaRef(item))))
			schema.Value = pairs("allOf", value.Array{items, schemaRef("Paged")})
		}
		schemas = append(schemas, schema)
	}
	components := merge(without(object(source, "components"), "schemas"), pairs("parameters", shared, "schemas", schemas))
	return merge(without(source, "x-parameter-sets", "paths", "components"), pairs("paths", paths, "components", components))
}

func operation(path string, op, sets value.Object) value.Object {
	var parameters value.Array
	for _, name := range pathParameter.FindAllStringSubmatch(path, -1) {
		parameters = append(parameters, pairs("name", name[1], "in", "path", "required", value.Bool(true), "schema", pairs("type", "string")))
	}
	for _, set := range array(op, "x-uses") {
		if sets.Get(value.Text(set)) == nil {
			log.Fatalf("%s: no parameter set %q", path, set)
		}
		for _, p := range object(sets, value.Text(set), "parameters") {
			parameters = append(parameters, pairs("$ref", "#/components/parameters/"+p.Key))
		}
	}
	for _, p := range object(op, "x-query") {
		parameters = append(parameters, queryParameter(p))
	}

	expanded := without(op, "x-uses", "x-query", "x-takes", "x-gives", "x-creates").With("parameters", parameters)
	if name := text(op, "x-takes"); name != "" {
		expanded = expanded.With("requestBody", pairs("required", value.Bool(true), "content", jsonContent(name)))
	}
	respond := func(status, description, name string) {
		if name != "" {
			expanded = merge(expanded, pairs("responses", pairs(status, pairs("description", description, "content", jsonContent(name)))))
		}
	}
	respond("200", "Success.", text(op, "x-gives"))
	respond("201", "Stored.", text(op, "x-creates"))
	if text(op, "x-protocol") == "" {
		respond("default", "A failure.", "Error")
	}
	return expanded
}

func queryParameter(p value.Member) value.Object {
	schema := object(p.Value)
	return pairs("name", p.Key, "in", "query", "required", schema.Get("required"), "description", schema.Get("description"),
		"schema", without(schema, "required", "description"))
}

func schemaRef(name string) value.Object { return pairs("$ref", "#/components/schemas/"+name) }

func jsonContent(name string) value.Object {
	return pairs("application/json", pairs("schema", schemaRef(name)))
}
