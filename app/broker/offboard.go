package broker

import (
	"context"
	"errors"
)

// Offboard revokes and deletes all that is kept for a user. A grant that could not be revoked stays, for a repeat to finish.
func (b *Broker) Offboard(ctx context.Context, sub string) (connections int, hadAuthenticator bool, _ error) {
	systems, err := b.Store.Systems(ctx)
	for _, system := range systems {
		err = errors.Join(err, b.alone(ctx, sub, "connection/"+system.Name, func() error {
			had, err := b.revoke(ctx, sub, &system)
			if err != nil {
				return err
			}
			if had {
				connections++
			}
			return b.Store.SaveConnection(ctx, sub, system.Name, nil)
		}))
	}
	hadAuthenticator, unknown := b.IsEnrolled(ctx, sub)
	return connections, hadAuthenticator, errors.Join(err, unknown, b.RemoveAuthenticator(ctx, sub))
}
