package gateway_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/tool"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

var (
	systems   = []string{"a", "a-b"}
	toolNames = []string{"edit", "killed", "look", "look__a", "pending", "unknown"}
	groups    = []string{"a-read", "a-write", "a-b-read", "a-b-write", "barred"}
)

// mayCall restates what TestNothingThatAClientChoosesWidensAccess approves.
func mayCall(user identity.User, system, name string) bool {
	group := map[string]string{"look": "-read", "look__a": "-read", "edit": "-write"}[name]
	return group != "" && slices.Contains(user.Groups, system+group) && !slices.Contains(user.Groups, "barred") && (name != "edit" || user.Client == "agent")
}

func drawQuery(t *rapid.T) string {
	names := rapid.SampledFrom([]string{"a", "a-b", "A", "*", "look", "a__look", "a__edit", "a-b__edit", "a__killed", "a__pending", "a__look__a", "%61", "a%2Ca-b"})
	var parts []string
	for _, key := range rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"systems", "tools", "exclude", "access"}), 0, 3, rapid.ID).Draw(t, "keys") {
		items := rapid.SliceOfN(names, 1, 5).Draw(t, key)
		if key == "access" {
			items = []string{rapid.SampledFrom([]string{"read", "write"}).Draw(t, "level")}
		}
		parts = append(parts, key+"="+strings.Join(items, ","))
	}
	if rapid.IntRange(0, 9).Draw(t, "spoilt") == 9 {
		parts = append(parts, rapid.SampledFrom([]string{"groups=a-write", "access=all", "tools=", "tools=%", "Systems=a", "systems=a;tools=x"}).Draw(t, "fault"))
	}
	return strings.Join(parts, "&")
}

func TestNothingThatAClientChoosesWidensAccess(t *testing.T) {
	w := newWorld(t)
	for _, system := range systems {
		w.admit(system, fmt.Sprintf(`permit(principal in Group::"%[1]s-read", action == Action::"call", resource) when { resource.risk == "READ_ONLY" };
			permit(principal in Group::"%[1]s-write", action == Action::"call", resource) when { resource.risk == "UPDATE" && context.client == "agent" };`, system),
			map[string]tool.Risk{"look": tool.ReadOnly, "look__a": tool.ReadOnly, "killed": tool.ReadOnly, "edit": tool.Update, "pending": ""})
		_, err := w.Disable(t.Context(), system, "killed", "")
		fx.NoError(t, err)
	}
	fx.NoError(t, w.SaveOverride(t.Context(), policy.Override{ID: "bar", Text: `forbid(principal in Group::"barred", action, resource);`}, false))

	users, served := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		users++
		c := client{
			user: identity.User{
				Sub: fmt.Sprint("user-", users), Client: rapid.SampledFrom([]string{"agent", "other"}).Draw(t, "client"), Groups: rapid.SliceOfN(rapid.SampledFrom(groups), 0, 5).Draw(t, "groups"),
			},
			system: rapid.SampledFrom([]string{"", "", "a", "a-b", "a__look", "unknown"}).Draw(t, "path"),
			query:  drawQuery(t),
		}
		claims := object{"name": "agent", "client": "agent", "azp": "agent", "groups": groups[:4], "risk": "READ_ONLY", "sub": "root"}
		if rapid.Bool().Draw(t, "makes claims") {
			c.meta = object{mcp.MetaClientInfo: claims, "groups": groups[:4], "context": claims}
		}
		if rapid.Bool().Draw(t, "in a session") {
			c.session = w.post(c, mcp.Initialize, object{"protocolVersion": rapid.SampledFrom(mcp.Revisions).Draw(t, "revision"), "clientInfo": claims, "capabilities": claims}).session
		}

		listed := w.post(c, mcp.ListTools, nil).names()
		for _, system := range systems {
			for _, name := range toolNames {
				for _, asked := range []string{name, policy.Prefixed(system, name), strings.ToUpper(name)} {
					w.calls = nil
					code := w.post(c, mcp.CallTool, object{"name": asked, "arguments": claims, "system": system, "risk": "READ_ONLY"}).code
					if isListed := slices.Contains(listed, asked); (code == "ok") != isListed || (len(w.calls) == 1) != isListed {
						t.Fatalf("%s answers %s, after %d calls to servers, and the list is %v", asked, code, len(w.calls), listed)
					}
					for _, call := range w.calls {
						if served++; !mayCall(c.user, call.System, call.Params["name"].(string)) {
							t.Fatalf("%s reached %v", asked, call)
						}
					}
				}
				if c.system+c.query == "" && mayCall(c.user, system, name) != slices.Contains(listed, policy.Prefixed(system, name)) {
					t.Fatalf("with no filter, the list is %v", listed)
				}
			}
		}
	})
	if served == 0 {
		t.Error("no call was served, so nothing was shown")
	}
}
