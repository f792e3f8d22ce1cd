package portalhttp

import (
	"context"
	"encoding/json"
	"net/url"
	"strings"

	"github.com/gofiber/fiber/v2"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/login"
	"github.com/mcpd/mcpd/domain/refusal"
)

const connections = "/broker/v1/me/connections/"

// watchForConnection takes the state from the broker's answer to oauth/start.
func (r *Routes) watchForConnection(ctx context.Context, sub, path string, started answer) error {
	system, isStart := strings.CutSuffix(strings.TrimPrefix(path, connections), "/oauth/start")
	if !isStart || started.status != fiber.StatusOK {
		return nil
	}
	var body struct {
		AuthorizeURL string `json:"authorize_url"`
	}
	if err := json.Unmarshal(started.body, &body); err != nil {
		return err
	}
	target, err := url.Parse(body.AuthorizeURL)
	if err != nil {
		return err
	}
	return r.Portal.ExpectConnection(ctx, sub, target.Query().Get("state"), system)
}

func (r *Routes) finishConnection(ctx context.Context, c *fiber.Ctx) error {
	code, state := c.Query("code"), c.Query("state")
	sub, token, err := r.Portal.TokenFor(ctx, r.cookie(c, sessionCookie), identity.BrokerAdmin)
	if refusal.Is(err, login.Required) {
		return refusal.New(login.ConnectionFailed, "the browser came back with no session")
	}
	if err != nil {
		return err
	}
	system, err := r.Portal.ExpectedConnection(ctx, sub, state)
	if err != nil {
		return err
	}
	if code == "" {
		return refusal.New(login.ConnectionFailed, "%s sent no code", system)
	}
	body, err := json.Marshal(struct {
		Code  string `json:"code"`
		State string `json:"state"`
		Iss   string `json:"iss,omitempty"`
	}{code, state, c.Query("iss")})
	if err != nil {
		return err
	}
	completed, err := r.Broker.ask(ctx, fiber.MethodPost, connections+system+"/oauth/complete", token, body)
	if err != nil {
		return err
	}
	if completed.status != fiber.StatusOK {
		return refusal.New(login.ConnectionFailed, "the broker answered %d for %s: %.300s", completed.status, system, completed.body)
	}
	return r.redirect(c, "/portal/connections/"+system)
}
