package gatewayhttp

import (
	"cmp"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/mcpd/mcpd/app/broker"
	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/journal"
)

type brokerAPI struct{ *broker.Broker }

func (a brokerAPI) routes() []route {
	const systems, connections, authenticator = "/broker/v1/admin/systems", "/broker/v1/me/connections", "/broker/v1/me/authenticator"
	user, gateway := identity.Rule{Role: identity.PortalRole, Audience: identity.BrokerAdmin}, identity.Rule{Role: identity.GatewayRole}
	admin, freshAdmin, freshUser := administrator(user, identity.NoMFA), administrator(user, identity.FreshMFA), user
	freshUser.MFA = identity.FreshMFA
	return []route{
		{"GET", systems, admin, "", a.listSystems},
		{"GET", systems + "/:system", admin, "", func(r *request) (any, error) { return as(systemView)(a.System(r.ctx, r.param("system"))) }},
		{"PUT", systems + "/:system", freshAdmin, journal.Administered, withBody(a.saveSystem)},
		{"DELETE", systems + "/:system", freshAdmin, journal.Administered, func(r *request) (any, error) { return nil, a.DeleteSystem(r.ctx, r.param("system")) }},
		{"GET", connections, user, "", func(r *request) (any, error) { return as(listOf(connectionView))(a.Connections(r.ctx, r.user.Sub)) }},
		{"PUT", connections + "/:system", user, journal.Connected, withBody(a.connect)},
		{"DELETE", connections + "/:system", user, journal.Connected, func(r *request) (any, error) { return nil, a.Disconnect(r.ctx, r.user.Sub, r.param("system")) }},
		{"POST", connections + "/:system/oauth/start", user, "", a.startOAuth},
		{"POST", connections + "/:system/oauth/complete", user, journal.Connected, withBody(a.completeOAuth)},
		{"GET", authenticator, user, "", a.isEnrolled},
		{"POST", authenticator, freshUser, journal.Authenticated, a.enrol},
		{"POST", authenticator + "/confirm", freshUser, journal.Authenticated, withBody(a.confirmEnrolment)},
		{"DELETE", authenticator, freshUser, journal.Authenticated, func(r *request) (any, error) { return nil, a.RemoveAuthenticator(r.ctx, r.user.Sub) }},
		{"POST", "/broker/v1/resolve", gateway, "", withBody(a.resolve)},
		{"POST", "/broker/v1/verify-code", gateway, "", withBody(a.verifyCode)},
		{"POST", "/broker/v1/spend-codes", gateway, "", withBody(a.spendCodes)},
		{"POST", "/broker/v1/offboard", identity.Rule{Role: identity.OffboardingRole}, journal.Offboarded, withBody(a.offboard)},
	}
}

func (a brokerAPI) listSystems(r *request) (any, error) {
	return as(listOf(func(s credential.System) any { return systemView(&s) }))(a.Store.Systems(r.ctx))
}

type systemBody struct {
	Credential   credential.Kind
	Header, Hint string
	Scheme       *string
	OAuth        *struct {
		AuthorizeURL string  `json:"authorize_url"`
		TokenURL     string  `json:"token_url"`
		RevokeURL    string  `json:"revoke_url"`
		ClientID     string  `json:"client_id"`
		ClientSecret *string `json:"client_secret"`
		Scopes       []string
		Resource     string
	}
}

func (a brokerAPI) saveSystem(r *request, body systemBody) (any, error) {
	system := credential.System{
		Name: r.param("system"), Kind: body.Credential, Header: cmp.Or(body.Header, "Authorization"), Scheme: *cmp.Or(body.Scheme, new("Bearer")), Hint: body.Hint,
	}
	var secret *string
	if o := body.OAuth; o != nil {
		if system.Kind != credential.UserOAuth {
			return nil, invalid("oauth goes only with the credential user-oauth")
		}
		system.OAuth = credential.OAuth{AuthorizeURL: o.AuthorizeURL, TokenURL: o.TokenURL, RevokeURL: o.RevokeURL, ClientID: o.ClientID, Resource: o.Resource, Scopes: o.Scopes}
		secret = o.ClientSecret
	}
	return as(systemView)(a.SaveSystem(r.ctx, system, secret))
}

func (a brokerAPI) connect(r *request, body struct{ Secret string }) (any, error) {
	return as(connectionView)(a.Connect(r.ctx, r.user, r.param("system"), body.Secret))
}

func (a brokerAPI) startOAuth(r *request) (any, error) {
	url, err := a.StartOAuth(r.ctx, r.user.Sub, r.param("system"))
	return fiber.Map{"authorize_url": url}, err
}

func (a brokerAPI) completeOAuth(r *request, body broker.Callback) (any, error) {
	return as(connectionView)(a.CompleteOAuth(r.ctx, r.user, r.param("system"), body))
}

func (a brokerAPI) isEnrolled(r *request) (any, error) {
	enrolled, err := a.IsEnrolled(r.ctx, r.user.Sub)
	return fiber.Map{"enrolled": enrolled}, err
}

func (a brokerAPI) enrol(r *request) (any, error) {
	r.http.Status(201)
	seed, uri, err := a.Enrol(r.ctx, r.user)
	return fiber.Map{"secret": seed, "otpauth_uri": uri}, err
}

func (a brokerAPI) confirmEnrolment(r *request, body struct{ Code string }) (any, error) {
	return fiber.Map{"enrolled": true}, a.ConfirmEnrolment(r.ctx, r.user.Sub, body.Code)
}

type (
	resolving struct {
		subject
		System string
	}
	verifying struct {
		subject
		Code string
	}
	spending struct {
		subject
		At *time.Time
	}
)

func (a brokerAPI) resolve(r *request, body resolving) (any, error) {
	if err := body.check(r); err != nil {
		return nil, err
	}
	c, err := a.Resolve(r.ctx, body.Sub, body.System)
	return fiber.Map{"header": c.Header, "value": c.Value, "secret": c.Secret, "per_user": c.PerUser}, err
}

func (a brokerAPI) verifyCode(r *request, body verifying) (any, error) {
	if err := body.check(r); err != nil {
		return nil, err
	}
	return fiber.Map{}, a.VerifyCode(r.ctx, body.Sub, body.Code)
}

func (a brokerAPI) spendCodes(r *request, body spending) (any, error) {
	if err := body.check(r); err != nil {
		return nil, err
	}
	return fiber.Map{}, a.SpendCodes(r.ctx, body.Sub, *cmp.Or(body.At, new(a.Now())))
}

func (a brokerAPI) offboard(r *request, body subject) (any, error) {
	if err := body.check(r); err != nil {
		return nil, err
	}
	connections, hadAuthenticator, err := a.Offboard(r.ctx, body.Sub)
	counts := fiber.Map{"connections": connections, "authenticators": 0}
	if hadAuthenticator {
		counts["authenticators"] = 1
	}
	return counts, err
}
