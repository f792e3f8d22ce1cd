package upstream

import (
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/refusal"
)

// Trust is how the gateway knows that it has reached the right server.
type Trust string

// The modes. A connection that has none is not approved.
const (
	ByCA   Trust = "ca"
	Pinned Trust = "pinned"
	Plain  Trust = "plain"
)

// Endpoint is where a server is, and what admits a connection to it.
type Endpoint struct {
	URL   string
	Trust Trust
	Pin   string
}

// IsPlain reports whether the URL is not encrypted.
func (e Endpoint) IsPlain() bool { return strings.HasPrefix(strings.ToLower(e.URL), "http://") }

// Certificate is what a server presented.
type Certificate struct {
	Fingerprint, Subject, Issuer string
	Names                        []string
	NotAfter                     time.Time
	CAValid                      bool
}

// WrongCertificate is the error of a connection to a pinned server that presented another.
type WrongCertificate struct{ Seen Certificate }

func (*WrongCertificate) Error() string { return "the server's certificate is not the pinned one" }

// ErrCertificateChanged refuses calls to such a server.
var ErrCertificateChanged = refusal.New(refusal.CertificateChanged, "the server's certificate has changed, and an administrator must approve the new one")

// HasWrongCertificate reports whether the last one seen is not the pinned one.
func (s *Server) HasWrongCertificate() bool {
	return s.Endpoint.Trust == Pinned && s.Certificate != nil && s.Certificate.Fingerprint != s.Endpoint.Pin
}

// See keeps the certificate that the server presents now.
func (s *Server) See(seen *Certificate) []Drift {
	isNew := s.Certificate == nil || s.Certificate.Fingerprint != seen.Fingerprint
	if s.Certificate = seen; isNew && s.HasWrongCertificate() {
		return []Drift{{What: "certificate", Old: s.Endpoint.Pin, New: seen.Fingerprint}}
	}
	return nil
}

// State is pending, approved or certificate_changed.
func (s *Server) State() string {
	switch {
	case s.Endpoint.Trust == "":
		return "pending"
	case s.HasWrongCertificate():
		return string(refusal.CertificateChanged)
	}
	return "approved"
}

// ApproveConnection judges a mode against the certificate that was last seen.
func (s *Server) ApproveConnection(trust Trust, fingerprint string) error {
	switch {
	case trust != ByCA && trust != Pinned && trust != Plain:
		return refusal.New(refusal.InvalidRequest, "trust must be ca, pinned or plain")
	case (trust == Pinned) != (fingerprint != ""):
		return refusal.New(refusal.InvalidRequest, "a fingerprint goes with the trust pinned, and only with it")
	case (trust == Plain) != s.Endpoint.IsPlain():
		return refusal.New(refusal.InvalidRequest, "an http:// URL takes the trust plain, and an https:// URL ca or pinned")
	case trust == ByCA && (s.Certificate == nil || !s.Certificate.CAValid):
		return refusal.New(refusal.CertificateUntrusted, "the certificate does not chain to a trusted root, or does not name the host; add its CA to MCP_SERVER_TRUSTED_CAS, or pin it")
	case trust == Pinned && (s.Certificate == nil || s.Certificate.Fingerprint != fingerprint):
		return refusal.New(refusal.HashMismatch, "that is not the fingerprint of the server's certificate; read it again")
	}
	s.Endpoint.Trust, s.Endpoint.Pin = trust, fingerprint
	return nil
}
