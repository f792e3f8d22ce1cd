package tool_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/tool"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func parse(t *testing.T, text string) value.Object {
	parsed, err := value.Parse(text)
	fx.NoError(t, err)
	return mcp.Object(parsed)
}

func TestTheHashIsOverTheCanonicalForm(t *testing.T) {
	d := tool.Define(parse(t, `{ "name": "a", "inputSchema": {"maximum": 1.50e1, "ﬁ": 0, "😀": "\u003c\u00e9"} }`))
	fx.Equal(t, "hash", d.Hash, tool.Digest([]byte(`{"inputSchema":{"maximum":15,"😀":"<é","ﬁ":0},"name":"a"}`))) // keys sort by UTF-16
}

func TestDefinitionsThatCannotBeApproved(t *testing.T) {
	for text, problem := range map[string]string{
		`{"name": "a b", "inputSchema": {}}`:                                     "its name",
		`{"name": "` + strings.Repeat("a", 129) + `", "inputSchema": {}}`:        "its name",
		`{"name": "a", "description": "` + strings.Repeat("a", 256<<10) + `"}`:   "256 KiB",
		`{"name": "a", "inputSchema": {}, "description": "", "description": ""}`: "repeats a key",
		`{"name": "a"}`: "no inputSchema",
		`{"name": "a", "inputSchema": {"properties": {"x": {"x-mcp-header": "A\nB"}}}}`: "x-mcp-header",
	} {
		if got := tool.Define(parse(t, text)).Problem; !strings.Contains(got, problem) {
			t.Errorf("%.60s: %q, want %q", text, got, problem)
		}
	}
}

func TestDiff(t *testing.T) {
	changed := tool.Tool{
		Pinned: tool.Define(parse(t, `{"name": "a", "a/b~": 1, "enum": ["x", "y"], "same": {"k": null}}`)),
		Seen:   tool.Define(parse(t, `{"same": {"k": null}, "name": "a", "enum": ["x"], "a/b~": {}, "new": true}`)),
	}
	fx.Equal(t, "diff", fmt.Sprint(changed.Diff()), "[{/a~1b~0 1 []} {/enum/1 y <nil>} {/new <nil> true}]")
}

func TestMisspelt(t *testing.T) {
	d := tool.Define(parse(t, `{"name": "a", "inputSchema": {
		"properties": {"task": {}, "list": {"items": {"$ref": "#/$defs/node"}}, "free": {}},
		"anyOf": [{"properties": {"other": {}}}],
		"$defs": {"node": {"$ref": "#/$defs/node", "properties": {"id": {}, "next": {"$ref": "#/$defs/node"}}}}}}`))
	for arguments, want := range map[string]string{
		`{"task": 1, "unknown": 1, "free": {"TASK": 1}}`: "",
		`{"task": 1, "Task": 2}`:                         "task",
		`{"taſK": 1}`:                                    "task",
		`{"OTHER": 1}`:                                   "other",
		`{"list": [{"id": 1}, {"next": {"Id": 1}}]}`:     "id",
	} {
		fx.Equal(t, arguments, d.Misspelt(parse(t, arguments)), want)
	}
}

// Each level can be of either kind, so to follow them one by one would take 2^200 steps.
func TestMisspeltInARecursiveUnion(t *testing.T) {
	d := tool.Define(parse(t, `{"name": "a", "inputSchema": {"anyOf": [
		{"properties": {"and": {}, "of": {"$ref": "#"}}}, {"properties": {"or": {}, "of": {"$ref": "#"}}}]}}`))
	for innermost, want := range map[string]string{`{"or": 1}`: "", `{"OR": 1}`: "or"} {
		fx.Equal(t, innermost, d.Misspelt(parse(t, strings.Repeat(`{"of":`, 200)+innermost+strings.Repeat("}", 200))), want)
	}
}
