package bootstrap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/adapters/prices"
	"github.com/mcpd/mcpd/domain/admission"
	"github.com/mcpd/mcpd/domain/scope"
)

// line is a label and what it is set to.
type line [2]string

func (l line) String() string { return l[0] + "  " + l[1] + "\n" }

// describe says what the settings resolve to. It shows no secret.
func (s *Settings) describe() string {
	name, version, date := prices.Source()
	priceSource := fmt.Sprintf("%s %s of %s", name, version, date)
	if s.Prices != "" {
		priceSource += ", and " + s.Prices
	}
	var text strings.Builder
	for _, l := range slices.Concat([]line{
		{"listen", s.Listen},
		{"grpc listen", cmp.Or(s.grpcAddress, off)},
		{"tls", cmp.Or(s.TLSCert, off)},
	}, s.describeStorage(), []line{
		{"project", s.Project},
		s.describeRetention(s.Project),
		{"max body", s.MaxBody.String()},
		{"prices", priceSource},
	}, s.describeRedaction(), s.describeProject(""), []line{
		{"allowed origins", listOr(s.AllowOrigin, "this daemon and loopback")},
		{"trusted proxies", listOr(s.TrustedProxyCIDR, "none")},
		{"identity header", cmp.Or(s.TrustedIdentityHeader, "none")},
		{"calls out to", s.describeOutbound()},
	}, s.describeGateway()) {
		text.WriteString(l.String())
	}
	general := s.describeProject("")
	for _, project := range s.projectNames() {
		text.WriteString("\nproject " + project + "\n")
		text.WriteString("  " + s.describeRetention(project).String())
		for i, l := range s.describeProject(project) {
			if l != general[i] {
				text.WriteString("  " + l.String())
			}
		}
	}
	return text.String()
}

func (s *Settings) describeRedaction() []line {
	if s.NoRedact {
		return []line{{"redaction", off}}
	}
	key := "set"
	if s.redactor.HasPublicKey() {
		key = "built-in, which is public"
	}
	return []line{
		{"redaction", fmt.Sprintf("on (default rules, and %d of your own)", len(s.RedactRules))},
		{"redaction key", fmt.Sprintf("%s (%d retired)", key, len(s.RedactKeyPrevious))},
		{"value detectors", listOr(s.RedactValues, "none")},
	}
}

// describeProject takes "" for a project that has no block of its own.
func (s *Settings) describeProject(project string) []line {
	policy := s.policy(project)
	lines := []line{{"sample rate", fmt.Sprint(policy.SampleRate)}, {"ingest limit", describeLimit(policy)}}
	for _, held := range scope.All {
		lines = append(lines, line{string(held) + " auth", s.describeAuth(held, project)})
	}
	return lines
}

func describeLimit(p admission.Policy) string {
	if p.Limit == 0 {
		return "none"
	}
	return fmt.Sprintf("%g signals a second", p.Limit)
}

func (s *Settings) describeAuth(held scope.Scope, project string) string {
	sources := scope.Sources(held, s.keys, s.projectKeys[project])
	switch {
	case s.keyring.IsOpen(held):
		return "open"
	case len(sources) == 0:
		return "key required (no key here holds it)"
	case len(sources) == 1 && sources[0] == held:
		return "key required"
	}
	names := make([]string, len(sources))
	for i, source := range sources {
		names[i] = string(source) + " keys"
	}
	return "key required (" + strings.Join(names, ", ") + ")"
}

func listOr(items []string, none string) string { return cmp.Or(strings.Join(items, ", "), none) }
