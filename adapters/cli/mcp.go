package cli

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"runtime/debug"
	"time"

	"github.com/alecthomas/kong"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpd/mcpd/adapters/mcpserver"
)

const toolTimeout = time.Minute

type serveMCP struct {
	Daemon client `embed:""`
}

func (c *serveMCP) Validate(command *kong.Context) error { return c.Daemon.check(command) }

func (c *serveMCP) Run(ctx context.Context) error {
	build, _ := debug.ReadBuildInfo()
	server, err := mcpserver.New(c.get, build.Main.Version)
	if err != nil {
		return err
	}
	if err := server.Run(ctx, &mcp.StdioTransport{}); ctx.Err() == nil {
		return err
	}
	return nil
}

func (c *serveMCP) get(ctx context.Context, path string, query url.Values, answer any) error {
	ctx, cancel := context.WithTimeout(ctx, toolTimeout)
	defer cancel()
	project := cmp.Or(query.Get("project"), c.Daemon.Project)
	if path == "/v1/api/projects" { // it works in no one project
		project = ""
	}
	return c.Daemon.in(project).call(ctx, http.MethodGet, path, query, answer)
}
