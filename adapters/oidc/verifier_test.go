package oidc_test

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/mcpd/mcpd/adapters/oidc"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/refusal"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// keyServer is a provider that is reached without a network.
type keyServer struct {
	*oidc.Verifier
	t       *testing.T
	keys    map[string]crypto.Signer
	fetches int
	down    bool
}

func newKeyServer(t *testing.T, keys map[string]crypto.Signer) *keyServer {
	s := &keyServer{t: t, keys: keys}
	s.Verifier = &oidc.Verifier{Issuer: "https://id.test", Client: &http.Client{Transport: s}, MaxAge: 5 * time.Minute, Now: time.Now}
	return s
}

func (s *keyServer) RoundTrip(r *http.Request) (*http.Response, error) {
	if s.down {
		return nil, errors.New("no connection")
	}
	keys := []any{map[string]string{"kty": "from the future"}}
	for id, key := range s.keys {
		keys = append(keys, jose.JSONWebKey{Key: key.Public(), KeyID: id})
	}
	if r.URL.Path == "/keys" {
		s.fetches++
	}
	w := httptest.NewRecorder()
	err := json.NewEncoder(w).Encode(map[string]any{"issuer": s.Issuer, "jwks_uri": s.Issuer + "/keys", "keys": keys})
	return w.Result(), err
}

func (s *keyServer) token(algorithm jose.SignatureAlgorithm, id string, key any, further ...map[string]any) string {
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: algorithm, Key: key}, new(jose.SignerOptions).WithHeader("kid", id))
	fx.NoError(s.t, err)
	now := time.Now()
	builder := jwt.Signed(signer)
	for _, claims := range further {
		builder = builder.Claims(claims)
	}
	token, err := builder.Claims(jwt.Claims{
		Issuer: s.Issuer, Subject: "ada", Audience: jwt.Audience{"mcp-gateway"}, IssuedAt: jwt.NewNumericDate(now), Expiry: jwt.NewNumericDate(now.Add(time.Hour)),
	}).Serialize()
	fx.NoError(s.t, err)
	return token
}

// verdict is the user, or the code of the refusal.
func (s *keyServer) verdict(token string) string {
	user, err := s.Verify(s.t.Context(), token, identity.Gateway)
	if err != nil {
		return string(refusal.From(err).Code)
	}
	return user.Sub
}

func curveKey(t *testing.T) crypto.Signer {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	fx.NoError(t, err)
	return key
}

func TestAlgorithmsAndTestKeys(t *testing.T) {
	rsaKey, err := rsa.GenerateKey(rand.Reader, 2048)
	fx.NoError(t, err)
	ec, ed := curveKey(t), ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	s := newKeyServer(t, map[string]crypto.Signer{"rsa": rsaKey, "ec": ec, "ed": ed, "test-1": ec, "dev-1": ec})
	for name, tc := range map[string]struct{ token, want string }{
		"RS256":         {s.token(jose.RS256, "rsa", rsaKey), "ada"},
		"PS256":         {s.token(jose.PS256, "rsa", rsaKey), "ada"},
		"ES256":         {s.token(jose.ES256, "ec", ec), "ada"},
		"EdDSA":         {s.token(jose.EdDSA, "ed", ed), "ada"},
		"RS512":         {s.token(jose.RS512, "rsa", rsaKey), "invalid_token"},
		"HS256":         {s.token(jose.HS256, "ed", []byte(ed.Public().(ed25519.PublicKey))), "invalid_token"},
		"no kid":        {s.token(jose.ES256, "", ec), "invalid_token"},
		"another's kid": {s.token(jose.ES256, "rsa", ec), "invalid_token"},
		"test-":         {s.token(jose.ES256, "test-1", ec), "invalid_token"},
		"dev-":          {s.token(jose.ES256, "dev-1", ec), "invalid_token"},
	} {
		fx.Equal(t, name, s.verdict(tc.token), tc.want)
	}
	s.TestKeys = true
	fx.Equal(t, "in the development profile", s.verdict(s.token(jose.ES256, "dev-1", ec)), "ada")
}

func TestAClaimInAnotherLetterCaseIsAnotherClaim(t *testing.T) {
	key := curveKey(t)
	s := newKeyServer(t, map[string]crypto.Signer{"ec": key})
	user, err := s.Verify(t.Context(), s.token(jose.ES256, "ec", key, map[string]any{"Groups": []string{identity.AdminGroup}, "AZP": "agent", "ſub": "root"}), identity.Gateway)
	fx.NoError(t, err)
	fx.Equal(t, "the user, their client and their groups", []any{user.Sub, user.Client, len(user.Groups)}, []any{"ada", "", 0})
}

func TestTheKeySetOverTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		old, next := curveKey(t), curveKey(t)
		s := newKeyServer(t, map[string]crypto.Signer{"old": old})
		early, late := s.token(jose.ES256, "old", old), s.token(jose.ES256, "next", next)
		fx.Equal(t, "one fetch serves many", []any{s.verdict(early), s.verdict(early), s.fetches}, []any{"ada", "ada", 1})

		began := time.Now()
		fx.Equal(t, "an unknown kid, a fetch a second", []any{s.verdict(late), s.verdict(late), s.fetches, time.Since(began)}, []any{"invalid_token", "invalid_token", 3, 2 * time.Second})
		s.keys = map[string]crypto.Signer{"next": next}
		fx.Equal(t, "after a rotation", []string{s.verdict(late), s.verdict(early)}, []string{"ada", "invalid_token"})

		time.Sleep(4 * time.Minute)
		fx.NoError(t, s.Renew(t.Context()))
		s.down = true
		time.Sleep(5*time.Minute - 1)
		fx.Equal(t, "an outage within the keys' age", s.verdict(late), "ada")
		time.Sleep(time.Nanosecond)
		fx.Equal(t, "and beyond it", s.verdict(late), "upstream_unavailable")

		s.down = false
		time.Sleep(time.Until(began.Add(time.Hour + 30*time.Second)))
		fx.Equal(t, "30 s after exp", s.verdict(late), "ada")
		time.Sleep(time.Second)
		fx.Equal(t, "later, though its signature is remembered", s.verdict(late), "invalid_token")
	})
}
