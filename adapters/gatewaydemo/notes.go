package gatewaydemo

import (
	"context"
	"maps"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// System is the sample server's.
const System = "notes"

// Policies give each risk to a group.
const Policies = `@id("read")
permit(principal in Group::"mcp-notes-read", action == Action::"call", resource) when { resource.risk == "READ_ONLY" };
@id("write")
permit(principal in Group::"mcp-notes-write", action == Action::"call", resource) when { resource.risk == "UPDATE" };
@id("destroy")
permit(principal in Group::"mcp-notes-destructive", action == Action::"call", resource) when { resource.risk == "DESTRUCTIVE" };
`

type (
	titled struct {
		Title string `json:"title"`
	}
	note struct {
		Title string `json:"title"`
		Text  string `json:"text"`
	}
	notebook struct {
		Notes map[string]string `json:"notes"`
	}
)

// Notes is an MCP server with a tool of each risk. It keeps its notes in memory.
func Notes() http.Handler {
	var mu sync.Mutex
	notes := map[string]string{"welcome": "This call was authenticated, decided and traced."}
	after := func(change func()) (*mcp.CallToolResult, notebook, error) {
		mu.Lock()
		defer mu.Unlock()
		change()
		return nil, notebook{maps.Clone(notes)}, nil
	}
	server := mcp.NewServer(&mcp.Implementation{Name: System, Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "list", Description: "List the notes.", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}},
		func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, notebook, error) {
			return after(func() {})
		})
	mcp.AddTool(server, &mcp.Tool{Name: "save", Description: "Save a note.", Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false)}},
		func(_ context.Context, _ *mcp.CallToolRequest, n note) (*mcp.CallToolResult, notebook, error) {
			return after(func() { notes[n.Title] = n.Text })
		})
	mcp.AddTool(server, &mcp.Tool{Name: "delete", Description: "Delete a note for good."},
		func(_ context.Context, _ *mcp.CallToolRequest, n titled) (*mcp.CallToolResult, notebook, error) {
			return after(func() { delete(notes, n.Title) })
		})
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
}
