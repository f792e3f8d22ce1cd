package clickhouse

import (
	"context"
	"slices"

	"github.com/mcpd/mcpd/adapters/payload"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
)

type openedTrace struct {
	trace.Served
	byID map[string]*signal.Span
	held []*trace.Held
	logs []*signal.Log
}

// openTraces reads traces whole, from their pieces. It reads their logs too if they are wanted, or if a span needs them.
func (s *Store) openTraces(ctx context.Context, projectName string, traceIDs []string, wantLogs bool) (map[string]*openedTrace, error) {
	byTrace, err := s.query(ctx).readPieces(keysOf(projectName, traceIDs), "body")
	if err != nil {
		return nil, err
	}
	opened, needLogs := map[string]*openedTrace{}, []string(nil)
	for _, pieces := range byTrace {
		p, err := project(pieces)
		if err != nil {
			return nil, err
		}
		if p == nil {
			continue
		}
		t := &openedTrace{Served: trace.Served{Trace: &p.Trace}, byID: map[string]*signal.Span{}}
		if t.held, err = p.unpack(); err != nil {
			return nil, err
		}
		if opened[p.ID] = t; wantLogs || slices.ContainsFunc(t.held, (*trace.Held).LacksContent) {
			needLogs = append(needLogs, p.ID)
		}
	}
	if len(needLogs) > 0 {
		q := s.query(ctx)
		logs, err := q.records(append(in(projectName), "kind = 'log'", "trace_id IN "+q.texts(needLogs)), "")
		if err != nil {
			return nil, err
		}
		for _, record := range logs {
			if log, ok := record.(*signal.Log); ok {
				opened[log.TraceID].logs = append(opened[log.TraceID].logs, log)
			}
		}
	}
	for _, t := range opened {
		t.Spans = trace.ServeAll(projectName, t.Trace, t.held, t.logs)
		for _, span := range t.Spans {
			t.byID[span.SpanID] = span
		}
	}
	return opened, nil
}

func keysOf(project string, traceIDs []string) []traceKey {
	keys := make([]traceKey, len(traceIDs))
	for i, traceID := range traceIDs {
		keys[i] = traceKey{project, traceID}
	}
	return keys
}

// unpack joins each span with the payload of its last copy.
func (p *projection) unpack() ([]*trace.Held, error) {
	unpacker, lastIn := payload.Unpacker{More: func() (bool, error) { return false, nil }}, map[string]int64{}
	for i, stored := range p.pieces {
		for _, span := range stored.spans {
			lastIn[span.SpanID] = int64(i)
		}
	}
	held := make([]*trace.Held, len(p.nodes))
	for i, node := range p.nodes {
		at := lastIn[node.Now.SpanID]
		if !unpacker.Has(at) {
			if err := unpacker.Add(at, []byte(p.pieces[at].body)); err != nil {
				return nil, err
			}
		}
		content, origin, err := unpacker.Span(at, node.Now.SpanID)
		if err != nil {
			return nil, err
		}
		held[i] = &trace.Held{Node: node.Now, Payload: content, Origin: origin}
	}
	return held, nil
}

// spansOpenAtOnce bounds the payloads that a list holds, but for a single trace that has more.
const spansOpenAtOnce = 1024

// opener opens the traces that a list is about to need, several in one query.
type opener struct {
	open     func(traceIDs []string) (map[string]*openedTrace, error)
	expected []expectedTrace
	current  map[string]*openedTrace // nil for a trace that has gone
}

type expectedTrace struct {
	id    string
	spans int64
}

func (s *Store) opener(ctx context.Context, project tenancy.Project) *opener {
	return &opener{open: func(traceIDs []string) (map[string]*openedTrace, error) {
		return s.openTraces(ctx, project.Name(), traceIDs, true)
	}}
}

// expect announces a call of next.
func (o *opener) expect(traceID string, spans int64) {
	o.expected = append(o.expected, expectedTrace{traceID, spans})
}

// next returns the next trace that was expected, or nil if it has gone.
func (o *opener) next() (_ *openedTrace, err error) {
	wanted := o.expected[0].id
	if _, isOpen := o.current[wanted]; !isOpen {
		var ids []string
		var spans int64
		for _, t := range o.expected {
			if slices.Contains(ids, t.id) {
				continue
			}
			if spans += t.spans; spans > spansOpenAtOnce && len(ids) > 0 {
				break
			}
			ids = append(ids, t.id)
		}
		if o.current, err = o.open(ids); err != nil {
			return nil, err
		}
	}
	o.expected = o.expected[1:]
	return o.current[wanted], nil
}

// matches settles a trace that the index offered. A doubtful one must be the next that was expected.
func (o *opener) matches(f filter.Traces, row *traceRow) (bool, error) {
	if !f.IsDoubtful(row.revised) {
		return true, nil
	}
	t, err := o.next()
	return t != nil && f.Text.MatchesTrace(t.Spans, t.logs), err
}
