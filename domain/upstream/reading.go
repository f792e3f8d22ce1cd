package upstream

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/tool"
	"github.com/mcpd/mcpd/domain/value"
)

// The routes of a manifest server, at its origin.
const (
	ManifestPath   = "/.well-known/mcp-manifest"
	PolicyDataPath = "/.well-known/mcp-policy-data"
)

// Manifest is what a server proposes for itself.
type Manifest struct {
	Policies string
	Risks    map[string]tool.Risk
}

// ReadManifest accepts only a manifest of the system that the administrator named.
func ReadManifest(document value.Value, system string) (*Manifest, error) {
	policies, isText := value.At(document, "policies").(value.String)
	risks := value.At(document, "risks")
	switch {
	case mcp.Text(value.At(document, "system")) != system:
		return nil, refusal.New(refusal.ManifestInvalid, "the manifest does not name the system %s", system)
	case !isText || mcp.Object(risks) == nil && !mcp.IsAbsent(risks):
		return nil, refusal.New(refusal.ManifestInvalid, "the manifest's policies must be Cedar text, and its risks an object")
	}
	m := &Manifest{Policies: string(policies), Risks: map[string]tool.Risk{}}
	for _, member := range mcp.Object(risks) {
		if m.Risks[member.Key] = tool.Risk(mcp.Text(member.Value)); !m.Risks[member.Key].IsValid() {
			return nil, refusal.New(refusal.ManifestInvalid, "each of the manifest's risks must be READ_ONLY, UPDATE or DESTRUCTIVE")
		}
	}
	return m, nil
}

// Reading is what one successful read of a server found.
type Reading struct {
	Manifest *Manifest
	Offer    *Offer // nil if the tools were not read
	Tools    []tool.Definition
	Partial  bool // the list is one caller's, who may not see every tool
}

// Drift is something approved that the server has changed.
type Drift struct{ Tool, What, Old, New string }

// Take stores a reading. It approves nothing.
func (s *Server) Take(r Reading) (drifts []Drift) {
	if r.Manifest != nil {
		text := r.Manifest.Policies
		if s.Approved && text != s.Policies && (s.Pending == nil || *s.Pending != text) {
			drifts = append(drifts, Drift{What: "policies", Old: policy.Hash(s.Policies), New: policy.Hash(text)})
		}
		s.Propose(text)
		s.Risks = r.Manifest.Risks
	}
	if r.Offer != nil {
		s.Offer, s.LastError = *r.Offer, Failure{}
		drifts = append(drifts, s.takeTools(r)...)
	} else if s.LastError.Code == refusal.ManifestInvalid {
		s.LastError = Failure{}
	}
	for name, t := range s.Tools {
		t.Proposed = cmp.Or(s.Risks[name], t.Seen.HintedRisk())
	}
	return drifts
}

func (s *Server) takeTools(r Reading) (drifts []Drift) {
	listed := make(map[string]tool.Definition, len(r.Tools))
	for _, d := range r.Tools {
		if d.Name == "" {
			continue // nobody could approve, call or disable it
		}
		if _, repeated := listed[d.Name]; repeated {
			d.Problem = "the server lists its name more than once"
		}
		listed[d.Name] = d
	}
	if s.Tools == nil {
		s.Tools = map[string]*tool.Tool{}
	}
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		t, d := cmp.Or(s.Tools[name], &tool.Tool{}), listed[name]
		if t.Pinned.Hash != "" && d.Hash != t.Pinned.Hash && d.Hash != t.Seen.Hash {
			drifts = append(drifts, Drift{Tool: name, What: "definition", Old: t.Pinned.Hash, New: d.Hash})
		}
		if t.Seen.Hash == d.Hash && t.Seen.Problem == d.Problem {
			d = t.Seen // a new order of the same members is no change
		}
		t.Seen, t.Absent, s.Tools[name] = d, false, t
	}
	// What nobody decided on is forgotten first, so that a server cannot grow the record by renaming its tools.
	undecided := 0
	for _, name := range slices.Sorted(maps.Keys(s.Tools)) {
		t := s.Tools[name]
		if _, found := listed[name]; found {
			continue
		}
		if t.Absent = t.Absent || !r.Partial; t.Pinned.Hash == "" && t.Killed == nil {
			if undecided++; len(listed)+undecided > MaxTools {
				delete(s.Tools, name)
			}
		}
	}
	return drifts
}

// Approval is an administrator's word on one definition.
type Approval struct {
	Name, Hash string
	Risk       tool.Risk
}

// ApproveTools approves all or none. mayLower is asked before any risk is lowered.
func (s *Server) ApproveTools(approvals []Approval, mayLower func() error) error {
	if len(approvals) == 0 {
		return refusal.New(refusal.InvalidRequest, "tools must list at least one {name, hash, risk}")
	}
	named := map[string]bool{}
	for i, a := range approvals {
		switch t := s.Tools[a.Name]; {
		case !a.Risk.IsValid():
			return refusal.New(refusal.InvalidRequest, "tools[%d].risk must be READ_ONLY, UPDATE or DESTRUCTIVE", i)
		case named[a.Name]:
			return refusal.New(refusal.InvalidRequest, "tools[%d] names a tool for the second time", i)
		case t == nil:
			return refusal.New(refusal.NotFound, "tools[%d]: the server has no such tool", i)
		case t.IsLoweredBy(a.Risk) && mayLower() != nil:
			return mayLower()
		case t.Absent:
			return refusal.New(refusal.Conflict, "tools[%d]: the server no longer lists it", i)
		case t.Seen.Hash != a.Hash:
			return refusal.New(refusal.HashMismatch, "tools[%d]: that is not the hash of its definition; read it again", i)
		case t.Seen.Problem != "":
			return refusal.New(refusal.InvalidRequest, "tools[%d] cannot be approved: %s", i, t.Seen.Problem)
		}
		named[a.Name] = true
	}
	for _, a := range approvals {
		t := s.Tools[a.Name]
		t.Pinned, t.Risk = t.Seen, a.Risk
	}
	return nil
}
