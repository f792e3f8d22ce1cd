package redaction

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"strings"

	"github.com/mcpd/mcpd/domain/signal"
)

// BuiltInKey is the redaction key until the operator sets one. It is public, so digests under it can be guessed.
const BuiltInKey = "mcpd-public-redaction-key"

const (
	digestPrefix = "sha256:"
	digestBytes  = 12
	digestLength = len(digestPrefix) + 2*digestBytes
)

// IsDigest reports whether id has the form of a hashed identifier: "sha256:" and 24 lower-case hex digits.
func IsDigest(id string) bool {
	return len(id) == digestLength && strings.HasPrefix(id, digestPrefix) &&
		strings.TrimLeft(id[len(digestPrefix):], "0123456789abcdef") == ""
}

// Identifier returns the stored form of a user's id: its digest. A digest and "" stay, and so does any id when Off.
func (r *Redactor) Identifier(id string) string {
	p := pass{Redactor: r}
	return p.identifier(id)
}

// Identifiers returns the forms that id may be stored in: under the current key, then under each previous one.
// Where Identifier would keep id, that is the only form.
func (r *Redactor) Identifiers(id string) []string {
	if id = signal.CleanText(id); r.keeps(id) {
		return []string{id}
	}
	forms := make([]string, len(r.keys))
	for i, key := range r.keys {
		forms[i] = digest(key.newMAC(), id)
	}
	return forms
}

// Fingerprints identifies the current key and then each previous one, without revealing them. It is empty when Off.
func (r *Redactor) Fingerprints() []string {
	var fingerprints []string
	for _, key := range r.keys {
		fingerprints = append(fingerprints, key.fingerprint)
	}
	return fingerprints
}

func (r *Redactor) keeps(id string) bool { return r.off || id == "" || IsDigest(id) }

func (p *pass) identifier(id string) string {
	if id = signal.CleanText(id); p.keeps(id) {
		return id
	}
	if p.mac == nil {
		p.mac = p.keys[0].newMAC()
	}
	if id != p.lastID {
		p.lastID, p.lastDigest = id, digest(p.mac, id)
	}
	return p.lastDigest
}

type digestKey struct{ secret, fingerprint string }

func newDigestKey(secret string) digestKey {
	key := digestKey{secret: secret}
	// No id holds a NUL, so a sender cannot have this text hashed.
	key.fingerprint = digest(key.newMAC(), "\x00fingerprint")[len(digestPrefix):][:16]
	return key
}

func (k digestKey) newMAC() hash.Hash { return hmac.New(sha256.New, []byte(k.secret)) }

func digest(mac hash.Hash, text string) string {
	mac.Reset()
	mac.Write([]byte(text))
	return digestPrefix + hex.EncodeToString(mac.Sum(nil)[:digestBytes])
}
