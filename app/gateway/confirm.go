package gateway

import (
	"context"
	"encoding/json"
	"time"

	"github.com/mcpd/mcpd/domain/confirmation"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/value"
)

var (
	errConfirm        = refusal.New(refusal.ConfirmationRequired, "show the user preview_url, ask for the code from their Authenticator, and repeat the same call with it as confirmation_code")
	errPending        = refusal.New(refusal.ConfirmationPending, "another call awaits this user's code; finish or cancel it, or wait until it expires")
	errNoConfirmation = refusal.New(refusal.NotFound, "no such confirmation")
)

func confirmationKey(sub string) string { return "confirmation/" + identity.Key(sub) }

func (x *exchange) fingerprint(c call) string {
	return confirmation.Fingerprint(x.user, policy.Prefixed(c.server.System, c.name), c.arguments)
}

// confirm lets a destructive call through once, and returns the parameters to send.
func (x *exchange) confirm(ctx context.Context, c call, params value.Object) (value.Object, error) {
	if continued, err := x.takeContinuation(ctx, c, params); continued != nil || err != nil {
		return continued, err
	}
	if err := x.Broker.VerifyCode(ctx, x.user.Sub, ""); refusal.Is(err, refusal.AuthenticatorRequired) {
		return nil, refusal.From(err).With("enrol_url", x.portalURL("authenticator"))
	} else if err != nil {
		return nil, err
	}
	return mcp.Without(params, "requestState", "inputResponses"), x.withConfirmation(ctx, x.user.Sub, func(open *confirmation.Confirmation) (err error) {
		switch {
		case open == nil:
			open = &confirmation.Confirmation{
				ID: x.NewID(16), Call: x.fingerprint(c), Client: x.user.Client, Tool: policy.Prefixed(c.server.System, c.name), ExpiresAt: x.Now().Add(confirmation.OpenFor),
			}
			if open.Arguments, err = x.Cipher.Seal(ctx, value.Append(nil, c.arguments), open.ID); err == nil {
				err = x.saveConfirmation(ctx, x.user.Sub, open)
			}
			if err != nil {
				return err
			}
			return x.about(errConfirm, open)
		case open.Call != x.fingerprint(c):
			return errPending.With("expires_at", value.String(open.ExpiresAt.UTC().Format(time.RFC3339)))
		case c.code == "":
			return x.about(errConfirm, open)
		}
		return x.tryCode(ctx, open, c.code)
	})
}

func (x *exchange) about(r *refusal.Error, c *confirmation.Confirmation) error {
	return r.With("confirmation_id", value.String(c.ID)).With("preview_url", x.portalURL("confirmations/"+c.ID)).
		With("expires_at", value.String(c.ExpiresAt.UTC().Format(time.RFC3339)))
}

func (x *exchange) tryCode(ctx context.Context, open *confirmation.Confirmation, code string) (err error) {
	ctx = context.WithoutCancel(ctx) // hanging up must not keep a wrong code from being counted
	verdict := x.Broker.VerifyCode(ctx, x.user.Sub, code)
	switch open.Wrong++; {
	case verdict == nil:
		_, err = x.Shared.TakeNote(ctx, confirmationKey(x.user.Sub))
	case refusal.Is(verdict, refusal.Unavailable):
	case open.Wrong >= confirmation.MaxWrong || refusal.Is(verdict, refusal.AuthenticatorLocked):
		err = x.abandon(ctx, x.user.Sub, open, x.Now())
	default:
		err = x.saveConfirmation(ctx, x.user.Sub, open)
	}
	if err != nil {
		return err
	}
	return verdict
}

// withConfirmation gives work the user's open confirmation, or nil, with nobody else at it.
func (g *Gateway) withConfirmation(ctx context.Context, sub string, work func(*confirmation.Confirmation) error) error {
	unlock, err := g.Shared.Lock(ctx, confirmationKey(sub))
	if err != nil {
		return err
	}
	defer unlock()
	var open *confirmation.Confirmation
	note, err := g.Shared.GetNote(ctx, confirmationKey(sub))
	if note != nil {
		err = json.Unmarshal(note, &open)
	}
	if err == nil && open != nil && !g.Now().Before(open.ExpiresAt) {
		err, open = g.abandon(ctx, sub, open, open.ExpiresAt), nil
	}
	if err != nil {
		return err
	}
	return work(open)
}

func (g *Gateway) saveConfirmation(ctx context.Context, sub string, c *confirmation.Confirmation) error {
	note, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return g.Shared.PutNote(ctx, confirmationKey(sub), note, confirmation.KeptFor)
}

// abandon ends a confirmation unused. A code that the user may have given for it must not confirm another call.
func (g *Gateway) abandon(ctx context.Context, sub string, c *confirmation.Confirmation, at time.Time) error {
	if c.Previewed {
		if err := g.Broker.SpendCodes(ctx, sub, at); err != nil {
			return err
		}
	}
	_, err := g.Shared.TakeNote(ctx, confirmationKey(sub))
	return err
}

// PreviewConfirmation shows its owner what a code would allow.
func (g *Gateway) PreviewConfirmation(ctx context.Context, sub, id string) (shown confirmation.Confirmation, arguments []byte, err error) {
	err = g.withConfirmation(ctx, sub, func(open *confirmation.Confirmation) (err error) {
		if open == nil || open.ID != id {
			return errNoConfirmation
		}
		if arguments, err = g.Cipher.Open(ctx, open.Arguments, id); err != nil {
			return err
		}
		open.Previewed, shown = true, *open
		return g.saveConfirmation(ctx, sub, open)
	})
	return shown, arguments, err
}

// CancelConfirmation ends one for its owner.
func (g *Gateway) CancelConfirmation(ctx context.Context, sub, id string) error {
	return g.withConfirmation(ctx, sub, func(open *confirmation.Confirmation) error {
		if open == nil || open.ID != id {
			return errNoConfirmation
		}
		return g.abandon(ctx, sub, open, g.Now())
	})
}
