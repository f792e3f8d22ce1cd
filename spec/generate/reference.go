package main

import (
	"bytes"
	"fmt"
	"path"
	"strings"

	"github.com/mcpd/mcpd/domain/value"
)

type page struct {
	bytes.Buffer
	schemas value.Object
}

func (p *page) paragraph(format string, args ...any) {
	if line := strings.TrimSpace(fmt.Sprintf(format, args...)); line != "" {
		p.WriteString(line + "\n\n")
	}
}

// reference writes the API for people.
func reference(source value.Object) []byte {
	p := &page{schemas: object(source, "components", "schemas")}
	p.paragraph("<!-- Generated from spec/src by `go generate ./...`. Do not edit. -->\n\n# API reference")
	p.paragraph("%s", text(source, "info", "description"))
	p.paragraph("The daemon serves the same as OpenAPI at `/v1/openapi.json`.")
	section := ""
	for _, route := range object(source, "paths") {
		for _, method := range object(route.Value) {
			if tag := value.Text(array(method.Value, "tags")[0]); tag != section {
				section = tag
				p.paragraph("## %s", section)
			}
			p.operation(strings.ToUpper(method.Key)+" "+route.Key, method.Value)
		}
	}
	p.paragraph("## Shared parameters")
	for _, set := range object(source, "x-parameter-sets") {
		p.paragraph("### %s parameters\n\n%s", capital(set.Key), text(set.Value, "description"))
		p.table("Parameter", object(set.Value, "parameters"))
	}
	p.paragraph("## Shapes")
	for _, schema := range p.schemas {
		if text(schema.Value, "x-list-of") == "" && schema.Key != "JSON" {
			p.shape(schema)
		}
	}
	return append(bytes.TrimSpace(p.Bytes()), '\n')
}

func (p *page) operation(route string, op value.Value) {
	p.paragraph("### `%s`\n\n%s. %s", route, text(op, "summary"), text(op, "description"))
	facts := []string{"Scope: " + text(op, "x-scope")}
	if action := text(op, "x-audit"); action != "none" {
		audited := "Audited as `" + action + "`"
		if when := array(op, "x-audit-when"); when != nil {
			audited += " when given " + join(when, " or ", code)
		}
		facts = append(facts, audited)
	}
	if sets := array(op, "x-uses"); sets != nil {
		facts = append(facts, "Parameters: "+join(sets, ", ", func(set string) string { return link(set, set+" parameters") }))
	}
	for _, body := range [][2]string{{"x-takes", "Takes"}, {"x-gives", "Answers"}, {"x-creates", "Answers 201 with"}} {
		if name := text(op, body[0]); name != "" {
			facts = append(facts, body[1]+" "+p.typeOf(schemaRef(name)))
		}
	}
	p.paragraph("- %s", strings.Join(facts, "\n- "))
	p.table("Parameter", object(op, "x-query"))
}

func (p *page) shape(schema value.Member) {
	p.paragraph("### %s\n\n%s", schema.Key, text(schema.Value, "description"))
	properties := object(schema.Value, "properties")
	var included []string
	for _, part := range array(schema.Value, "allOf") {
		if properties = merge(properties, object(part, "properties")); text(part, "$ref") != "" {
			included = append(included, p.typeOf(part))
		}
	}
	p.table("Field", properties)
	if included != nil {
		p.paragraph("And the fields of %s.", strings.Join(included, " and "))
	}
}

func (p *page) table(heading string, rows value.Object) {
	if len(rows) == 0 {
		return
	}
	lines := []string{"| " + heading + " | Type | Notes |", "|---|---|---|"}
	for _, row := range rows {
		notes := text(row.Value, "description")
		if text(row.Value, "required") == "true" {
			notes += " Required."
		}
		if fallback := text(row.Value, "default"); fallback != "" {
			notes += " Default " + code(fallback) + "."
		}
		lines = append(lines, "| "+code(row.Key)+" | "+p.typeOf(row.Value)+" | "+strings.TrimSpace(notes)+" |")
	}
	p.paragraph("%s", strings.Join(lines, "\n"))
}

func (p *page) typeOf(schema value.Value) string {
	name := path.Base(text(schema, "$ref"))
	switch item := text(p.schemas, name, "x-list-of"); {
	case name == "JSON":
		return "any JSON"
	case item != "":
		return "a list of " + link(item, item)
	case p.schemas.Get(name) != nil:
		return link(name, name)
	case array(schema, "oneOf") != nil:
		return p.typeOf(array(schema, "oneOf")[0]) + " or null"
	case array(schema, "enum") != nil:
		return join(array(schema, "enum"), ", ", code)
	case text(schema, "type") == "array":
		return "array of " + p.typeOf(value.At(schema, "items"))
	case text(schema, "format") == "date-time":
		return "time"
	case text(schema, "type") == "integer" && text(schema, "maximum") != "":
		return text(schema, "minimum") + " to " + text(schema, "maximum")
	}
	return text(schema, "type") + join(array(schema, "type"), " or ", strings.TrimSpace)
}

func join(items value.Array, separator string, show func(string) string) string {
	shown := make([]string, len(items))
	for i, item := range items {
		shown[i] = show(value.Text(item))
	}
	return strings.Join(shown, separator)
}

func code(name string) string    { return "`" + name + "`" }
func capital(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

func link(label, heading string) string {
	return "[" + label + "](#" + strings.ReplaceAll(strings.ToLower(heading), " ", "-") + ")"
}
