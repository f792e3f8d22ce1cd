package webhook

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/json"

	"github.com/mcpd/mcpd/domain/alert"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

// SealedAlerts is a shelf that stores each webhook encrypted, and bound to its alert. Get and All open those that they have a key for.
type SealedAlerts struct {
	ports.Shelf[alert.Alert]
	keys []cipher.AEAD // the current one first; nil stands for a public one, which seals nothing
}

// Seal derives its keys from the current redaction key and then the retired ones.
func Seal(shelf ports.Shelf[alert.Alert], secrets []string) SealedAlerts {
	s := SealedAlerts{shelf, make([]cipher.AEAD, len(secrets))}
	for i, secret := range secrets {
		if secret != "" && secret != redaction.BuiltInKey {
			// These fail only for other sizes.
			key, _ := hkdf.Key(sha256.New, []byte(secret), nil, "mcpd webhook", 32)
			block, _ := aes.NewCipher(key)
			s.keys[i], _ = cipher.NewGCMWithRandomNonce(block)
		}
	}
	return s
}

func binding(project tenancy.Project, a alert.Alert) []byte {
	return []byte(project.Name() + "\n" + a.ID)
}

// Put implements ports.Shelf.
func (s SealedAlerts) Put(ctx context.Context, project tenancy.Project, alerts ...alert.Alert) (map[string]bool, error) {
	stored := make([]alert.Alert, len(alerts))
	for i, a := range alerts {
		if s.wouldSeal(a.Webhook) {
			plain, _ := json.Marshal(a.Webhook) // strings always marshal
			a.Webhook = alert.Webhook{URL: "sealed://" + a.Webhook.Host(), Sealed: s.keys[0].Seal(nil, nil, plain, binding(project, a))}
		}
		stored[i] = a
	}
	return s.Shelf.Put(ctx, project, stored...)
}

func (s SealedAlerts) wouldSeal(w alert.Webhook) bool {
	return s.keys[0] != nil && w.URL != "" && w.Sealed == nil
}

// open also reports whether Put would store the webhook in another way than it is.
func (s SealedAlerts) open(project tenancy.Project, a alert.Alert) (_ alert.Alert, outdated bool) {
	for i, key := range s.keys {
		if key == nil || a.Webhook.Sealed == nil {
			continue
		}
		var opened alert.Webhook
		if plain, err := key.Open(nil, nil, a.Webhook.Sealed, binding(project, a)); err == nil && json.Unmarshal(plain, &opened) == nil {
			a.Webhook = opened
			return a, i > 0
		}
	}
	return a, s.wouldSeal(a.Webhook)
}

// Get implements ports.ShelfReader.
func (s SealedAlerts) Get(ctx context.Context, project tenancy.Project, id string) (alert.Alert, error) {
	a, err := s.Shelf.Get(ctx, project, id)
	a, _ = s.open(project, a)
	return a, err
}

// All implements ports.ShelfReader.
func (s SealedAlerts) All(ctx context.Context, project tenancy.Project, q document.Query) ([]alert.Alert, error) {
	alerts, err := s.Shelf.All(ctx, project, q)
	for i, a := range alerts {
		alerts[i], _ = s.open(project, a)
	}
	return alerts, err
}

// Reseal brings each webhook under the current key, so that a retired one can be dropped. It counts those that no key opens.
func (s SealedAlerts) Reseal(ctx context.Context) (unreadable int, _ error) {
	projects, err := s.Owners(ctx, tenancy.Everything(), "")
	for _, project := range projects {
		for a, err := range s.Each(ctx, project, document.Query{}) {
			if opened, outdated := s.open(project, a); outdated {
				err = s.reseal(ctx, project, opened.ID)
			} else if opened.Webhook.Sealed != nil {
				unreadable++
			}
			if err != nil {
				return unreadable, err
			}
		}
	}
	return unreadable, err
}

// reseal reads the alert again, since another replica may have changed or deleted it since it was listed.
func (s SealedAlerts) reseal(ctx context.Context, project tenancy.Project, id string) error {
	a, err := s.Get(ctx, project, id)
	if fault.Is(err, fault.NotFound) {
		return nil
	}
	if err == nil {
		_, err = s.Put(ctx, project, a)
	}
	return err
}
