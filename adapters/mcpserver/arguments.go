package mcpserver

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/mcpd/mcpd/spec"
)

type (
	schema    = map[string]any
	arguments = map[string]any // the MCP library has checked them against the schema, and added the defaults
)

const (
	defaultItems = 20
	maxItems     = 40
)

var lastUnits = map[byte]time.Duration{'m': time.Minute, 'h': time.Hour, 'd': 24 * time.Hour}

func (t tool) inputSchema(op spec.Operation) schema {
	properties := map[string]schema{}
	for _, p := range op.Parameters {
		if p.In == "query" {
			properties[p.Name] = propertyOf(p)
		}
	}
	if properties["limit"] != nil {
		properties["limit"]["default"], properties["limit"]["maximum"] = defaultItems, maxItems
	}
	if properties["from"] != nil { // a model seldom knows the time
		properties["last"] = schema{"type": "string", "pattern": "^[1-9][0-9]{0,3}[mhd]$", "description": "In place of `from`: a time up to now, such as 30m, 24h or 7d."}
	}
	maps.Copy(properties, t.own)
	return schema{"type": "object", "properties": properties, "required": append([]string{}, t.required...), "additionalProperties": false}
}

func propertyOf(p spec.Parameter) schema {
	property := schema{"type": p.Schema.Type}
	description := p.Description
	if p.Schema.Format == "date-time" {
		description += " RFC 3339, or a date."
	}
	if p.Name == "project" {
		description = "By default the one that this server was started with, else the key's."
	}
	if description != "" {
		property["description"] = description
	}
	if p.Schema.Enum != nil {
		property["enum"] = p.Schema.Enum
	}
	if p.Schema.Minimum != nil {
		property["minimum"] = *p.Schema.Minimum
	}
	return property
}

func (t tool) request(given arguments) (path string, query url.Values, err error) {
	path, query = t.route, url.Values{}
	for name, value := range given {
		text := fmt.Sprint(value)
		if number, ok := value.(float64); ok {
			text = strconv.FormatFloat(number, 'f', -1, 64)
		}
		switch {
		case t.own[name] != nil:
			path = strings.Replace(path, "{"+name+"}", url.PathEscape(text), 1)
		case name == "last" && given["from"] != nil:
			return "", nil, errors.New("give last or from, not both")
		case name == "last":
			count, _ := strconv.Atoi(text[:len(text)-1])
			query.Set("from", time.Now().Add(-time.Duration(count)*lastUnits[text[len(text)-1]]).UTC().Format(time.RFC3339))
		case text != "":
			query.Set(name, text)
		}
	}
	return path, query, nil
}

func offsetIn(given arguments) int {
	number, _ := given["offset"].(float64)
	return int(number)
}
