package bootstrap

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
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

func readKeys(flags KeyFlags, settingFormat string) (scope.Keys, error) {
	keys, lists := scope.Keys{}, flags.byScope()
	for _, held := range scope.All {
		for _, given := range lists[held] {
			found, err := given.read()
			if err != nil {
				return nil, fmt.Errorf("%s: %w", fmt.Sprintf(settingFormat, held), err)
			}
			keys[held] = append(keys[held], found...)
		}
	}
	return keys, nil
}

func (k *givenKey) read() (keys []scope.Key, _ error) {
	found, err := secrets.Keys(k.Key)
	if err != nil {
		return nil, err
	}
	if found == nil {
		return nil, errors.New("a key cannot be empty")
	}
	for _, secret := range found {
		if secret == k.Name {
			return nil, errors.New("a key's name cannot be the key, since it is written to the audit log")
		}
		keys = append(keys, scope.Key{Name: k.Name, Secret: secret})
	}
	return keys, nil
}

var headerName = regexp.MustCompile(`^[\w.-]*$`)

// defaultPorts are those that a browser leaves out of Origin.
var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

func (s *Settings) resolveTrust() (err error) {
	s.trust = httpapi.Trust{IdentityHeader: s.TrustedIdentityHeader, Loopback: isLoopback(s.Listen)}
	if s.trust.Proxies, err = parseRanges("--trusted-proxy-cidr", s.TrustedProxyCIDR); err != nil {
		return err
	}
	if !headerName.MatchString(s.TrustedIdentityHeader) {
		return errors.New("--trusted-identity-header must be a header's name, such as X-Forwarded-Email")
	}
	switch strings.ToLower(s.TrustedIdentityHeader) {
	case "authorization", "proxy-authorization", "x-mcpd-key", "cookie":
		return errors.New("--trusted-identity-header cannot be a header that carries a credential, since it is written to the audit log")
	}
	for _, text := range s.AllowOrigin {
		origin := strings.ToLower(strings.TrimSuffix(strings.TrimSpace(text), "/"))
		if u, err := url.Parse(origin); origin != "*" && (err != nil || u.Host == "" || strings.Contains(u.Host, "*") || origin != u.Scheme+"://"+u.Host) {
			return fmt.Errorf("--allow-origin must be an origin such as https://tools.example.com, or *, not %q", text)
		}
		scheme, _, _ := strings.Cut(origin, ":")
		s.trust.AllowedOrigins = append(s.trust.AllowedOrigins, strings.TrimSuffix(origin, defaultPorts[scheme]))
	}
	return nil
}
