package bootstrap

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"math"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/adapters/httpapi"
	"github.com/mcpd/mcpd/adapters/prices"
	"github.com/mcpd/mcpd/adapters/secrets"
	"github.com/mcpd/mcpd/domain/admission"
	"github.com/mcpd/mcpd/domain/pricing"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/scope"
	"github.com/mcpd/mcpd/domain/tenancy"
)

const (
	defaultGRPCPort = "4317"
	off             = "off"
)

// Settings are the flags once they are checked, with their files read. They do not change.
type Settings struct {
	Flags

	storage       storage
	runStorage    storage
	grpcAddress   string // "" when gRPC is off
	certificate   *tls.Certificate
	forwardURL    *url.URL // nil when nothing is forwarded
	forwardHeader http.Header
	trust         httpapi.Trust
	redactor      *redaction.Redactor
	redactionKeys []string // the current one, and then the retired
	priceTable    *pricing.Table
	keys          scope.Keys
	projectKeys   map[string]scope.Keys
	keyring       *scope.Keyring
	gateway       *gatewaySettings // nil when it is off
	qualitySettings
}

// resolve's errors name the setting at fault, and never show a secret.
func resolve(flags Flags) (*Settings, error) {
	s := &Settings{Flags: flags}
	for _, step := range []func() error{s.resolveNetwork, s.resolveBackend, s.resolveRuns, s.checkProjects, s.checkRetention, s.resolveForwarding, s.resolveQuality, s.resolveIngest, s.resolveRedaction, s.resolveKeys, s.resolveTrust, s.resolveGateway, s.checkLogging} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *Settings) resolveNetwork() error {
	host, err := hostOf("--listen", s.Listen)
	if err != nil {
		return err
	}
	if s.GRPCListen != off {
		s.grpcAddress = cmp.Or(s.GRPCListen, net.JoinHostPort(host, defaultGRPCPort))
		if _, err := hostOf("--grpc-listen", s.grpcAddress); err != nil {
			return err
		}
	}
	if (s.TLSCert == "") != (s.TLSKey == "") {
		return errors.New("--tls-cert and --tls-key go together")
	}
	if strings.Contains(s.TLSCert+s.TLSKey, "-----BEGIN") { // the error for a missing file would quote it
		return errors.New("--tls-cert and --tls-key take the paths of PEM files, not their text")
	}
	if s.TLSCert != "" {
		certificate, err := tls.LoadX509KeyPair(strings.TrimPrefix(s.TLSCert, "file:"), strings.TrimPrefix(s.TLSKey, "file:"))
		if err != nil {
			return fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		s.certificate = &certificate
	}
	return nil
}

func hostOf(flag, address string) (string, error) {
	host, port, err := net.SplitHostPort(address)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return "", fmt.Errorf("%s must be HOST:PORT, such as 127.0.0.1:4318, not %q", flag, address)
	}
	return host, nil
}

func isLoopback(address string) bool {
	host, _, _ := net.SplitHostPort(address)
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

func (s *Settings) checkProjects() error {
	if err := tenancy.CheckName(s.Project); err != nil {
		return fmt.Errorf("--project: %w", err)
	}
	for name := range s.Projects {
		if err := tenancy.CheckName(name); err != nil {
			return fmt.Errorf("projects.%q: %w", name, err)
		}
	}
	return nil
}

func (s *Settings) resolveIngest() (err error) {
	if err := checkPolicy(s.policy(""), "--sample-rate", "--ingest-limit"); err != nil {
		return err
	}
	for _, name := range s.projectNames() {
		if err := checkPolicy(s.policy(name), "projects."+name+".sample_rate", "projects."+name+".ingest_limit"); err != nil {
			return err
		}
	}
	s.priceTable, err = prices.Load(s.Prices)
	return err
}

func checkPolicy(p admission.Policy, rateName, limitName string) error {
	if math.IsNaN(p.SampleRate) || p.SampleRate < 0 || p.SampleRate > 1 {
		return fmt.Errorf("%s must be from 0 to 1, not %g", rateName, p.SampleRate)
	}
	if math.IsNaN(p.Limit) || p.Limit != 0 && p.Limit < 0.01 {
		return fmt.Errorf("%s must be 0.01 or more signals a second, or 0 for no limit, not %g", limitName, p.Limit)
	}
	return nil
}

func (s *Settings) policy(project string) admission.Policy {
	own := s.Projects[project]
	return admission.Policy{SampleRate: *cmp.Or(own.SampleRate, &s.SampleRate), Limit: *cmp.Or(own.IngestLimit, &s.IngestLimit)}
}

func (s *Settings) projectNames() []string { return slices.Sorted(maps.Keys(s.Projects)) }

func (s *Settings) resolveRedaction() (err error) {
	config := redaction.Config{Off: s.NoRedact}
	if config.Key, err = secrets.Resolve(s.RedactKey); err != nil {
		return fmt.Errorf("--redact-key: %w", err)
	}
	for _, previous := range s.RedactKeyPrevious {
		keys, err := secrets.Resolve(previous)
		if err != nil {
			return fmt.Errorf("--redact-key-previous: %w", err)
		}
		// A file may be one retired key with line breaks in it, or a list. Searching under both costs nothing.
		config.PreviousKeys = append(config.PreviousKeys, keys)
		if lines := strings.FieldsFunc(keys, func(r rune) bool { return r == '\n' || r == '\r' }); len(lines) > 1 {
			config.PreviousKeys = append(config.PreviousKeys, lines...)
		}
	}
	for _, rule := range s.RedactRules {
		config.Rules = append(config.Rules, redaction.Rule{Contains: rule.Contains, EndsWith: rule.EndsWith, Except: rule.Except, Mode: rule.Mode})
	}
	for _, detector := range s.RedactValues {
		config.Detectors = append(config.Detectors, redaction.Detector(strings.TrimSpace(detector)))
	}
	s.redactionKeys = append([]string{config.Key}, config.PreviousKeys...)
	s.redactor, err = redaction.New(config)
	return err
}
