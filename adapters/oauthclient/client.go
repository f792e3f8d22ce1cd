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

	"github.com/mcpd/mcpd/adapters/mcpclient"
	"github.com/mcpd/mcpd/adapters/netguard"
	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/ports"
)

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

func config(client credential.OAuth, secret, redirectURL string) *oauth2.Config {
	return &oauth2.Config{ClientID: client.ClientID, ClientSecret: secret, RedirectURL: redirectURL, Endpoint: oauth2.Endpoint{TokenURL: client.TokenURL}}
}

// Exchange implements ports.OAuthClient.
func (c Client) Exchange(ctx context.Context, client credential.OAuth, secret, code, verifier, redirectURL string) (credential.Grant, error) {
	options := []oauth2.AuthCodeOption{oauth2.VerifierOption(verifier)}
	if client.Resource != "" {
		options = append(options, oauth2.SetAuthURLParam("resource", client.Resource))
	}
	return grantOf(config(client, secret, redirectURL).Exchange(context.WithValue(ctx, oauth2.HTTPClient, c.http()), code, options...))
}

// Refresh implements ports.OAuthClient.
func (c Client) Refresh(ctx context.Context, client credential.OAuth, secret string, old credential.Grant) (credential.Grant, error) {
	return grantOf(config(client, secret, "").TokenSource(context.WithValue(ctx, oauth2.HTTPClient, c.http()), &oauth2.Token{RefreshToken: old.Refresh}).Token())
}

// grantOf drops the library's error, which quotes the answer.
func grantOf(token *oauth2.Token, err error) (credential.Grant, error) {
	refused, answered := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case err == nil:
		return credential.Grant{Secret: token.AccessToken, Refresh: token.RefreshToken, ExpiresAt: token.Expiry}, nil
	case answered && refused.ErrorCode == "invalid_grant":
		return credential.Grant{}, ports.ErrDeadGrant
	case answered:
		return credential.Grant{}, refusal.New(refusal.ServerUnavailable, "the system's token endpoint refused with status %d", refused.Response.StatusCode)
	}
	return credential.Grant{}, mcpclient.Explain(err)
}

// Revoke implements ports.OAuthClient, by RFC 7009.
func (c Client) Revoke(ctx context.Context, client credential.OAuth, secret string, grant credential.Grant) error {
	form := url.Values{"token": {grant.Secret}, "token_type_hint": {"access_token"}}
	if grant.Refresh != "" {
		form = url.Values{"token": {grant.Refresh}, "token_type_hint": {"refresh_token"}}
	}
	if secret == "" {
		form.Set("client_id", client.ClientID)
	}
	request, err := http.NewRequestWithContext(ctx, "POST", client.RevokeURL, strings.NewReader(form.Encode()))
	if err != nil {
		return mcpclient.Explain(err)
	}
	if request.Header.Set("Content-Type", "application/x-www-form-urlencoded"); secret != "" {
		request.SetBasicAuth(url.QueryEscape(client.ClientID), url.QueryEscape(secret))
	}
	response, err := c.http().Do(request)
	if err != nil {
		return mcpclient.Explain(err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return refusal.New(refusal.ServerUnavailable, "the system's revocation endpoint answered %d", response.StatusCode)
	}
	return nil
}
