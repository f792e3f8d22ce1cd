// Package totp makes the codes of RFC 6238: SHA-1, six digits, 30 seconds.
package totp

import (
	"time"

	"github.com/pquerna/otp/totp"
)

// Codes implements ports.OneTimeCodes.
type Codes struct{}

// NewSeed implements ports.OneTimeCodes.
func (Codes) NewSeed(account string) (seed, uri string, _ error) {
	key, err := totp.Generate(totp.GenerateOpts{Issuer: "mcpd", AccountName: account})
	if err != nil {
		return "", "", err
	}
	return key.Secret(), key.URL(), nil
}

// CodeAt implements ports.OneTimeCodes.
func (Codes) CodeAt(seed string, at time.Time) (string, error) { return totp.GenerateCode(seed, at) }
