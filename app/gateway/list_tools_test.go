package gateway_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/tool"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestPagesHoldEachToolOnceInOrder(t *testing.T) {
	w, risks := newWorld(t), map[string]tool.Risk{}
	for i := range 400 {
		risks[fmt.Sprint("tool", i)] = tool.ReadOnly
	}
	for _, system := range []string{"a", "a-b", "a0"} { // with __ after them, they sort in another order
		w.admit(system, permitAll, risks)
	}
	var names []string
	var sizes []int
	for cursor := any(""); cursor != nil; {
		page := w.post(client{user: ada}, mcp.ListTools, object{"cursor": cursor})
		names, sizes, cursor = append(names, page.names()...), append(sizes, len(page.names())), page.result["nextCursor"]
		for _, other := range []client{{user: identity.User{Sub: "bob", Client: "agent"}}, {user: ada, query: "access=read"}} {
			if code := w.post(other, mcp.ListTools, object{"cursor": cursor}).code; cursor != nil && !strings.Contains(code, "cursor") {
				t.Errorf("another's cursor gives %s", code)
			}
		}
	}
	fx.Equal(t, "pages, order and distinct names", []any{sizes, slices.IsSorted(names), len(slices.Compact(names))}, []any{[]int{500, 500, 200}, true, 1200})
}
