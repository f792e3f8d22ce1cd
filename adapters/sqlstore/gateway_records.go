package sqlstore

import (
	"encoding/json"
	"time"

	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/tool"
	"github.com/mcpd/mcpd/domain/upstream"
	"github.com/mcpd/mcpd/domain/value"
)

// The gateway's records are stored as JSON under their fields' names. A test holds a stored sample, so that a renamed field shows.

func toJSON[T any](record T) (string, error) {
	text, err := json.Marshal(record)
	return string(text), err
}

// fromJSON gives the zero value for an empty body.
func fromJSON[T any](body string) (record T, err error) {
	if body != "" {
		err = json.Unmarshal([]byte(body), &record)
	}
	return record, err
}

// tree is a JSON object that keeps its order and its digits.
type tree value.Object

func (t tree) MarshalJSON() ([]byte, error) { return value.Append(nil, value.Object(t)), nil }

func (t *tree) UnmarshalJSON(text []byte) error {
	parsed, err := value.Parse(text)
	*t = tree(mcp.Object(parsed))
	return err
}

// serverRecord and those below it shadow the fields that hold a tree.
type serverRecord struct {
	upstream.Server
	Offer    offerRecord
	Tools    map[string]toolRecord
	Revision struct{} `json:",omitzero"` // the row has it
}

type offerRecord struct {
	Revisions    []string
	Capabilities tree `json:",omitzero"`
}

type toolRecord struct {
	tool.Tool
	Seen, Pinned definitionRecord
}

type definitionRecord struct {
	tool.Definition
	Object tree `json:",omitzero"`
}

func (r definitionRecord) definition() tool.Definition {
	r.Definition.Object = value.Object(r.Object)
	return r.Definition
}

func encodeServer(s *upstream.Server) (string, error) {
	if s == nil {
		return "", nil
	}
	record := serverRecord{Server: *s, Offer: offerRecord{s.Offer.Revisions, tree(s.Offer.Capabilities)}, Tools: map[string]toolRecord{}}
	for name, t := range s.Tools {
		record.Tools[name] = toolRecord{*t, definitionRecord{t.Seen, tree(t.Seen.Object)}, definitionRecord{t.Pinned, tree(t.Pinned.Object)}}
	}
	return toJSON(record)
}

func decodeServer(row *revisedRow) (*upstream.Server, error) {
	record, err := fromJSON[*serverRecord](row.body)
	if record == nil || err != nil {
		return nil, err
	}
	s := record.Server
	s.Revision, s.Offer = row.revision, upstream.Offer{Revisions: record.Offer.Revisions, Capabilities: value.Object(record.Offer.Capabilities)}
	if len(record.Tools) > 0 {
		s.Tools = map[string]*tool.Tool{}
	}
	for name, t := range record.Tools {
		t.Tool.Seen, t.Tool.Pinned = t.Seen.definition(), t.Pinned.definition()
		s.Tools[name] = new(t.Tool)
	}
	return &s, nil
}

func encodeOverride(o *policy.Override) (string, error) {
	if o == nil {
		return "", nil
	}
	return toJSON(o)
}

func decodeOverride(row *revisedRow) (*policy.Override, error) {
	return fromJSON[*policy.Override](row.body)
}
func decodeOffboarding(row *revisedRow) (time.Time, error) { return fromJSON[time.Time](row.body) }
