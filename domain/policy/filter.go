package policy

import (
	"net/url"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/tool"
)

// Filter is what a client asks to be kept from. It is only ever asked after the policies, so it cannot widen.
type Filter struct {
	systems, tools, excluded []string
	readOnly                 bool
	text                     string
}

// ParseFilter reads a URL's query. Whatever it does not understand is an error, never "no filter".
func ParseFilter(query string) (f Filter, _ error) {
	if query == "" {
		return f, nil
	}
	params, err := url.ParseQuery(query)
	if err != nil || slices.Contains(strings.Split(query, "&"), "") {
		return f, refusal.New(refusal.InvalidFilter, "the URL's query cannot be decoded")
	}
	for name, given := range params {
		items := strings.Split(given[0], ",")
		for i := range items {
			items[i] = strings.TrimSpace(items[i])
		}
		switch {
		case len(given) > 1 || slices.Contains(items, ""):
			return f, refusal.New(refusal.InvalidFilter, "a parameter of the filter is repeated or empty")
		case name == "systems":
			f.systems = items
		case name == "tools":
			f.tools = items
		case name == "exclude":
			f.excluded = items
		case name == "access" && (given[0] == "read" || given[0] == "write"):
			f.readOnly = given[0] == "read"
		default:
			return f, refusal.New(refusal.InvalidFilter, "the filter takes systems, tools, exclude, and access of read or write")
		}
	}
	f.text = params.Encode()
	return f, nil
}

// String is the same for the same parameters in any order.
func (f Filter) String() string { return f.text }

// KeepsSystem reports whether a system passes.
func (f Filter) KeepsSystem(system string) bool {
	return f.systems == nil || slices.Contains(f.systems, system)
}

// Keeps reports whether a tool passes, by its prefixed name or by the one that it is listed under.
func (f Filter) Keeps(system, name, listed string, risk tool.Risk) bool {
	in := func(names []string) bool {
		return names != nil && (slices.Contains(names, listed) || slices.Contains(names, Prefixed(system, name)))
	}
	return f.KeepsSystem(system) && (f.tools == nil || in(f.tools)) && !in(f.excluded) && (!f.readOnly || risk == tool.ReadOnly)
}
