package cedar

import (
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestMain(m *testing.M) {
	for name, setting := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, setting); err != nil {
			log.Fatal(err)
		}
	}
	os.Exit(m.Run())
}

func TestTheIndexLeavesOutNoPolicyThatHoldsOrFails(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "part") }
		var text strings.Builder
		for range rapid.IntRange(1, 8).Draw(t, "policies") {
			fmt.Fprintf(&text, "%s(principal %s, action %s, resource %s) %s;\n", pick("permit", "forbid"),
				pick("", `== User::"ada"`, `in User::"ada"`, `in Group::"a"`, `== Group::"a"`, `in Group::"b"`, "is User", `is User in Group::"a"`),
				pick("", `== Action::"call"`, `in Action::"read"`, `in [Action::"read", Action::"arguments"]`),
				pick("", `== Tool::"jira__x"`, `in Tool::"jira__y"`, `in Server::"mcp-jira"`, `== Server::"mcp-jira"`, `in Server::"mcp-wiki"`, "is Tool", `is Tool in Server::"mcp-jira"`),
				pick("", `when { resource.name == "x" }`, `unless { resource.name == "x" }`, `when { resource.name == "y" && context.mfa_age > 1 }`,
					`when { context.mfa_age > 1 && resource.name == "y" }`, `when { resource.name == "x" || true }`, `when { principal.name == "x" }`))
		}
		indexed, err := Compiler{}.Compile(text.String(), "")
		if err != nil {
			t.Fatal(err)
		}
		flat := set{}
		for _, rules := range indexed.(set) {
			for _, r := range rules {
				flat[subject{}] = append(flat[subject{}], rule{name: r.name, position: r.position, policy: r.policy})
			}
		}
		q := policy.Question{
			User:   identity.User{Sub: pick("ada", "bob"), Groups: strings.Fields(pick("", "a", "a b", "b b"))},
			Action: policy.Action(pick("call", "arguments", "read")), System: "jira", Tool: pick("x", "y"),
		}
		var got, want policy.Matches
		indexed.Match(q, &got)
		if flat.Match(q, &want); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("%+v, want %+v, of:\n%s", got, want, &text)
		}
	})
}

func TestWhatAPolicySees(t *testing.T) {
	arguments, err := value.Parse(`{"n": 3, "f": 1.5, "list": [1, null, 1, "a"], "gone": null, "owner": {"__entity": {"type": "User", "id": "ada"}}}`)
	fx.NoError(t, err)
	now := time.Unix(1000, 0)
	q := policy.Question{
		User: identity.User{Sub: "ada", Client: "agent", Proof: true, AuthTime: now.Add(-time.Minute)}, Now: now,
		Action: policy.Arguments, System: "jira", Tool: "x", Risk: "UPDATE", Arguments: mcp.Object(arguments),
	}
	for condition, want := range map[string]policy.Reason{
		`context.args.n == 3 && context.args.f == "1.5" && context.args.list == ["a", 1]`:          policy.Forbidden,
		`context.client == "agent" && context.mfa_age == 60`:                                       policy.Forbidden,
		`resource.system == "jira" && resource.risk == "UPDATE" && resource in Server::"mcp-jira"`: policy.Forbidden,
		`context.args has gone`:           policy.Allowed,
		`context.args.owner == principal`: policy.Allowed,
		`context.args.gone == 1`:          policy.PolicyError,
		`context.args.f > 1`:              policy.PolicyError,
	} {
		compiled, err := Compiler{}.Compile("\uFEFFpermit(principal, action, resource);\r\nforbid(principal, action, resource) when { "+condition+" };", "")
		fx.NoError(t, err)
		var matches policy.Matches
		compiled.Match(q, &matches)
		fx.Equal(t, condition, matches.Decide(q.Action).Reason, want)
	}
}

func TestTextsThatAreRefused(t *testing.T) {
	const when = "forbid(principal, action, resource) when { "
	for text, message := range map[string]string{
		when + strings.Repeat("(", 101):          "nest 100 deep",
		strings.Repeat(" ", 1<<20+1):             "1 MiB",
		"// nothing":                             "needs a forbid",
		"\npermit(principal, action, resource);": "line 2, column 1: an override may only forbid",
	} {
		if _, err := (Compiler{}).Compile(text, "stop"); !refusal.Is(err, refusal.InvalidPolicy) || !strings.Contains(err.Error(), message) {
			t.Errorf("%.50q: %v, want %q", text, err, message)
		}
	}
	_, err := Compiler{}.Compile(when+`context.client == "`+strings.Repeat("(", 200)+`" };`, "stop")
	fx.NoError(t, err)
}
