package keyfiles

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/mcpd/mcpd/domain/identity"
)

const (
	signingKeys   = "signing.jwks"
	tokenLife     = 30 * time.Second
	retiredPeriod = time.Hour
)

// keyFile is a key set whose first key signs.
type keyFile struct {
	Keys    []jose.JSONWebKey    `json:"keys"`
	Retired map[string]time.Time `json:"retired_until,omitempty"` // by kid
}

func newSigningKey() (jose.JSONWebKey, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	return jose.JSONWebKey{Key: key, KeyID: rand.Text(), Algorithm: string(jose.ES256), Use: "sig"}, err
}

func newSigningKeys() ([]byte, error) {
	current, err := newSigningKey()
	next, nextErr := newSigningKey()
	if err := errors.Join(err, nextErr); err != nil {
		return nil, err
	}
	return json.Marshal(keyFile{Keys: []jose.JSONWebKey{current, next}})
}

func parseKeyFile(text []byte) (file keyFile, _ error) {
	unusable := func(key jose.JSONWebKey) bool {
		private, ok := key.Key.(*ecdsa.PrivateKey)
		return !ok || private.Curve != elliptic.P256() || key.KeyID == ""
	}
	if json.Unmarshal(withoutBOM(text), &file) != nil || len(file.Keys) == 0 || slices.ContainsFunc(file.Keys, unusable) {
		return file, errors.New("it must be a JSON key set of private P-256 keys, each with a kid")
	}
	return file, nil
}

func (f keyFile) published(now time.Time) []jose.JSONWebKey {
	return slices.DeleteFunc(slices.Clone(f.Keys), func(key jose.JSONWebKey) bool {
		until, retired := f.Retired[key.KeyID]
		return retired && now.After(until)
	})
}

// RotateKey promotes the next key and adds a new next one. It returns the id of the one that now signs.
func (d Dir) RotateKey(now time.Time) (string, error) {
	old, err := watch(d.Path(signingKeys), parseKeyFile)()
	if err != nil {
		return "", err
	}
	file := keyFile{Retired: map[string]time.Time{old.Keys[0].KeyID: now.Add(retiredPeriod).UTC()}}
	maps.Copy(file.Retired, old.Retired)
	maps.DeleteFunc(file.Retired, func(_ string, until time.Time) bool { return now.After(until) })
	var retired []jose.JSONWebKey
	for _, key := range old.published(now) {
		if _, ok := file.Retired[key.KeyID]; ok {
			retired = append(retired, key)
		} else {
			file.Keys = append(file.Keys, key)
		}
	}
	for len(file.Keys) < 2 {
		next, err := newSigningKey()
		if err != nil {
			return "", err
		}
		file.Keys = append(file.Keys, next)
	}
	file.Keys = append(file.Keys, retired...)
	text, err := json.Marshal(file)
	if err != nil {
		return "", err
	}
	return file.Keys[0].KeyID, d.write(signingKeys, text)
}

// Signer implements ports.TokenSigner.
type Signer struct {
	issuer string
	now    func() time.Time
	keys   func() (loadedKeys, error)
}

type loadedKeys struct {
	keyFile
	header []byte // of each token, encoded, with its dot
}

// Signer fails if the keys cannot be used now.
func (d Dir) Signer(issuer string, testKeys bool, now func() time.Time) (*Signer, error) {
	s := &Signer{issuer: issuer, now: now, keys: watch(d.Path(signingKeys), func(text []byte) (keys loadedKeys, err error) {
		if keys.keyFile, err = parseKeyFile(text); err != nil {
			return keys, err
		}
		if !testKeys && slices.ContainsFunc(keys.Keys, func(key jose.JSONWebKey) bool { return identity.IsTestKey(key.KeyID) }) {
			return keys, errors.New("it holds a test key, which only the development profile admits")
		}
		header, err := json.Marshal(map[string]string{"alg": string(jose.ES256), "kid": keys.Keys[0].KeyID, "typ": "JWT"})
		keys.header = append(base64.RawURLEncoding.AppendEncode(nil, header), '.')
		return keys, err
	})}
	_, err := s.keys()
	return s, err
}

type internalClaims struct {
	Issuer   string       `json:"iss"`
	Audience string       `json:"aud"`
	Use      identity.Use `json:"use"`
	ID       string       `json:"jti"`
	Subject  string       `json:"sub"`
	Client   string       `json:"azp"`
	IssuedAt int64        `json:"iat"`
	Expiry   int64        `json:"exp"`
	Tool     string       `json:"tool,omitempty"`
	Groups   []string     `json:"groups,omitzero"`
	Revision int64        `json:"rev,omitempty"`
}

// Sign implements ports.TokenSigner.
func (s *Signer) Sign(grant identity.Grant) (string, error) {
	keys, err := s.keys()
	if err != nil {
		return "", err
	}
	now := s.now()
	claims := internalClaims{
		Issuer: s.issuer, Audience: "mcp-" + grant.System, Use: grant.Use, ID: rand.Text(), Subject: grant.User.Sub, Client: grant.User.Client,
		IssuedAt: now.Unix(), Expiry: now.Add(tokenLife).Unix(), Tool: grant.Tool, Revision: grant.Revision,
	}
	if grant.Revision != 0 {
		claims.Groups = append([]string{}, grant.User.Groups...)
	}
	payload, err := json.Marshal(claims)
	if err != nil {
		return "", err
	}
	return keys.sign(payload)
}

// sign makes a compact JWS. go-jose would encode the same header twice for each, which shows in the gateway's rate.
func (k loadedKeys) sign(payload []byte) (string, error) {
	token := base64.RawURLEncoding.AppendEncode(append(make([]byte, 0, 512), k.header...), payload)
	digest := sha256.Sum256(token)
	r, s, err := ecdsa.Sign(rand.Reader, k.Keys[0].Key.(*ecdsa.PrivateKey), digest[:])
	if err != nil {
		return "", err
	}
	var signature [64]byte
	r.FillBytes(signature[:32])
	s.FillBytes(signature[32:])
	return string(base64.RawURLEncoding.AppendEncode(append(token, '.'), signature[:])), nil
}

// PublicKeys is the key set that servers check tokens with.
func (s *Signer) PublicKeys() ([]byte, error) {
	keys, err := s.keys()
	if err != nil {
		return nil, err
	}
	var set jose.JSONWebKeySet
	for _, key := range keys.published(s.now()) {
		set.Keys = append(set.Keys, key.Public())
	}
	return json.Marshal(set)
}
