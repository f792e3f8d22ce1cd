package gatewayhttp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/gofiber/fiber/v2"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/app/broker"
	"github.com/mcpd/mcpd/app/gateway"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/journal"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/ports"
)

// Internal is what the internal port works with.
type Internal struct {
	Gateway      *gateway.Gateway // nil in a process without that role
	Broker       *broker.Broker   // the same
	Verifier     ports.TokenVerifier
	Offboardings ports.Offboardings
	Journal      ports.Journal
	Now          func() time.Time
	Log          *zap.Logger
}

// route declares what an operation demands and how it is audited. One middleware applies both.
type route struct {
	method, path string
	rule         identity.Rule
	action       string // of its audit row; "" if it changes nothing, and leaves one only when an administrator is refused
	handle       func(*request) (any, error)
}

// request is a caller who has passed the route's rule.
type request struct {
	http  *fiber.Ctx
	ctx   context.Context
	user  identity.User
	event journal.Event // which the handler may add to
}

// NewInternal builds the routes of the roles that this process has.
func NewInternal(in Internal) *Server {
	s := newServer(in.Log)
	var routes []route
	if in.Gateway != nil {
		routes = append(routes, gatewayAPI{in.Gateway}.routes()...)
	}
	if in.Broker != nil {
		routes = append(routes, brokerAPI{in.Broker}.routes()...)
	}
	for _, rt := range routes {
		s.app.Add(rt.method, rt.path, func(c *fiber.Ctx) error { return in.serve(c, rt) })
	}
	return s
}

func roleOf(c *fiber.Ctx) identity.Role {
	if state := c.Context().TLSConnectionState(); state != nil && len(state.VerifiedChains) > 0 {
		return identity.Role(state.VerifiedChains[0][0].Subject.CommonName)
	}
	role, _ := c.Locals(localRole{}).(identity.Role)
	return role
}

func (in Internal) serve(c *fiber.Ctx, rt route) error {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	defer cancel()
	user, err := in.identify(ctx, c, rt.rule)
	if err != nil {
		return err
	}
	r := &request{http: c, ctx: ctx, user: user}
	r.event = journal.Event{
		Principal: string(rt.rule.Role), Sub: user.Sub, Action: cmp.Or(rt.action, journal.Administered), RequestID: requestID(c),
		Target: cmp.Or(r.param("system"), r.param("id")), Detail: value.Object{}.With("operation", value.String(rt.method+" "+rt.path)),
	}
	if name := r.param("tool"); name != "" {
		r.event.Target = policy.Prefixed(r.event.Target, name)
	}
	if rt.rule.Audience != "" {
		err = rt.rule.CheckUser(user, in.Now())
	}
	barred := err != nil
	var answer any
	if !barred {
		answer, err = rt.handle(r)
	}
	// The journal is not asked for room: trouble with the audit log must not delay a kill switch.
	if rt.action != "" || barred || err != nil && rt.rule.Admin {
		if r.event.At, r.event.Refused = in.Now(), err != nil; err != nil {
			r.event.Reason = string(refusal.From(err).Code)
		}
		in.Journal.Note(r.event)
	}
	switch {
	case err != nil:
		return err
	case rt.method == fiber.MethodDelete:
		return c.SendStatus(204)
	}
	return c.JSON(answer)
}

func (in Internal) identify(ctx context.Context, c *fiber.Ctx, rule identity.Rule) (user identity.User, err error) {
	if err := rule.CheckRole(roleOf(c)); err != nil || rule.Audience == "" {
		return user, err
	}
	if user, err = in.Verifier.Verify(ctx, bearer(c), rule.Audience); err != nil {
		return user, err
	}
	at, err := in.Offboardings.OffboardedAt(ctx, user.Sub)
	return user, cmp.Or(err, user.CheckOffboarding(at))
}

func (r *request) param(name string) string {
	text, err := url.PathUnescape(r.http.Params(name))
	if err != nil {
		return r.http.Params(name)
	}
	return text
}

func (r *request) note(key, text string) {
	r.event.Detail = r.event.Detail.With(key, value.String(text))
}

func invalid(format string, args ...any) error {
	return refusal.New(refusal.InvalidRequest, format, args...)
}

// decode reads the body strictly; none at all is {}. Its errors quote no value, which may be a secret.
func decode[T any](r *request) (body T, _ error) {
	text := bytes.TrimSpace(bytes.TrimPrefix(r.http.Request().Body(), []byte("\uFEFF")))
	if len(text) == 0 {
		return body, nil
	}
	if !jsontext.Value(text).IsValid() || text[0] != '{' {
		return body, invalid("the body must be one JSON object, in UTF-8, with no key repeated")
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&body)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return body, invalid("%s has the wrong type", mismatch.Field)
	}
	if err != nil {
		return body, invalid("%s", strings.TrimPrefix(err.Error(), "json: "))
	}
	return body, nil
}

// withBody makes a handler of one that takes a decoded body.
func withBody[T any](handle func(*request, T) (any, error)) func(*request) (any, error) {
	return func(r *request) (any, error) {
		body, err := decode[T](r)
		if err != nil {
			return nil, err
		}
		return handle(r, body)
	}
}

// subject is the body of a route that names its user, and takes no token.
type subject struct {
	Sub string `json:"sub"`
}

func (s subject) check(r *request) error {
	if r.event.Sub = s.Sub; s.Sub == "" {
		return invalid("sub must name the user")
	}
	return nil
}
