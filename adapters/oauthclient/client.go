// Package oauthclient speaks to the authorization servers of target systems.
package oauthclient

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/mcpd/mcpd/adapters/mcpclient"
	"github.com/mcpd/mcpd/adapters/netguard"
	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/ports"
)

const deadGrant = "invalid_grant"

// Client implements ports.OAuthClient, under the same guard and roots as connections to servers.
type Client struct{ Network *mcpclient.Client }

// CheckURL implements ports.OAuthClient. A name that does not resolve for now passes: the guard runs again at each connection.
func (c Client) CheckURL(ctx context.Context, address string) error {
	target, err := netguard.ParseURL(address)
	if err != nil {
		return refusal.New(refusal.InvalidRequest, "%v", err)
	}
	if _, err := c.Network.GuardFor(target).Check(ctx, target.Hostname()); errors.Is(err, netguard.ErrRefused) || errors.Is(err, netguard.ErrOutside) {
		return mcpclient.Explain(err)
	}
	return nil
}

// RoundTrip chooses the guard by the request's scheme.
func (c Client) RoundTrip(request *http.Request) (*http.Response, error) {
	transport := c.Network.GuardFor(request.URL).Transport()
	transport.DisableKeepAlives, transport.TLSClientConfig = true, &tls.Config{RootCAs: c.Network.Roots}
	return transport.RoundTrip(request)
}

func (c Client) http() *http.Client {
	client := netguard.Client(c)
	client.Timeout = 10 * time.Second
	return client
}

// inEitherStyle gives a client's secret by Basic authentication, as RFC 6749 prefers, and in the form if that is refused.
// The library's own probe also repeats after invalid_grant, and then reports only that the second style was wrong.
func inEitherStyle(secret string, attempt func(oauth2.AuthStyle) error) error {
	if secret != "" {
		err := attempt(oauth2.AuthStyleInHeader)
		if refused, answered := errors.AsType[*oauth2.RetrieveError](err); !answered || refused.ErrorCode == deadGrant || refused.Response.StatusCode >= 500 {
			return err
		}
	}
	return attempt(oauth2.AuthStyleInParams)
}

// Exchange implements ports.OAuthClient.
func (c Client) Exchange(ctx context.Context, client credential.OAuth, secret, code, verifier, redirectURL string) (credential.Grant, error) {
	return c.obtain(ctx, client, secret, url.Values{"grant_type": {"authorization_code"}, "code": {code}, "code_verifier": {verifier}, "redirect_uri": {redirectURL}})
}

// Refresh implements ports.OAuthClient.
func (c Client) Refresh(ctx context.Context, client credential.OAuth, secret string, old credential.Grant) (credential.Grant, error) {
	return c.obtain(ctx, client, secret, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {old.Refresh}})
}

// obtain uses the one call of the library that takes any grant with any parameter: a refresh must name the resource too.
func (c Client) obtain(ctx context.Context, client credential.OAuth, secret string, form url.Values) (credential.Grant, error) {
	if client.Resource != "" {
		form.Set("resource", client.Resource)
	}
	var token *oauth2.Token
	err := inEitherStyle(secret, func(style oauth2.AuthStyle) (err error) {
		config := clientcredentials.Config{ClientID: client.ClientID, ClientSecret: secret, TokenURL: client.TokenURL, EndpointParams: form, AuthStyle: style}
		token, err = config.Token(context.WithValue(ctx, oauth2.HTTPClient, c.http()))
		return err
	})
	if refused, answered := errors.AsType[*oauth2.RetrieveError](err); answered && refused.ErrorCode == deadGrant {
		return credential.Grant{}, ports.ErrDeadGrant
	}
	if err != nil {
		return credential.Grant{}, explain("token", err)
	}
	return credential.Grant{Secret: token.AccessToken, Refresh: token.RefreshToken, ExpiresAt: token.Expiry}, nil
}

// explain drops the library's error, which quotes the answer.
func explain(endpoint string, err error) error {
	if refused, answered := errors.AsType[*oauth2.RetrieveError](err); answered {
		return refusal.New(refusal.ServerUnavailable, "the system's %s endpoint refused with status %d", endpoint, refused.Response.StatusCode)
	}
	return mcpclient.Explain(err)
}

// Revoke implements ports.OAuthClient, by RFC 7009.
func (c Client) Revoke(ctx context.Context, client credential.OAuth, secret string, grant credential.Grant) error {
	if err := inEitherStyle(secret, func(style oauth2.AuthStyle) error { return c.revoke(ctx, client, secret, grant, style) }); err != nil {
		return explain("revocation", err)
	}
	return nil
}

func (c Client) revoke(ctx context.Context, client credential.OAuth, secret string, grant credential.Grant, style oauth2.AuthStyle) error {
	form := url.Values{"token": {grant.Secret}, "token_type_hint": {"access_token"}}
	if grant.Refresh != "" {
		form = url.Values{"token": {grant.Refresh}, "token_type_hint": {"refresh_token"}}
	}
	if style == oauth2.AuthStyleInParams {
		if form.Set("client_id", client.ClientID); secret != "" {
			form.Set("client_secret", secret)
		}
	}
	request, err := http.NewRequestWithContext(ctx, "POST", client.RevokeURL, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	if request.Header.Set("Content-Type", "application/x-www-form-urlencoded"); style == oauth2.AuthStyleInHeader {
		request.SetBasicAuth(url.QueryEscape(client.ClientID), url.QueryEscape(secret))
	}
	response, err := c.http().Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return &oauth2.RetrieveError{Response: response}
	}
	return nil
}
