// Package refusal holds the answers with which the gateway and the broker say no.
package refusal

import (
	"errors"
	"fmt"
	"time"

	"github.com/mcpd/mcpd/domain/value"
)

// Code tells a program why it was refused.
type Code string

// The codes, as clients see them.
const (
	OriginNotAllowed Code = "origin_not_allowed"
	InvalidToken     Code = "invalid_token"
	ClientNotAllowed Code = "client_not_allowed"
	InvalidFilter    Code = "invalid_filter"
	UnknownSession   Code = "unknown_session"
	TooLarge         Code = "too_large"
	RateLimited      Code = "rate_limited"
	Unavailable      Code = "upstream_unavailable"
	Hidden           Code = "not_found_or_denied"

	AccessDenied          Code = "access_denied"
	CredentialRequired    Code = "credential_required"
	CredentialUnavailable Code = "credential_unavailable"
	PolicyDataStale       Code = "policy_data_stale"
	CertificateChanged    Code = "certificate_changed"
	ServerUnavailable     Code = "server_unavailable"
	Cancelled             Code = "cancelled"

	AuthenticatorRequired Code = "authenticator_required"
	AuthenticatorLocked   Code = "authenticator_locked"
	ConfirmationRequired  Code = "confirmation_required"
	ConfirmationPending   Code = "confirmation_pending"
	ConfirmationInvalid   Code = "confirmation_invalid"

	WrongCertificate     Code = "wrong_certificate"
	NotAdmin             Code = "not_admin"
	MFARequired          Code = "mfa_required"
	InvalidRequest       Code = "invalid_request"
	NotFound             Code = "not_found"
	Conflict             Code = "conflict"
	HashMismatch         Code = "hash_mismatch"
	AddressRefused       Code = "address_refused"
	PlainHTTPNotAllowed  Code = "plain_http_not_allowed"
	CertificateUntrusted Code = "certificate_untrusted"
	InvalidCode          Code = "invalid_code"
	InvalidPolicy        Code = "invalid_policy"
	ManifestInvalid      Code = "manifest_invalid"
)

// Error is safe to show: it holds no secret, token, argument or result.
type Error struct {
	Code       Code
	Message    string
	Fields     value.Object // what else the caller needs in order to act
	RetryAfter time.Duration
	Cause      error // for the daemon's log, never for the caller
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.Cause }

// New returns a refusal whose message says what to do.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// With returns a copy that has one more field.
func (e Error) With(key string, v value.Value) *Error {
	e.Fields = append(e.Fields[:len(e.Fields):len(e.Fields)], value.Member{Key: key, Value: v})
	return &e
}

// Because returns a copy that has a cause.
func (e Error) Because(cause error) *Error {
	e.Cause = cause
	return &e
}

// Body is {error, code} and the fields.
func (e *Error) Body() value.Object {
	return append(value.Object{{Key: "error", Value: value.String(e.Message)}, {Key: "code", Value: value.String(e.Code)}}, e.Fields...)
}

// From returns the refusal within err. Any other error means that a check could not be made, so the gateway fails closed.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return &Error{Code: Unavailable, Message: "a service that the gateway depends on is unavailable; try again", RetryAfter: time.Second, Cause: err}
}

// Is reports whether err is a refusal with the code.
func Is(err error, code Code) bool { return err != nil && From(err).Code == code }
