package demo

import (
	"time"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// adviceChat plays questions about products, each answered from retrieved passages.
func (w *week) adviceChat(v *visit, turns []adviceTurn) {
	d := productAdvisor.begin()
	for _, turn := range turns {
		question := v.say(turn.ask)
		r := v.trace(productAdvisor, value.String(question), func(r *run) {
			r.tag("advice")
			if w.chance(0.02) {
				r.span(signal.Retrieval, "search knowledge-base", value.String(turn.query), func(*signal.Span) {
					r.wait(w.around(2 * time.Second))
					r.fail(indexUnavailable)
					r.log("error", "the knowledge base is unavailable", fields("error", indexUnavailable.kind))
				})
				r.fail(indexUnavailable)
				return
			}
			r.retrieve(turn.query, turn.passages)
			r.log("debug", "passages retrieved", fields("query", turn.query).With("count", value.Int(int64(len(turn.passages)))))
			r.root.Output = r.answer(d.given(turn.passages), question, turn.answer)
		})
		if r.root.Failed {
			return
		}
		r.judgeAdvice(turn)
		if w.chance(0.25) {
			return
		}
		v.wait(w.around(80 * time.Second))
	}
}

func (r *run) judgeAdvice(turn adviceTurn) {
	verdict, n := grounded, notes{turn.goal, curious, citedSources, advised}
	if turn.invention != "" {
		verdict, n.behavior, n.outcome = ungrounded, wentBeyondSources, misadvised
		verdict.reason = turn.invention
	}
	r.score(verdict)
	if r.chance(0.5) {
		r.note(n)
	}
	switch {
	case !r.chance(0.18):
	case turn.invention != "":
		r.thumb(false, doubt)
	default:
		r.thumb(true, thanksForAdvice)
	}
}
