package oidc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/go-jose/go-jose/v4/jwt"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/login"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/ports"
)

const (
	clientID        = string(identity.PortalRole)
	exchangeGrant   = "urn:ietf:params:oauth:grant-type:token-exchange"
	accessTokenType = "urn:ietf:params:oauth:token-type:access_token"
)

// Login implements ports.LoginProvider, as the portal's confidential client.
type Login struct {
	Verifier    *Verifier
	Secret      string
	RedirectURL string
	ACRValues   []string
}

// loginEndpoints come from the discovery document that was read for the keys.
func (v *Verifier) loginEndpoints(ctx context.Context) (authorize, token string, err error) {
	set := v.youngKeys()
	if set == nil {
		if set, err = v.refetch(ctx); err != nil {
			return "", "", err
		}
	}
	scheme, _, _ := strings.Cut(v.Issuer, ":")
	for _, endpoint := range []string{set.authorizeURL, set.tokenURL} {
		if !strings.HasPrefix(endpoint, "https://") && !strings.HasPrefix(endpoint, scheme+"://") {
			return "", "", errors.New("the identity provider must publish an authorization_endpoint and a token_endpoint, both HTTPS")
		}
	}
	return set.authorizeURL, set.tokenURL, nil
}

func (l *Login) config(ctx context.Context) (context.Context, *oauth2.Config, error) {
	authorize, token, err := l.Verifier.loginEndpoints(ctx)
	return context.WithValue(ctx, oauth2.HTTPClient, l.Verifier.Client), &oauth2.Config{
		ClientID: clientID, ClientSecret: l.Secret, RedirectURL: l.RedirectURL, Scopes: []string{"openid", "profile"},
		Endpoint: oauth2.Endpoint{AuthURL: authorize, TokenURL: token, AuthStyle: oauth2.AuthStyleInHeader},
	}, err
}

// LoginURL implements ports.LoginProvider.
func (l *Login) LoginURL(ctx context.Context, attempt login.Attempt, state string) (string, error) {
	_, config, err := l.config(ctx)
	if err != nil {
		return "", err
	}
	options := []oauth2.AuthCodeOption{oauth2.S256ChallengeOption(attempt.Verifier), oauth2.SetAuthURLParam("nonce", attempt.Nonce)}
	if attempt.StepUp {
		options = append(options, oauth2.SetAuthURLParam("max_age", "0"), oauth2.SetAuthURLParam("acr_values", strings.Join(l.ACRValues, " ")))
	}
	return config.AuthCodeURL(state, options...), nil
}

// Redeem implements ports.LoginProvider.
func (l *Login) Redeem(ctx context.Context, code, verifier string) (login.Proof, error) {
	ctx, config, err := l.config(ctx)
	if err != nil {
		return login.Proof{}, err
	}
	answer, err := config.Exchange(ctx, code, oauth2.VerifierOption(verifier))
	if err != nil {
		return login.Proof{}, failure("the code", err)
	}
	idToken, _ := answer.Extra("id_token").(string)
	user, err := l.Verifier.Verify(ctx, idToken, identity.Audience(clientID))
	if refusal.Is(err, refusal.InvalidToken) {
		err = fmt.Errorf("%w a valid ID token: %w", ports.ErrProviderRefused, err)
	}
	if err != nil {
		return login.Proof{}, err
	}
	var more struct {
		Nonce    string `json:"nonce"`
		Name     string `json:"name"`
		Username string `json:"preferred_username"`
	}
	parsed, err := jwt.ParseSigned(idToken, algorithms)
	if err != nil || parsed.UnsafeClaimsWithoutVerification(&more) != nil { // verified above
		return login.Proof{}, fmt.Errorf("%w an ID token whose nonce and names are strings", ports.ErrProviderRefused)
	}
	return login.Proof{User: user, Name: cmp.Or(more.Name, more.Username, user.Sub), Nonce: more.Nonce, Tokens: tokensOf(answer)}, nil
}

// Renew implements ports.LoginProvider.
func (l *Login) Renew(ctx context.Context, old login.Tokens) (login.Tokens, error) {
	ctx, config, err := l.config(ctx)
	if err != nil {
		return old, err
	}
	answer, err := config.TokenSource(ctx, &oauth2.Token{RefreshToken: old.Refresh}).Token()
	if err != nil {
		return old, failure("the refresh token", err)
	}
	return tokensOf(answer), nil
}

// Exchange implements ports.LoginProvider.
func (l *Login) Exchange(ctx context.Context, accessToken string, audience identity.Audience) (string, error) {
	ctx, config, err := l.config(ctx)
	if err != nil {
		return "", err
	}
	answer, err := (&clientcredentials.Config{
		ClientID: clientID, ClientSecret: l.Secret, TokenURL: config.Endpoint.TokenURL, AuthStyle: config.Endpoint.AuthStyle,
		EndpointParams: url.Values{
			"grant_type": {exchangeGrant}, "audience": {string(audience)},
			"subject_token": {accessToken}, "subject_token_type": {accessTokenType}, "requested_token_type": {accessTokenType},
		},
	}).Token(ctx)
	if err != nil {
		return "", failure("the token exchange", err)
	}
	return answer.AccessToken, nil
}

func tokensOf(answer *oauth2.Token) login.Tokens {
	return login.Tokens{Access: answer.AccessToken, Refresh: answer.RefreshToken, ExpiresAt: answer.Expiry}
}

var errorCode = regexp.MustCompile(`^[a-z_]{1,40}$`)

// failure leaves out the provider's own words, which may quote what it was sent.
func failure(what string, err error) error {
	answer, answered := errors.AsType[*oauth2.RetrieveError](err)
	if !answered {
		return fmt.Errorf("send %s to the identity provider: %w", what, err)
	}
	if status := answer.Response.StatusCode; status >= 500 || status == 429 || !errorCode.MatchString(answer.ErrorCode) {
		return fmt.Errorf("the identity provider answered %s with status %d", what, status)
	}
	return fmt.Errorf("%w %s with %s", ports.ErrProviderRefused, what, answer.ErrorCode)
}
