// Package tenancy keeps projects apart. Ports take a Project, and the only way
// to get one is to pass the check of a Reach.
package tenancy

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpd/mcpd/domain/fault"
)

const maxNameBytes = 128

// Project is proof that the caller may work in the project that it names.
type Project struct{ name string }

// Name is the project's name.
func (p Project) Name() string { return p.name }

// Reach is the set of projects that a caller may enter. The zero Reach holds none.
type Reach struct {
	all   bool
	names map[string]bool // the projects within reach or, with all, the exceptions
}

// Everything reaches every project, as a top-level key, an open scope and the daemon's own jobs do.
func Everything() Reach { return Reach{all: true} }

// Only reaches the named projects.
func Only(names ...string) Reach {
	reach := Reach{names: make(map[string]bool, len(names))}
	for _, name := range names {
		reach.names[name] = true
	}
	return reach
}

// AllBut reaches every project except the named ones.
func AllBut(names ...string) Reach { return Reach{all: true, names: Only(names...).names} }

// Covers reports whether the named project is within reach.
func (r Reach) Covers(name string) bool { return r.all != r.names[name] }

// IsEmpty reports whether no project is within reach.
func (r Reach) IsEmpty() bool { return !r.all && len(r.names) == 0 }

// Sole returns the name of the only project within reach, or "".
func (r Reach) Sole() string {
	if !r.all && len(r.names) == 1 {
		for name := range r.names {
			return name
		}
	}
	return ""
}

// Enter returns the named project, whether or not it holds anything yet, if it is within reach.
func (r Reach) Enter(name string) (Project, error) {
	if err := CheckName(name); err != nil {
		return Project{}, err
	}
	if !r.Covers(name) {
		return Project{}, fault.New(fault.Forbidden, "that key does not reach the project %q", name)
	}
	return Project{name}, nil
}

// CheckName says why name cannot be a project's name, if it cannot.
func CheckName(name string) error {
	if name == "" || len(name) > maxNameBytes || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return fault.New(fault.Invalid, "a project's name is 1 to %d bytes of text with no control characters", maxNameBytes)
	}
	return nil
}

// Missing is the error for an id that names nothing within reach. Only a caller who reaches
// every project learns that it does not exist.
func (r Reach) Missing(what string) error {
	if r.all && len(r.names) == 0 {
		return fault.New(fault.NotFound, "no such %s", what)
	}
	return fault.New(fault.Forbidden, "that key does not reach a project with such a %s", what)
}
