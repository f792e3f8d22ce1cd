package demo

import (
	"time"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// reviewRefund plays the workflow. askedIn is the support turn that started it, or nil for the web form.
func (w *week) reviewRefund(v *visit, c refundCase, askedIn *signal.Span) {
	if askedIn == nil {
		v.session = ""
	}
	claim := v.say(c.claim)
	r := v.trace(refundReview, fields("order", v.say("{order}"), "claim", claim), func(r *run) {
		r.tag("refunds")
		if askedIn != nil {
			r.root.Metadata = fields("channel", supportAgent.channel)
			r.root.Links = []signal.Link{{TraceID: askedIn.TraceID, SpanID: askedIn.SpanID, Attributes: fields("relation", "requested in")}}
		}
		order := r.step("load-case", func() *signal.Span { return r.use(c.order) })
		r.step("assess", func() *signal.Span { return r.assess(c, claim, order) })
		if c.decision == approved {
			r.step("pay-out", func() *signal.Span { return r.use(payOut) })
		}
		r.step("notify", func() *signal.Span { return r.notify(c) })
		if !r.root.Failed {
			r.root.Output = fields("decision", c.decision, "reason", v.say(c.ruling))
			r.log("info", "refund decided", fields("order", v.say("{order}"), "decision", c.decision, "user_id", v.user))
		}
	})
	if r.root.Failed {
		return
	}
	r.score(compliant)
	if w.chance(0.3) {
		stars := c.stars + w.Int64N(2)
		r.afterwards(2*time.Hour, &signal.Feedback{Name: "stars", Value: value.Int(stars), Comment: v.say(c.review), AuthorID: v.user})
	}
}

// step does nothing once an earlier one has failed. It ends as the span that body returns does.
func (r *run) step(name string, body func() *signal.Span) value.Value {
	if r.root.Failed {
		return nil
	}
	return r.span(signal.WorkflowStep, name, nil, func(s *signal.Span) {
		last := body()
		s.Output, s.Failed, s.Error = last.Output, last.Failed, last.Error
		r.root.Failed, r.root.Error = last.Failed, last.Error
	}).Output
}

func (r *run) assess(c refundCase, claim string, order value.Value) (ruling *signal.Span) {
	brief, dossier := value.String(claim), "Claim: "+claim+"\nOrder: "+string(value.Append(nil, order))
	r.together(func() {
		ruling = r.span(signal.AgentRun, policyChecker.name, brief, func(s *signal.Span) {
			r.retrieve(c.query, c.passages)
			s.Output = r.answer(policyChecker.begin().given(c.passages), dossier, c.decision+": "+r.say(c.ruling))
		})
	}, func() {
		r.span(signal.AgentRun, fraudScreener.name, brief, func(s *signal.Span) {
			d := fraudScreener.begin()
			d.add("user", signal.TextPart(dossier))
			r.insistOn(d, pastRefunds)
			r.generate(d, signal.TextPart(lowRisk))
			s.Output = value.String(lowRisk)
		})
	})
	return ruling
}

func (r *run) notify(c refundCase) *signal.Span {
	ruling := r.say("Order {order}, {product}. " + c.decision + ": " + c.ruling)
	r.span(signal.AgentRun, replyWriter.name, value.String(ruling), func(s *signal.Span) {
		s.Output = r.answer(replyWriter.begin(), ruling, r.say(c.letter))
	})
	return r.use(mailDecision)
}
