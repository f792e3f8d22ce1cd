package portalhttp

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"regexp"
	"strings"

	"github.com/gofiber/fiber/v2"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/refusal"
)

// openToPortal holds no escape and no segment of dots alone, so that the peer cannot read another route into it.
var openToPortal = regexp.MustCompile(`^/(admin/v1|user/v1|broker/v1/admin|broker/v1/me)(/(\.{0,2}[\w-]|\.{3})[\w.-]*)+$`)

func (r *Routes) relay(ctx context.Context, c *fiber.Ctx) error {
	path := strings.TrimPrefix(c.Path(), "/portal/api")
	if !openToPortal.MatchString(path) {
		return refusal.New(refusal.NotFound, "the portal has no such route")
	}
	peer, audience := r.Gateway, identity.GatewayAdmin
	if strings.HasPrefix(path, "/broker/") {
		peer, audience = r.Broker, identity.BrokerAdmin
	}
	sub, token, err := r.Portal.TokenFor(ctx, r.cookie(c, sessionCookie), audience)
	if err != nil {
		return err
	}
	answer, err := peer.ask(ctx, c.Method(), path, token, bytes.Clone(c.Request().Body())) // as it came: Fiber would inflate it without a bound
	if err == nil {
		err = r.watchForConnection(ctx, sub, path, answer)
	}
	if err != nil {
		return err
	}
	for _, name := range []string{fiber.HeaderRetryAfter, fiber.HeaderXRequestID} {
		if text := answer.header.Get(name); text != "" {
			c.Set(name, text)
		}
	}
	return c.Status(answer.status).Type("json").Send(answer.body)
}

type answer struct {
	status int
	header http.Header
	body   []byte
}

// ask builds the request from nothing: no header of the browser goes with it.
func (p Peer) ask(ctx context.Context, method, path, token string, body []byte) (answer, error) {
	request, err := http.NewRequestWithContext(ctx, method, p.URL+path, bytes.NewReader(body))
	if err != nil {
		return answer{}, err
	}
	request.Header.Set(fiber.HeaderAuthorization, "Bearer "+token)
	request.Header.Set(fiber.HeaderContentType, fiber.MIMEApplicationJSON)
	response, err := p.Transport.RoundTrip(request)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	return answer{response.StatusCode, response.Header, body}, err
}
