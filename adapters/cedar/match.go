package cedar

import (
	"iter"
	"slices"

	"github.com/cedar-policy/cedar-go"

	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/value"
)

const (
	toolType cedar.EntityType = "Tool"
	byName   cedar.EntityType = "by name" // no policy can spell it
)

// set holds policies by their subject, so that a question meets only those that could hold or fail.
type set map[subject][]rule

type rule struct {
	name     string
	position int
	policy   *cedar.Policy
	action   cedar.EntityUID // zero unless it is about just one
}

// All lets a rule be evaluated alone, since Authorize names no permit once a forbid holds.
func (r rule) All() iter.Seq2[cedar.PolicyID, *cedar.Policy] {
	return func(yield func(cedar.PolicyID, *cedar.Policy) bool) { yield(cedar.PolicyID(r.name), r.policy) }
}

// Match implements ports.PolicySet.
func (s set) Match(q policy.Question, into *policy.Matches) {
	user, server := cedar.NewEntityUID("User", cedar.String(q.User.Sub)), cedar.NewEntityUID("Server", cedar.String("mcp-"+q.System))
	principals := append(make([]cedar.EntityUID, 0, 2+len(q.User.Groups)), cedar.EntityUID{}, user)
	for _, group := range q.User.Groups {
		principals = append(principals, cedar.NewEntityUID("Group", cedar.String(group)))
	}
	resource := server
	if q.Action != policy.Read {
		resource = cedar.NewEntityUID(toolType, cedar.String(policy.Prefixed(q.System, q.Tool)))
	}
	action := cedar.NewEntityUID("Action", cedar.String(q.Action))
	rules := slices.DeleteFunc(s.candidates(q, principals, resource, server), func(r rule) bool { return !r.action.IsZero() && r.action != action })
	if len(rules) == 0 {
		return
	}
	entities := cedar.EntityMap{user: {UID: user, Parents: cedar.NewEntityUIDSet(principals[2:]...)}, server: {UID: server}}
	if q.Action != policy.Read {
		entities[resource] = cedar.Entity{UID: resource, Parents: cedar.NewEntityUIDSet(server), Attributes: cedar.NewRecord(cedar.RecordMap{
			"system": cedar.String(q.System), "name": cedar.String(q.Tool), "risk": cedar.String(q.Risk),
		})}
	}
	request := cedar.Request{Principal: user, Action: action, Resource: resource, Context: contextOf(q)}
	for _, r := range rules {
		switch decision, diagnostic := cedar.Authorize(r, entities, request); {
		case len(diagnostic.Errors) > 0:
			into.Errors = append(into.Errors, r.name)
		case decision == cedar.Allow:
			into.Permits = append(into.Permits, r.name)
		case len(diagnostic.Reasons) > 0:
			into.Forbids = append(into.Forbids, r.name)
		}
	}
}

func (s set) candidates(q policy.Question, principals []cedar.EntityUID, resource, server cedar.EntityUID) (rules []rule) {
	for _, principal := range principals {
		for _, about := range [...]cedar.EntityUID{{}, server, resource, cedar.NewEntityUID(byName, cedar.String(q.Tool))} {
			rules = append(rules, s[subject{principal, about}]...)
		}
	}
	if q.Action == policy.Read { // a server has no name, so each policy that asks for one may fail
		for key, named := range s {
			if key.resource.Type == byName {
				rules = append(rules, named...)
			}
		}
	}
	slices.SortFunc(rules, func(a, b rule) int { return a.position - b.position })
	return slices.Compact(rules)
}

func contextOf(q policy.Question) cedar.Record {
	context := cedar.RecordMap{"client": cedar.String(q.User.Client)}
	if age, known := q.User.MFAAge(q.Now); known {
		context["mfa_age"] = cedar.Long(age.Seconds())
	}
	if q.Action == policy.Arguments {
		context["args"] = plainData(q.Arguments)
	}
	return cedar.NewRecord(context)
}

// plainData gives nil for null. It builds no entity or extension value, whatever the keys are.
func plainData(v value.Value) cedar.Value {
	switch v := v.(type) {
	case value.String:
		return cedar.String(v)
	case value.Bool:
		return cedar.Boolean(v)
	case value.Number:
		if n, whole := value.AsInt(v); whole {
			return cedar.Long(n)
		}
		return cedar.String(v)
	case value.Array:
		items := make([]cedar.Value, 0, len(v))
		for _, item := range v {
			if data := plainData(item); data != nil {
				items = append(items, data)
			}
		}
		return cedar.NewSet(items...)
	case value.Object:
		members := make(cedar.RecordMap, len(v))
		for _, member := range v {
			if data := plainData(member.Value); data != nil {
				members[cedar.String(member.Key)] = data
			}
		}
		return cedar.NewRecord(members)
	}
	return nil
}
