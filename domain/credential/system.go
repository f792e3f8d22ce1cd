// Package credential holds the broker's rules: what each system's server is given, and whose it is.
package credential

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/refusal"
)

// Kind says where a system's credential comes from.
type Kind string

// The kinds.
const (
	UserSecret     Kind = "user-secret"
	UserOAuth      Kind = "user-oauth"
	ServiceAccount Kind = "service-account"
	None           Kind = "none"
)

// IsPerUser reports whether each user connects an account of their own.
func (k Kind) IsPerUser() bool { return k == UserSecret || k == UserOAuth }

// System is the broker's record of a target system. It holds no secret.
type System struct {
	Name           string
	Kind           Kind
	Header, Scheme string
	Hint           string
	OAuth          OAuth
}

// OAuth is a system's authorization server, and the broker's client there.
type OAuth struct {
	AuthorizeURL, TokenURL, RevokeURL string
	ClientID, Resource                string
	Scopes                            []string
	SecretSet                         bool
}

// IsIssuer reports whether the iss that came with a code (RFC 9207) may be this server: it has the host of one of its endpoints.
func (o OAuth) IsIssuer(iss string) bool {
	host := func(address string) string {
		parsed, err := url.Parse(address)
		if err != nil {
			return ""
		}
		return strings.TrimSuffix(strings.ToLower(parsed.Host), ":443")
	}
	return host(iss) != "" && (host(iss) == host(o.AuthorizeURL) || host(iss) == host(o.TokenURL))
}

var reservedHeaders = []string{
	"host", "connection", "content-length", "content-type", "content-encoding", "transfer-encoding", "te", "trailer", "upgrade", "expect",
	"accept", "accept-encoding", "user-agent", "traceparent", "x-request-id", "x-mcp-gateway-token",
	"idempotency-key", "x-idempotency-key", // either would let the HTTP client repeat a call
}

// Check refuses a record that the broker could not act on.
func (s System) Check() error {
	const maxHint = 2000
	switch header := strings.ToLower(s.Header); {
	case !s.Kind.IsPerUser() && s.Kind != ServiceAccount && s.Kind != None:
		return refusal.New(refusal.InvalidRequest, "credential must be user-secret, user-oauth, service-account or none")
	case !mcp.IsHeaderName(header) || slices.Contains(reservedHeaders, header) || strings.HasPrefix(header, "mcp-"):
		return refusal.New(refusal.InvalidRequest, "header must be a header's name, and not one that the gateway sets itself")
	case s.Scheme != "" && !mcp.IsHeaderName(s.Scheme):
		return refusal.New(refusal.InvalidRequest, "scheme must be one word, or empty")
	case len(s.Hint) > maxHint:
		return refusal.New(refusal.InvalidRequest, "hint may hold %d bytes", maxHint)
	case s.Kind == UserOAuth && (s.OAuth.AuthorizeURL == "" || s.OAuth.TokenURL == "" || s.OAuth.ClientID == ""):
		return refusal.New(refusal.InvalidRequest, "user-oauth needs oauth with authorize_url, token_url and client_id")
	}
	return nil
}

// Binding is all that decides where users' secrets are sent. Their connections do not outlive a change of it.
func (s System) Binding() string {
	return strings.Join([]string{s.Name, string(s.Kind), s.OAuth.AuthorizeURL, s.OAuth.TokenURL, s.OAuth.RevokeURL}, "\n")
}

// Carrying is the credential that a secret makes.
func (s System) Carrying(secret string) Credential {
	return Credential{Header: s.Header, Value: strings.TrimSpace(s.Scheme + " " + secret), Secret: secret, PerUser: s.Kind.IsPerUser()}
}

// Credential is what a server gets. The zero Credential is nothing.
type Credential struct {
	Header, Value string
	Secret        string // the part of Value to conceal
	PerUser       bool
}

// IsSecret reports whether a header can carry the text.
func IsSecret(text string) bool {
	const longest = 16 << 10
	return text != "" && len(text) <= longest && text == strings.TrimSpace(text) && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

// Grant is a secret, and what renews it.
type Grant struct {
	Secret    string
	Refresh   string
	ExpiresAt time.Time // zero for never
}

// Equal compares all of it, since a refresh may prolong a secret and not replace it.
func (g Grant) Equal(other Grant) bool {
	return g.Secret == other.Secret && g.Refresh == other.Refresh && g.ExpiresAt.Equal(other.ExpiresAt)
}

// IsExpired reports whether it can no longer be used.
func (g Grant) IsExpired(now time.Time) bool {
	return !g.ExpiresAt.IsZero() && !now.Before(g.ExpiresAt)
}

// NeedsRefresh is true from a minute before it expires.
func (g Grant) NeedsRefresh(now time.Time) bool { return g.IsExpired(now.Add(time.Minute)) }

// The broker's refusals of a call.
var (
	ErrRequired    = refusal.New(refusal.CredentialRequired, "connect your account for this system, and call again")
	ErrUnavailable = refusal.New(refusal.CredentialUnavailable, "the gateway has no usable credential for this system; tell an administrator")
)
