// Package portal signs people in, and keeps their tokens so that their browsers need not.
package portal

import (
	"context"
	"encoding/json"
	"time"

	"github.com/mcpd/mcpd/ports"
)

// Portal keeps nothing in memory, so any replica serves any request.
type Portal struct {
	Provider     ports.LoginProvider
	Notes        ports.Notes
	Locks        ports.Locks
	Cipher       ports.Cipher
	Offboardings ports.Offboardings
	Now          func() time.Time
	NewID        func(bytes int) string // random, in hex
}

func (p *Portal) seal(ctx context.Context, v any, purpose string) ([]byte, error) {
	plain, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	return p.Cipher.Seal(ctx, plain, purpose)
}

func (p *Portal) open(ctx context.Context, sealed []byte, purpose string, into any) error {
	plain, err := p.Cipher.Open(ctx, sealed, purpose)
	if err != nil {
		return err
	}
	return json.Unmarshal(plain, into)
}
