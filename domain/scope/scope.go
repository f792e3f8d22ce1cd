// Package scope decides what a key may do, and in which projects.
package scope

import "slices"

// Scope is a kind of thing that a key may do.
type Scope string

// The scopes.
const (
	Ingest  Scope = "ingest"
	Read    Scope = "read"
	Write   Scope = "write"
	Admin   Scope = "admin"
	Execute Scope = "execute"
	Worker  Scope = "worker"
)

// All lists the scopes.
var All = []Scope{Ingest, Read, Write, Admin, Execute, Worker}

// fallback names the scope whose keys serve for one that has none of its own.
var fallback = map[Scope]Scope{Write: Ingest, Admin: Read, Execute: Write, Worker: Write}

var activities = map[Scope]string{
	Ingest: "ingesting", Read: "reading", Write: "writing", Admin: "administration", Execute: "executing runs", Worker: "working on steps",
}

// Activity says what the scope allows, as a refusal words it.
func (s Scope) Activity() string { return activities[s] }

// Key is a secret, with the name that audit rows show for it, if it has one.
type Key struct{ Name, Secret string }

// Keys is the keys that are listed for each scope, at the top level or under one project.
type Keys map[Scope][]Key

// Sources returns the scopes whose listed keys hold s in a project with the given keys of its own.
func Sources(s Scope, top, own Keys) (sources []Scope) {
	for at := s; at != ""; at = fallback[at] {
		if len(top[at])+len(own[at]) > 0 {
			sources = append(sources, at)
			break
		}
	}
	if s == Execute || s == Worker {
		sources = slices.Concat(sources, Sources(Admin, top, own))
	}
	return sources
}
