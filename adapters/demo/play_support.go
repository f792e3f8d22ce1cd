package demo

import (
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

const toolAttempts = 3

// supportChat plays a chat, one trace a turn, until it ends or the customer leaves.
func (w *week) supportChat(v *visit, chat supportChat) {
	d := supportAgent.begin()
	for i, turn := range chat.turns {
		r := v.supportTurn(d, chat, turn)
		if r.root.Failed {
			if v.wait(w.around(time.Minute)); chat.language == english && w.chance(0.4) {
				turn.ask, turn.sentiment = askAgain, annoyed
				v.supportTurn(d, chat, turn)
			}
			return
		}
		if turn.refund != nil {
			v.wait(w.around(3 * time.Second))
			w.reviewRefund(v, *turn.refund, r.root)
		}
		if i == len(chat.turns)-1 || w.chance(0.2) {
			if w.chance(0.3) {
				r.thumb(true, chat.language.praise)
			}
			return
		}
		v.wait(w.around(50 * time.Second))
	}
}

func (v *visit) supportTurn(d *dialogue, chat supportChat, turn supportTurn) *run {
	question, retries := v.say(turn.ask), 0
	r := v.trace(supportAgent, value.String(question), func(r *run) {
		r.tag(chat.topic)
		r.root.Metadata = r.root.Metadata.With("language", value.String(chat.language.code))
		d.add("user", signal.TextPart(question))
		reply := turn.answer
		for _, use := range turn.uses {
			last, attempts := r.insistOn(d, use)
			if retries += attempts - 1; last.Failed {
				reply, r.root.Failed, r.root.Error = chat.language.apology, true, last.Error
				r.tag("handed-off")
				r.log("warn", "handing the chat to a person", fields("tool", use.tool.name, "email", v.say("{email}")))
				break
			}
		}
		reply = v.say(reply)
		r.generate(d, signal.TextPart(reply))
		r.root.Output = value.String(reply)
		r.log("info", "reply sent", fields("topic", chat.topic).With("messages", value.Int(int64(len(d.messages)))))
	})

	n := notes{turn.goal, turn.sentiment, conduct(turn.uses, retries), turn.outcome}
	switch {
	case r.root.Failed:
		n.behavior, n.outcome = gaveUp, handedOff
		r.score(unhelpful)
		if v.chance(0.4) {
			r.thumb(false, chat.language.complaint)
		}
	case retries > 0:
		r.score(slowButHelpful)
	case turn.complaint != "":
		r.score(halfHelpful)
		if v.chance(0.35) {
			r.thumb(false, turn.complaint)
		}
	default:
		r.score(helpful)
	}
	if r.root.Failed || v.chance(0.5) {
		r.note(n)
	}
	return r
}

// insistOn has the model ask for a tool, and again if it times out. Each attempt costs a model call.
func (r *run) insistOn(d *dialogue, use toolUse) (last *signal.Span, attempts int) {
	for attempts = 1; ; attempts++ {
		id := "call_" + r.hex(8)
		r.generate(d, signal.ToolCallPart(id, use.tool.name, r.data(use.arguments)))
		if last = r.use(use); !last.Failed {
			d.add("tool", signal.ToolResponsePart(id, last.Output))
			return last, attempts
		}
		d.add("tool", signal.ToolResponsePart(id, fields("error", last.Error.Type, "message", last.Error.Message)))
		if attempts == toolAttempts || last.Error.Type != carrierTimedOut.kind {
			return last, attempts
		}
		r.event("retry", fields("tool", use.tool.name).With("attempt", value.Int(int64(attempts+1))))
	}
}

// conduct is the note on what the agent did.
func conduct(uses []toolUse, retries int) string {
	if len(uses) == 0 {
		return usedNoTool
	}
	if retries > 0 {
		return retriedAndWon
	}
	names := make([]string, len(uses))
	for i, use := range uses {
		names[i] = use.tool.name
	}
	return "The agent called " + strings.Join(names, ", then ") + " and answered from the result."
}
