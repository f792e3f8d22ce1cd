package bootstrap

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/mcpd/mcpd/domain/scope"
)

var closingFlags = map[scope.Scope]string{
	scope.Ingest:  "--ingest-key",
	scope.Read:    "--read-key",
	scope.Write:   "--write-key or --ingest-key",
	scope.Admin:   "--admin-key or --read-key",
	scope.Execute: "--execute-key, --write-key, --ingest-key, --admin-key or --read-key",
	scope.Worker:  "--worker-key, --write-key, --ingest-key, --admin-key or --read-key",
}

// warnings lists what is allowed but may not be meant.
func (s *Settings) warnings() (warnings []string) {
	switch {
	case s.NoRedact:
		warnings = append(warnings, "redaction is off (--no-redact): secrets and user ids are stored as they are sent")
	case s.redactor.HasPublicKey():
		warnings = append(warnings, "user ids are hashed under the built-in redaction key, which is public, so their digests can be guessed; set --redact-key")
	}
	if s.storage.backend != sqliteBackend && s.Data != defaultData && (!s.Runs || s.RunsPostgresURL != "") {
		warnings = append(warnings, "--data is not used, since "+s.storage.flag+" is set")
	}
	warnings = append(warnings, s.runWarnings()...)
	if s.TrustedIdentityHeader != "" && len(s.TrustedProxyCIDR) == 0 {
		warnings = append(warnings, "--trusted-identity-header does nothing without --trusted-proxy-cidr")
	}
	for _, proxy := range s.trust.Proxies {
		if proxy.Bits() == 0 {
			warnings = append(warnings, fmt.Sprintf("--trusted-proxy-cidr %s trusts every address: any client can name the audit log's subject, and any web page use an open scope", proxy))
		}
	}
	for _, open := range scope.All {
		address := s.Listen
		if open == scope.Ingest && isLoopback(address) && s.grpcAddress != "" {
			address = s.grpcAddress
		}
		if s.keyring.IsOpen(open) && !isLoopback(address) {
			warnings = append(warnings, fmt.Sprintf("%s is open: anyone who can reach %s needs no key for %s; close it with %s",
				open, address, open.Activity(), closingFlags[open]))
		}
	}
	return slices.Concat(warnings, s.gatewayWarnings(), s.gateway.layoutWarnings())
}

// strayVariables warns of MCPD_ variables that no command reads. They cannot stop start-up,
// since the SDKs have their own, and Kubernetes sets some for a service named mcpd.
func strayVariables(command *kong.Context) (warnings []string) {
	var known []string
	_ = kong.Visit(command.Model, func(node kong.Visitable, next kong.Next) error {
		if flag, ok := node.(*kong.Flag); ok {
			known = append(known, flag.Envs...)
		}
		return next(nil)
	})
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		others := slices.ContainsFunc([]string{"MCPD_TEST_", "MCPD_SERVICE_", "MCPD_PORT"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		if strings.HasPrefix(name, "MCPD_") && !others && !slices.Contains(known, name) {
			warnings = append(warnings, name+" is not a setting of mcpd, and is ignored; `mcpd serve --help` lists them")
		}
	}
	return warnings
}
