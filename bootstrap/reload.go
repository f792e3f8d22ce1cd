package bootstrap

import (
	"crypto/tls"
	"errors"
	"fmt"
	"reflect"
	"sync/atomic"

	"github.com/alecthomas/kong"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/domain/admission"
	"github.com/mcpd/mcpd/domain/scope"
)

// current holds the settings in force. Keys, projects and certificates are
// read through it for each use, so that a reload swaps them all at once.
type current struct {
	atomic.Pointer[Settings]
	source source
}

func loadSettings(flags Flags, command *kong.Context) (*current, error) {
	source, err := newSource(flags, command)
	if err != nil {
		return nil, err
	}
	return newCurrent(source)
}

func newCurrent(source source) (*current, error) {
	settings, err := source.load()
	if err != nil {
		return nil, err
	}
	c := &current{source: source}
	c.Store(settings)
	return c, nil
}

func (c *current) keyring() *scope.Keyring                { return c.Load().keyring }
func (c *current) policy(project string) admission.Policy { return c.Load().policy(project) }

// tlsConfig is nil when TLS is off.
func (c *current) tlsConfig() *tls.Config {
	if c.Load().certificate == nil {
		return nil
	}
	return &tls.Config{
		MinVersion:     tls.VersionTLS12,
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return c.Load().certificate, nil },
	}
}

func (c *current) reload(log *zap.Logger) {
	old := c.Load()
	fresh, err := c.source.load()
	if err == nil {
		err = old.checkReload(fresh)
	}
	if err != nil {
		log.Error("reload failed, so the old keys, projects and certificates stay in force", zap.Error(err))
		return
	}
	next := *old
	next.KeyFlags, next.Projects, next.SampleRate, next.IngestLimit = fresh.KeyFlags, fresh.Projects, fresh.SampleRate, fresh.IngestLimit
	next.RetentionDays = fresh.RetentionDays
	next.Monitors, next.Objectives, next.alerts = fresh.Monitors, fresh.Objectives, fresh.alerts
	next.TLSCert, next.TLSKey, next.certificate = fresh.TLSCert, fresh.TLSKey, fresh.certificate
	next.keys, next.projectKeys, next.keyring = fresh.keys, fresh.projectKeys, fresh.keyring
	c.Store(&next)
	if !reflect.DeepEqual(next.awaitingRestart(), fresh.awaitingRestart()) {
		log.Warn("other settings have changed too, and take effect only after a restart")
	}
	log.Info("reloaded keys, projects and certificates")
}

// awaitingRestart is the flags with the secrets that a reload leaves alone, whose files can change under the same name.
func (s *Settings) awaitingRestart() []any {
	return []any{s.Flags, s.storage, s.runStorage, s.redactor.Fingerprints(), s.forwardURL, s.forwardHeader}
}

// checkReload refuses what a half-written file could do by accident.
func (s *Settings) checkReload(fresh *Settings) error {
	if (s.certificate == nil) != (fresh.certificate == nil) {
		return errors.New("turning TLS on or off needs a restart")
	}
	for _, held := range scope.All {
		if fresh.keyring.IsOpen(held) && !s.keyring.IsOpen(held) {
			return fmt.Errorf("it would leave %s open, with no key; if that is meant, restart", held)
		}
	}
	return nil
}
