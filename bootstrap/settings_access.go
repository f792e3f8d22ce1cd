package bootstrap

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"

	"github.com/mcpd/mcpd/adapters/httpapi"
	"github.com/mcpd/mcpd/adapters/secrets"
	"github.com/mcpd/mcpd/domain/scope"
)

func (s *Settings) resolveKeys() (err error) {
	if s.keys, err = readKeys(s.KeyFlags, "--%s-key"); err != nil {
		return err
	}
	s.projectKeys = map[string]scope.Keys{}
	for _, name := range s.projectNames() {
		if s.projectKeys[name], err = readKeys(s.Projects[name].KeyFlags, "%s_keys"); err != nil {
			return fmt.Errorf("projects.%s.%w", name, err)
		}
	}
	s.keyring = scope.NewKeyring(s.keys, s.projectKeys)
	return nil
}

// readKeys takes each line of a file for a key, so that an old and a new one can stand together while they are swapped.
func readKeys(flags KeyFlags, settingFormat string) (scope.Keys, error) {
	keys := scope.Keys{}
	for held, list := range flags.byScope() {
		for _, given := range list {
			text, err := secrets.Resolve(given.Key)
			if err == nil && strings.TrimSpace(text) == "" {
				err = errors.New("a key cannot be empty")
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", fmt.Sprintf(settingFormat, held), err)
			}
			for line := range strings.Lines(text) {
				if line = strings.TrimSpace(line); line != "" {
					keys[held] = append(keys[held], scope.Key{Name: given.Name, Secret: line})
				}
			}
		}
	}
	return keys, nil
}

func (s *Settings) resolveTrust() error {
	s.trust = httpapi.Trust{IdentityHeader: s.TrustedIdentityHeader, Loopback: isLoopback(s.Listen)}
	for _, text := range s.TrustedProxyCIDR {
		prefix, err := netip.ParsePrefix(strings.TrimSpace(text))
		if err != nil {
			return fmt.Errorf("--trusted-proxy-cidr must be a range such as 10.0.0.0/8 or 10.1.2.3/32, not %q", text)
		}
		s.trust.Proxies = append(s.trust.Proxies, prefix)
	}
	switch strings.ToLower(s.TrustedIdentityHeader) {
	case "authorization", "x-mcpd-key", "cookie":
		return errors.New("--trusted-identity-header cannot be a header that carries a credential, since it is written to the audit log")
	}
	for _, text := range s.AllowOrigin {
		origin := strings.ToLower(strings.TrimSuffix(strings.TrimSpace(text), "/"))
		if u, err := url.Parse(origin); origin != "*" && (err != nil || u.Host == "" || origin != u.Scheme+"://"+u.Host) {
			return fmt.Errorf("--allow-origin must be an origin such as https://tools.example.com, or *, not %q", text)
		}
		s.trust.AllowedOrigins = append(s.trust.AllowedOrigins, origin)
	}
	return nil
}
