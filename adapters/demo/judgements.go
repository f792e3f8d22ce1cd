package demo

import (
	"math"
	"time"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

func rounded(x float64) float64 { return math.Round(x*100) / 100 }

// afterwards hangs a record on the finished trace.
func (r *run) afterwards(delay time.Duration, record signal.Record) {
	if r.kept {
		r.record(record, r.common, r.root.EndedAt.Add(r.around(delay)))
	}
}

func (r *run) score(g grade) {
	r.afterwards(20*time.Second, &signal.Score{Name: g.name, Value: rounded(r.between(g.low, g.high)), Reason: r.say(g.reason), Scorer: "demo-judge"})
}

// thumb is the customer's verdict. Not all of them write something.
func (r *run) thumb(up bool, comments string) {
	feedback := &signal.Feedback{Name: "thumbs", Value: value.Bool(up), AuthorID: r.user}
	if !up || r.chance(0.5) {
		feedback.Comment = r.say(comments)
	}
	r.afterwards(12*time.Second, feedback)
}

func (r *run) note(n notes) {
	for i, text := range []string{n.goal, n.sentiment, n.behavior, n.outcome} {
		r.afterwards(time.Minute, &signal.Note{Aspect: signal.Aspects[i], Text: r.say(text)})
	}
}
