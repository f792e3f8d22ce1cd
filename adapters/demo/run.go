package demo

import (
	"time"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// run is one trace being written.
type run struct {
	*visit
	common  signal.Common
	root    *signal.Span
	current *signal.Span
	spans   []signal.Signal
	logs    []*signal.Log
	kept    bool // it ended before now
}

// trace writes a whole trace. One that would end in the future is left out, with all that hangs on it.
func (v *visit) trace(a *agent, input value.Value, body func(*run)) *run {
	r := &run{visit: v, common: signal.Common{TraceID: v.hex(32), Correlation: v.deployment(a.service, v.environment, v.clock)}}
	r.common.Correlation[signal.UserID], r.common.Correlation[signal.SessionID] = v.user, v.session
	r.common.Correlation[signal.RequestID] = "req-" + v.hex(10)
	if a.kind == signal.WorkflowRun {
		r.common.Correlation[signal.RunID] = "run-" + v.hex(10)
	}
	r.span(a.kind, a.name, input, func(root *signal.Span) {
		r.root, root.Tags, root.Metadata = root, []string{"demo"}, fields("channel", a.channel)
		body(r)
	})
	if r.kept = !v.clock.After(v.now); r.kept {
		v.pending = append(v.pending, r.spans...)
		for _, log := range r.logs {
			v.record(log, log.Common, log.Timestamp)
		}
		v.tally(a, r.root)
	}
	return r
}

// span adds a child to the current span. It lasts as long as body makes the clock run.
func (r *run) span(kind signal.SpanType, name string, input value.Value, body func(*signal.Span)) *signal.Span {
	parent := r.current
	s := &signal.Span{Common: r.common, Outline: signal.Outline{Name: name, Type: kind, StartedAt: r.clock}, Payload: signal.Payload{Input: input}}
	if s.SpanID = r.hex(16); parent != nil {
		s.ParentSpanID = parent.SpanID
	}
	r.spans, r.current = append(r.spans, s), s
	r.wait(r.around(2 * time.Millisecond))
	body(s)
	s.EndedAt, r.current = r.clock, parent
	r.wait(r.around(time.Millisecond))
	return s
}

// together runs its branches from the same moment, and goes on when the last has ended.
func (r *run) together(branches ...func()) {
	start, end := r.clock, r.clock
	for _, branch := range branches {
		r.clock = start
		if branch(); r.clock.After(end) {
			end = r.clock
		}
	}
	r.clock = end
}

func (r *run) tag(tags ...string) { r.root.Tags = append(r.root.Tags, tags...) }

func (r *run) event(name string, attributes value.Object) {
	r.current.Events = append(r.current.Events, signal.Event{Name: name, Timestamp: r.clock, Attributes: attributes})
}

func (r *run) log(level, message string, fields value.Object) {
	header := signal.Header{Common: r.current.Common, Timestamp: r.clock}
	r.logs = append(r.logs, &signal.Log{Header: header, Level: level, Message: message, Fields: fields})
}

// fail fails the current span.
func (r *run) fail(m mishap) {
	r.current.Error = &signal.Error{Type: m.kind, Message: m.message, Stack: "Traceback (most recent call last):\n" + m.frames + "\n" + m.kind + ": " + m.message}
	r.current.Failed = true
}
