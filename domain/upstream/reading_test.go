package upstream_test

import (
	"errors"
	"testing"

	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/tool"
	"github.com/mcpd/mcpd/domain/upstream"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func listing(tools ...tool.Definition) upstream.Reading {
	return upstream.Reading{Offer: &upstream.Offer{}, Tools: tools, Manifest: &upstream.Manifest{Risks: map[string]tool.Risk{"a": tool.ReadOnly, "b": tool.ReadOnly}}}
}

var (
	a, b       = tool.Definition{Name: "a", Hash: "1"}, tool.Definition{Name: "b", Hash: "2"}
	errNoFresh = errors.New("no fresh MFA")
)

func stale() error { return errNoFresh }

func TestAToolThatVanishesKeepsItsRiskAndItsKillSwitch(t *testing.T) {
	var s upstream.Server
	s.Take(listing(a))
	fx.NoError(t, errors.Join(s.ApproveTools([]upstream.Approval{{Name: "a", Hash: "1", Risk: tool.Destructive}}, stale), s.SetKillSwitch("a", &tool.KillSwitch{})))
	s.Take(listing())
	fx.Equal(t, "state", s.Tools["a"].State(), tool.Missing)
	s.Take(listing(tool.Definition{Name: "a", Hash: "3"}))
	lowered := s.ApproveTools([]upstream.Approval{{Name: "a", Hash: "3", Risk: tool.ReadOnly}}, stale)
	fx.Equal(t, "when it is back", []any{s.Tools["a"].State(), errors.Is(lowered, errNoFresh), s.IsKilled("a")}, []any{tool.Changed, true, true})
}

func TestApprovalIsAllOrNoneAndARepeatedNameCostsOthersNothing(t *testing.T) {
	var s upstream.Server
	s.Take(listing(a, b, b))
	both := []upstream.Approval{{Name: "a", Hash: "1", Risk: tool.ReadOnly}, {Name: "b", Hash: "2", Risk: tool.ReadOnly}}
	fx.Equal(t, "both", []any{refusal.Is(s.ApproveTools(both, stale), refusal.InvalidRequest), s.Tools["a"].State()}, []any{true, tool.Pending})
	fx.Equal(t, "the sound one", []any{s.ApproveTools(both[:1], stale), s.Tools["a"].State()}, []any{nil, tool.Approved})
}
