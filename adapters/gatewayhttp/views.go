package gatewayhttp

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/gofiber/fiber/v2"

	"github.com/mcpd/mcpd/app/broker"
	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/tool"
	"github.com/mcpd/mcpd/domain/upstream"
	"github.com/mcpd/mcpd/domain/value"
)

func raw(v value.Value) json.RawMessage { return value.Append(nil, v) }

func orNull[T ~string](text T) any {
	if text == "" {
		return nil
	}
	return text
}

func listOf[T any](view func(T) any) func([]T) any {
	return func(records []T) any {
		items := make([]any, len(records))
		for i, record := range records {
			items[i] = view(record)
		}
		return fiber.Map{"items": items}
	}
}

func serverView(s *upstream.Server) any {
	view := fiber.Map{
		"system": s.System, "url": s.Endpoint.URL, "manifest": s.Manifest, "state": s.State(), "trust": orNull(s.Endpoint.Trust), "certificate": nil,
		"disabled": s.Killed != nil, "last_error": orNull(s.LastError.Code), "last_error_message": orNull(s.LastError.Message),
	}
	if c := s.Certificate; c != nil {
		view["certificate"] = fiber.Map{
			"fingerprint": c.Fingerprint, "subject": c.Subject, "issuer": c.Issuer, "names": append([]string{}, c.Names...), "not_after": c.NotAfter, "ca_valid": c.CAValid,
		}
	}
	return view
}

func toolsView(s *upstream.Server) any {
	return listOf(func(name string) any {
		t, diff := s.Tools[name], []any{}
		for _, change := range t.Diff() {
			diff = append(diff, fiber.Map{"path": change.Path, "old": raw(change.Old), "new": raw(change.New)})
		}
		return fiber.Map{
			"name": name, "state": t.State(), "hash": t.Seen.Hash, "definition": raw(t.Seen.Object), "problem": orNull(t.Seen.Problem), "diff": diff,
			"proposed_risk": t.Proposed, "risk": orNull(t.Risk), "disabled": t.Killed != nil,
		}
	})(slices.Sorted(maps.Keys(s.Tools)))
}

func policiesView(s *upstream.Server) any {
	view := fiber.Map{"approved": nil, "pending": nil}
	if s.Approved {
		view["approved"] = fiber.Map{"text": s.Policies, "hash": policy.Hash(s.Policies)}
	}
	if s.Pending != nil {
		view["pending"] = fiber.Map{"text": *s.Pending, "hash": policy.Hash(*s.Pending)}
	}
	return view
}

func scopesView(s *upstream.Server) any { return raw(s.Scopes.Value()) }

func killSwitchView(system, name string, k *tool.KillSwitch) any {
	return fiber.Map{"system": system, "tool": orNull(name), "reason": k.Reason, "at": k.At}
}

func overrideView(o policy.Override) any {
	return fiber.Map{"id": o.ID, "system": orNull(o.System), "text": o.Text}
}

func systemView(s *credential.System) any {
	view := fiber.Map{"system": s.Name, "credential": s.Kind, "header": s.Header, "scheme": s.Scheme, "hint": s.Hint, "oauth": nil}
	if o := s.OAuth; s.Kind == credential.UserOAuth {
		view["oauth"] = fiber.Map{
			"authorize_url": o.AuthorizeURL, "token_url": o.TokenURL, "revoke_url": orNull(o.RevokeURL), "client_id": o.ClientID,
			"client_secret_set": o.SecretSet, "scopes": append([]string{}, o.Scopes...), "resource": orNull(o.Resource),
		}
	}
	return view
}

func connectionView(c broker.Connection) any {
	return fiber.Map{"system": c.Name, "credential": c.Kind, "hint": c.Hint, "connected": c.Connected}
}
