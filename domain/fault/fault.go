// Package fault holds the errors that a caller can act on. Each transport maps
// their codes to its own statuses in one place; any other error is internal.
package fault

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

// Code tells a program what kind of fault it met.
type Code string

// The codes, as the API shows them.
const (
	Invalid         Code = "invalid"
	Unauthenticated Code = "unauthenticated"
	Forbidden       Code = "forbidden"
	NotFound        Code = "not_found"
	Conflict        Code = "conflict"
	TooLarge        Code = "too_large"
	Unsupported     Code = "unsupported_media_type"
	RateLimited     Code = "rate_limited"
	Unavailable     Code = "unavailable"
	NotImplemented  Code = "not_implemented"
	Internal        Code = "internal"
)

// Error is safe to show: its message never holds a payload, a key or SQL.
type Error struct {
	Code       Code
	Message    string
	RetryAfter time.Duration // zero when a retry would not help
	Cause      error         // for the daemon's log, never for the caller
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.Cause }

// New returns an error with a code and a message that says what to do.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Busy says that a store cannot do something now, and may in a moment.
func Busy(why string, cause error) error {
	return &Error{Code: Unavailable, Message: why + "; try again", RetryAfter: time.Second, Cause: cause}
}

// Damaged says that what a store holds is no longer what was written to it.
func Damaged(cause error) error {
	return &Error{Code: Unavailable, Message: "the store is damaged; restore it from a backup", Cause: cause}
}

// Cause is what the daemon's log should show of an error.
func Cause(err error) error { return cmp.Or(From(err).Cause, err) }

// From returns the fault within err, or an internal one that hides err's text.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return &Error{Code: Internal, Message: "internal error", Cause: err}
}

// Is reports whether err holds a fault with the given code.
func Is(err error, code Code) bool { return err != nil && From(err).Code == code }
