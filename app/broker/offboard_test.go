package broker_test

import (
	"context"
	"errors"
	"testing"

	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/ports"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// overtaken lets something else happen before the first lock is taken.
type overtaken struct {
	ports.Locks
	by func()
}

func (o *overtaken) Lock(ctx context.Context, key string) (func(), error) {
	if by := o.by; by != nil {
		o.by = nil
		by()
	}
	return o.Locks.Lock(ctx, key)
}

func TestARequestThatAnOffboardingOvertakesStoresNothing(t *testing.T) {
	bob := identity.User{Sub: "bob"}
	for name, request := range map[string]func(*world) error{
		"a pasted secret": func(w *world) error {
			_, err := w.Connect(w.t.Context(), bob, "wiki", "secret")
			return err
		},
		"an OAuth grant": func(w *world) error { return w.connectFrom("", bob.Sub, "jira") },
		"an Authenticator": func(w *world) error {
			_, _, err := w.Enrol(w.t.Context(), bob)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			_, err := w.SaveSystem(t.Context(), credential.System{Name: "wiki", Kind: credential.UserSecret, Header: "Authorization"}, nil)
			fx.NoError(t, err)
			w.Locks = &overtaken{w.Locks, func() {
				_, marked := w.Store.(ports.Registry).MarkOffboarded(t.Context(), bob.Sub, w.now)
				_, _, deleted := w.Offboard(t.Context(), bob.Sub)
				fx.NoError(t, errors.Join(marked, deleted))
			}}
			fx.Equal(t, "it is refused", refusal.Is(request(w), refusal.InvalidToken), true)
			w.gives(bob.Sub, "jira", "credential_required")
			w.gives(bob.Sub, "wiki", "credential_required")
			a, err := w.Store.Authenticator(t.Context(), bob.Sub)
			fx.Equal(t, "the seed", []any{len(a.Seed), err}, []any{0, nil})
		})
	}
}
