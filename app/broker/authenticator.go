package broker

import (
	"context"
	"errors"
	"time"

	"github.com/mcpd/mcpd/domain/confirmation"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/ports"
)

var (
	errEnrolled = refusal.New(refusal.Conflict, "an Authenticator is enrolled already; remove it first")
	errSeedLost = refusal.New(refusal.AuthenticatorRequired, "the user's Authenticator can no longer be read; they must remove it and enrol again")
)

func seedPurpose(sub string) string { return "authenticator\n" + identity.Key(sub) }

// updateAuthenticator stores what change leaves even when it refuses, since wrong codes are counted there.
func (b *Broker) updateAuthenticator(ctx context.Context, sub string, change func(*confirmation.Authenticator) error) error {
	return b.alone(ctx, sub, "authenticator", func() error {
		a, err := b.Store.Authenticator(ctx, sub)
		if err != nil {
			return err
		}
		verdict := change(&a)
		if err := b.Store.SaveAuthenticator(context.WithoutCancel(ctx), sub, a); err != nil {
			return err
		}
		return verdict
	})
}

// seedOf tells a key that is gone from an outage, since waiting would not help.
func (b *Broker) seedOf(ctx context.Context, sub string, a *confirmation.Authenticator) ([]byte, error) {
	seed, err := b.Cipher.Open(ctx, a.Seed, seedPurpose(sub))
	if errors.Is(err, ports.ErrUnreadable) {
		return nil, errSeedLost
	}
	return seed, err
}

func (b *Broker) verify(ctx context.Context, sub string, a *confirmation.Authenticator, code string) error {
	seed, err := b.seedOf(ctx, sub, a)
	if err != nil {
		return err
	}
	return a.Verify(code, b.Now(), func(step int64) string {
		right, _ := b.Codes.CodeAt(string(seed), confirmation.StartOf(step)) // on an error it is "", which no code matches
		return right
	})
}

// IsEnrolled reports whether the user has given a first code.
func (b *Broker) IsEnrolled(ctx context.Context, sub string) (bool, error) {
	a, err := b.Store.Authenticator(ctx, sub)
	return a.Enrolled, err
}

// Enrol returns a new seed, which is never shown again. ConfirmEnrolment completes it.
func (b *Broker) Enrol(ctx context.Context, user identity.User) (seed, uri string, err error) {
	sub := user.Sub
	if seed, uri, err = b.Codes.NewSeed(sub); err != nil {
		return "", "", err
	}
	sealed, err := b.Cipher.Seal(ctx, []byte(seed), seedPurpose(sub))
	if err != nil {
		return "", "", err
	}
	return seed, uri, b.updateAuthenticator(ctx, sub, func(a *confirmation.Authenticator) error {
		if err := b.checkStillHere(ctx, user); err != nil {
			return err
		}
		if a.Enrolled {
			return errEnrolled
		}
		*a = confirmation.Authenticator{Seed: sealed}
		return nil
	})
}

// ConfirmEnrolment takes the first code.
func (b *Broker) ConfirmEnrolment(ctx context.Context, sub, code string) error {
	return b.updateAuthenticator(ctx, sub, func(a *confirmation.Authenticator) error {
		switch {
		case a.Enrolled:
			return errEnrolled
		case a.Seed == nil:
			return refusal.New(refusal.NotFound, "no enrolment has been started")
		}
		err := b.verify(ctx, sub, a, code)
		if a.Enrolled = err == nil; err != nil && !refusal.Is(err, refusal.Unavailable) {
			return refusal.New(refusal.InvalidCode, "that is not the app's current code, or too many wrong ones were given")
		}
		return err
	})
}

// RemoveAuthenticator deletes it, if there is one.
func (b *Broker) RemoveAuthenticator(ctx context.Context, sub string) error {
	return b.updateAuthenticator(ctx, sub, func(a *confirmation.Authenticator) error {
		*a = confirmation.Authenticator{}
		return nil
	})
}

// VerifyCode implements ports.Broker.
func (b *Broker) VerifyCode(ctx context.Context, sub, code string) error {
	if code == "" {
		a, err := b.Store.Authenticator(ctx, sub)
		if err == nil {
			err = a.CheckReady(b.Now())
		}
		if err == nil {
			_, err = b.seedOf(ctx, sub, &a)
		}
		return err
	}
	return b.updateAuthenticator(ctx, sub, func(a *confirmation.Authenticator) error {
		if err := a.CheckReady(b.Now()); err != nil {
			return err
		}
		return b.verify(ctx, sub, a, code)
	})
}

// SpendCodes implements ports.Broker.
func (b *Broker) SpendCodes(ctx context.Context, sub string, at time.Time) error {
	return b.updateAuthenticator(ctx, sub, func(a *confirmation.Authenticator) error {
		a.Spend(at)
		return nil
	})
}
