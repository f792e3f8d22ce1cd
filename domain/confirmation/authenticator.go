package confirmation

import (
	"crypto/subtle"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/refusal"
)

const (
	stepSeconds = 30
	maxFailures = 10
	lockFor     = 15 * time.Minute
)

// The refusals of a code.
var (
	ErrNotEnrolled = refusal.New(refusal.AuthenticatorRequired, "this tool needs a code from the user's Authenticator, and they have not enrolled one")
	ErrLocked      = refusal.New(refusal.AuthenticatorLocked, "the Authenticator is locked for 15 minutes after too many wrong codes")
	ErrWrongCode   = refusal.New(refusal.ConfirmationInvalid, "the code is wrong or was used already; ask the user for the next one")
)

// Authenticator is a user's TOTP. The zero Authenticator is none.
type Authenticator struct {
	Seed        []byte // sealed
	Enrolled    bool   // a first code was given
	LastStep    int64  // no code of this step or an earlier one counts
	Failures    []time.Time
	LockedUntil time.Time
}

// Step numbers the 30 seconds that a code belongs to.
func Step(at time.Time) int64 { return at.Unix() / stepSeconds }

// StartOf is its reverse.
func StartOf(step int64) time.Time { return time.Unix(step*stepSeconds, 0) }

// CheckReady says why no code could be accepted now.
func (a *Authenticator) CheckReady(now time.Time) error {
	switch {
	case !a.Enrolled:
		return ErrNotEnrolled
	case now.Before(a.LockedUntil):
		return ErrLocked
	}
	return nil
}

// Verify accepts a code once, from one step either way, and counts any other towards a lock.
func (a *Authenticator) Verify(code string, now time.Time, codeOf func(step int64) string) error {
	if now.Before(a.LockedUntil) {
		return ErrLocked
	}
	for step := Step(now) + 1; step >= Step(now)-1 && step > a.LastStep; step-- {
		if code != "" && subtle.ConstantTimeCompare([]byte(code), []byte(codeOf(step))) == 1 {
			a.LastStep = step
			return nil
		}
	}
	a.Failures = append(slices.DeleteFunc(a.Failures, func(at time.Time) bool { return now.Sub(at) >= lockFor }), now)
	if len(a.Failures) >= maxFailures {
		a.Failures, a.LockedUntil = nil, now.Add(lockFor)
		return ErrLocked
	}
	return ErrWrongCode
}

// Spend uses up the codes that were valid at a moment.
func (a *Authenticator) Spend(at time.Time) { a.LastStep = max(a.LastStep, Step(at)+1) }
