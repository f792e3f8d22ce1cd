package mcp

import (
	"slices"

	"github.com/mcpd/mcpd/domain/value"
)

// Interests are the changes that a listener wants to hear of.
type Interests struct {
	Tools, Prompts, Resources bool // of the lists
	Watched                   []string
}

func checkWatched(uris []string) error {
	const most, longest = 1000, 4096
	if len(uris) > most || slices.ContainsFunc(uris, func(uri string) bool { return uri == "" || len(uri) > longest }) {
		return &Error{Code: CodeInvalidParams, Message: "a client may subscribe to 1,000 resources, each with a URI of 1 to 4,096 bytes"}
	}
	return nil
}

// ReadInterests reads the notifications parameter of a subscription.
func ReadInterests(v value.Value) (Interests, error) {
	says := func(key string) bool { return value.At(v, key) == value.Bool(true) }
	i := Interests{says("toolsListChanged"), says("promptsListChanged"), says("resourcesListChanged"), Texts(value.At(v, "resourceSubscriptions"))}
	return i, checkWatched(i.Watched)
}

// Value is that parameter.
func (i Interests) Value() value.Object {
	o := value.Object{}
	for _, flag := range []value.Member{
		{Key: "toolsListChanged", Value: value.Bool(i.Tools)}, {Key: "promptsListChanged", Value: value.Bool(i.Prompts)}, {Key: "resourcesListChanged", Value: value.Bool(i.Resources)},
	} {
		if flag.Value == value.Bool(true) {
			o = append(o, flag)
		}
	}
	return o.With("resourceSubscriptions", List(i.Watched))
}

// Within keeps those that a server's capabilities offer.
func (i Interests) Within(capabilities value.Object) Interests {
	says := func(path ...string) bool { return value.At(capabilities, path...) == value.Bool(true) }
	if !says("resources", "subscribe") {
		i.Watched = nil
	}
	return Interests{i.Tools && says("tools", "listChanged"), i.Prompts && says("prompts", "listChanged"), i.Resources && says("resources", "listChanged"), i.Watched}
}

// IsZero reports whether there is none.
func (i Interests) IsZero() bool {
	return !i.Tools && !i.Prompts && !i.Resources && len(i.Watched) == 0
}

// Cover reports whether a notification is about prompts or resources, and wanted. An update may name a part of what is watched.
func (i Interests) Cover(m Message) bool {
	return m.Method == PromptsChanged && i.Prompts || m.Method == ResourcesChanged && i.Resources || m.Method == ResourceUpdated && len(i.Watched) > 0
}
