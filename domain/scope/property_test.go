package scope_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/scope"
)

var (
	someKeys     = []string{"k1", "k2", "k3", "k4", "k5"}
	someProjects = []string{"acme", "beta", "gamma", "unlisted"}
)

// configuration restates the rules of access as plainly as it can.
type configuration struct {
	top      scope.Keys
	projects map[string]scope.Keys
}

func randomConfiguration(random *rand.Rand) configuration {
	density := random.Float64() * random.Float64() // mostly sparse, which is where fallbacks show
	keys := func() scope.Keys {
		lists := scope.Keys{}
		for _, s := range scope.All {
			for len(lists[s]) < 3 && random.Float64() < density {
				lists[s] = append(lists[s], scope.Key{Secret: someKeys[random.IntN(len(someKeys))]})
			}
		}
		return lists
	}
	c := configuration{top: keys(), projects: map[string]scope.Keys{}}
	for _, name := range someProjects[:random.IntN(len(someProjects))] {
		c.projects[name] = keys()
	}
	return c
}

func (c configuration) listed(s scope.Scope, project string) []scope.Key {
	return slices.Concat(c.top[s], c.projects[project][s])
}

func (c configuration) holds(key string, s scope.Scope, project string) bool {
	if (s == scope.Execute || s == scope.Worker) && c.holds(key, scope.Admin, project) {
		return true
	}
	for _, list := range map[scope.Scope][]scope.Scope{
		scope.Ingest:  {scope.Ingest},
		scope.Read:    {scope.Read},
		scope.Write:   {scope.Write, scope.Ingest},
		scope.Admin:   {scope.Admin, scope.Read},
		scope.Execute: {scope.Execute, scope.Write, scope.Ingest},
		scope.Worker:  {scope.Worker, scope.Write, scope.Ingest},
	}[s] {
		if keys := c.listed(list, project); len(keys) > 0 {
			return slices.Contains(keys, scope.Key{Secret: key})
		}
	}
	return false
}

func (c configuration) holdsSomewhere(key string, s scope.Scope) bool {
	return slices.ContainsFunc(someProjects, func(project string) bool { return c.holds(key, s, project) })
}

func (c configuration) isOpen(s scope.Scope) bool {
	return !slices.ContainsFunc(someKeys, func(key string) bool { return c.holdsSomewhere(key, s) })
}

func (c configuration) standsIn(key, project string) bool {
	return slices.ContainsFunc(scope.All, func(s scope.Scope) bool { return slices.Contains(c.listed(s, project), scope.Key{Secret: key}) })
}

// decide names the rule that applies, and gives its refusal, if it has one.
func (c configuration) decide(key string, s scope.Scope, project string) (rule, refusal string) {
	switch {
	case c.isOpen(s):
		return "open", ""
	case key == "":
		return "no key", "unauthenticated: this endpoint needs an API key; send it as `Authorization: Bearer <key>`"
	case !slices.ContainsFunc(someProjects, func(p string) bool { return c.standsIn(key, p) }):
		return "unknown key", "unauthenticated: that key is not one this daemon knows"
	case c.holds(key, s, project):
		return "held", ""
	case c.holdsSomewhere(key, s) && !c.standsIn(key, project):
		return "wrong project", fmt.Sprintf("forbidden: that key does not reach the project %q", project)
	}
	return "wrong scope", "forbidden: that key is not valid for " + map[scope.Scope]string{
		scope.Ingest: "ingesting", scope.Read: "reading", scope.Write: "writing",
		scope.Admin: "administration", scope.Execute: "executing runs", scope.Worker: "working on steps",
	}[s]
}

func TestKeyringAgreesWithThePlainRules(t *testing.T) {
	t.Parallel()
	applied := map[string]int{}
	for seed := range uint64(1000) {
		c := randomConfiguration(rand.New(rand.NewPCG(seed, 0)))
		ring := scope.NewKeyring(c.top, c.projects)
		for _, s := range scope.All {
			if ring.IsOpen(s) != c.isOpen(s) {
				t.Fatalf("seed %d, %+v: IsOpen(%s) = %v", seed, c, s, ring.IsOpen(s))
			}
			for _, key := range append([]string{""}, someKeys...) {
				caller := ring.Identify(key)
				reach, _ := caller.Reach(s)
				for _, name := range someProjects {
					rule, want := c.decide(key, s, name)
					applied[rule]++
					project, err := caller.Enter(s, name)
					got := ""
					if err != nil {
						got = fmt.Sprintf("%s: %s", fault.From(err).Code, fault.From(err).Message)
					}
					if admitted := want == ""; got != want || reach.Covers(name) != admitted || (project.Name() == name) != admitted {
						t.Fatalf("seed %d, %+v: key %q for %s in %s: got %q (within reach: %v), want %q", seed, c, key, s, name, got, reach.Covers(name), want)
					}
				}
			}
		}
	}
	if len(applied) != 6 {
		t.Errorf("the configurations did not reach every rule: %v", applied)
	}
}
