package demo

import (
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// triage screens one mail and routes it.
func (w *week) triage(v *visit, m mail) {
	v.session = ""
	subject, body := v.say(m.subject), v.say(m.body)
	text := "Subject: " + subject + "\n\n" + body
	r := v.trace(inboxTriage, fields("from_email", v.say("{email}"), "subject", subject, "body", body), func(r *run) {
		r.span(signal.Guardrail, mailGuard.name, value.String(text), func(s *signal.Span) {
			verdict := "safe"
			if m.hazard != "" {
				verdict = "unsafe: " + m.hazard
				r.log("warn", "the guardrail blocked a mail", fields("hazard", m.hazard, "from_email", v.say("{email}")))
			}
			r.answer(mailGuard.begin(), text, verdict)
			s.Output = fields("hazard", m.hazard).With("passed", value.Bool(m.hazard == ""))
		})
		if m.hazard != "" {
			r.tag("blocked")
			r.root.Output = fields("queue", "quarantine", "hazard", m.hazard)
			return
		}
		routing := fields("queue", m.queue, "priority", m.priority, "summary", v.say(m.summary))
		r.answer(inboxTriage.begin(), text, string(value.Append(nil, routing)))
		r.use(toolUse{createTicket, `{"queue": "` + m.queue + `", "priority": "` + m.priority + `", "requester_email": "{email}"}`, `{"ticket": "T-{case}"}`})
		r.tag(m.queue)
		r.root.Output = routing
	})
	if m.hazard == "" && w.chance(0.4) {
		verdict := routedWell
		if m.rerouted != "" {
			verdict = routedBadly
			verdict.reason = m.rerouted
		}
		r.score(verdict)
	}
}
