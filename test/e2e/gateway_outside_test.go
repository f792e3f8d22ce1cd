package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// outsideProgram is a Node program in test/outside. It gets none of the environment.
func outsideProgram(t *testing.T, args ...string) *exec.Cmd {
	if _, err := os.Stat("../outside/node_modules"); err != nil {
		t.Skip("the outside parts are missing; run test/outside/install")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*patience)
	t.Cleanup(cancel)
	c := exec.CommandContext(ctx, "node", args...)
	c.Dir, c.Env = "../outside", []string{}
	return c
}

// serveOutside starts a server that ends with the test, and returns the address that it prints.
func serveOutside(t *testing.T, c *exec.Cmd) (address string) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	defer log.Close()
	c.Stdout, c.Stderr = log, log
	must(t, c.Start())
	t.Cleanup(func() { _ = c.Wait() })
	eventually(t, c.String()+" listens", func() bool {
		text, _ := os.ReadFile(log.Name())
		if found := regexp.MustCompile(`listening at (\S+)\n`).FindSubmatch(text); found != nil {
			address = string(found[1])
		}
		return address != ""
	})
	return address
}

func TestGatewayWithOfficialClientsARealProviderAndTheReferenceServer(t *testing.T) {
	t.Parallel()
	issuer, server := serveOutside(t, outsideProgram(t, "provider.js")), serveOutside(t, outsideProgram(t, "everything.js"))
	r := startRig(t, object{"issuer": issuer})
	r.issue = func(claims object) (string, error) {
		token, err := (&clientcredentials.Config{
			ClientID: "mcp-portal-bff", ClientSecret: "portal-secret", TokenURL: issuer + "/token", EndpointParams: url.Values{"resource": {fmt.Sprint("urn:", claims["aud"])}},
		}).Token(t.Context())
		if err != nil {
			return "", err
		}
		return token.AccessToken, nil
	}
	r.admit("everything", server, `permit(principal in Group::"staff", action == Action::"read", resource);
		permit(principal in Group::"staff", action == Action::"call", resource) when { ["echo", "get-sum", "trigger-long-running-operation"].contains(resource.name) };`, nil)

	var problems bytes.Buffer
	program := outsideProgram(t, "clients.js", r.public)
	program.Stderr = &problems
	printed, err := program.Output()
	if err != nil {
		t.Fatalf("the TypeScript clients: %v\n%s", err, &problems)
	}
	var sessions []object
	must(t, json.Unmarshal(printed, &sessions))
	for i, revision := range []string{"2025-11-25", stateless} {
		r.user = sessions[i]["token"].(string)
		expect(t, "a TypeScript client", sessions[i], object{
			"revision": revision, "tools": []any{"everything__echo", "everything__get-sum", "everything__trigger-long-running-operation"},
			"sum": "The sum of 2 and 3 is 5.", "firstProgress": 1.0, "hidden": -32602.0, "token": r.user,
		})
	}

	revisions := []string{stateless, "2025-11-25", "2025-06-18", "2025-03-26"}
	for _, revision := range revisions {
		useGoClient(t, r, revision)
	}
	calls := 3*len(sessions) + 2*len(revisions)
	expect(t, "audit rows", len(r.auditRows("gateway_call", calls)), calls)
	eventually(t, "each call is a trace of the user's", func() bool { return len(r.list("/traces?user_id=ada")) == calls })
}

func useGoClient(t *testing.T, r *rig, revision string) {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	changed := make(chan struct{}, 10)
	client := mcp.NewClient(&mcp.Implementation{Name: "agent", Version: "1"}, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
	})
	signedIn := &http.Client{Transport: &oauth2.Transport{Source: oauth2.StaticTokenSource(&oauth2.Token{AccessToken: r.user})}}
	session, err := client.Connect(ctx, &mcp.StreamableClientTransport{Endpoint: r.public + "/s/everything/mcp", HTTPClient: signedIn}, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	must(t, err)
	defer session.Close()
	expect(t, "the Go client's revision, and the server's instructions", []string{session.InitializeResult().ProtocolVersion, session.InitializeResult().Instructions}, []string{revision, ""})

	tools, err := session.ListTools(ctx, nil)
	must(t, err)
	echo := &mcp.CallToolParams{Name: "echo", Arguments: object{"message": "héllo"}}
	echoed, err := session.CallTool(ctx, echo)
	must(t, err)
	prompt, err := session.GetPrompt(ctx, &mcp.GetPromptParams{Name: "args-prompt", Arguments: map[string]string{"city": "Oslo"}})
	must(t, err)
	resource, err := session.ReadResource(ctx, &mcp.ReadResourceParams{URI: "demo://resource/dynamic/text/1"})
	must(t, err)
	expect(t, revision, []any{len(tools.Tools), echoed.Content[0].(*mcp.TextContent).Text, strings.Contains(asJSONText(prompt), "Oslo"), resource.Contents[0].URI},
		[]any{3, "Echo: héllo", true, "demo://resource/dynamic/text/1"})

	eventually(t, "the client hears that the tools have changed", func() bool {
		r.admin("PUT", serverPath("everything")+"/tools/echo/kill-switch", nil).want(200)
		select {
		case <-changed:
			return true
		case <-time.After(time.Second): // its stream may not have been open yet
			return false
		}
	})
	if _, err := session.CallTool(ctx, echo); err == nil || !strings.Contains(err.Error(), "not_found_or_denied") {
		t.Errorf("a disabled tool: %v", err)
	}
	r.admin("DELETE", serverPath("everything")+"/tools/echo/kill-switch", nil).want(204)
}
