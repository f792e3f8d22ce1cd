package conventions

import (
	"slices"
	"strings"

	"github.com/mcpd/mcpd/domain/value"
)

// history is the input of a trace's latest model call. The next call's input
// usually repeats it to the letter and goes on, so only the rest needs parsing.
type history struct {
	unclosed string // the JSON list without its closing bracket
	messages value.Array
	cost     value.Budget
}

func (r *reading) history(c candidate) transcript {
	text, _ := r.raw(c).(value.String)
	earlier, before := r.histories[r.span.TraceID], r.budget

	t, ok := r.continued(earlier, string(text))
	if !ok {
		r.budget = before
		content := r.value(c)
		r.facts.noteRequest(content)
		t = r.transcribe(content, roleUser)
		ok = t.understood && endsInMessage(content)
	}
	if unclosed, closed := strings.CutSuffix(string(text), "]"); ok && closed {
		r.histories[r.span.TraceID] = history{unclosed, t.messages, before - r.budget}
	}
	return t
}

func (r *reading) continued(earlier history, text string) (transcript, bool) {
	if earlier.unclosed == "" || !strings.HasPrefix(text, earlier.unclosed) {
		return transcript{}, false
	}
	rest, ok := strings.CutPrefix(text[len(earlier.unclosed):], ",")
	if !ok || earlier.cost > r.budget {
		return transcript{}, false
	}
	budget := r.budget - earlier.cost
	added := r.parser.document("["+rest, &budget)
	if !endsInMessage(added) {
		return transcript{}, false
	}
	r.budget = budget
	t := r.transcribe(added, roleUser)
	t.messages = slices.Concat(earlier.messages, t.messages)
	return t, true
}

// endsInMessage reports whether a list can be continued: loose parts at its end would join those that follow.
func endsInMessage(v value.Value) bool {
	list, _ := v.(value.Array)
	return len(list) > 0 && value.Text(value.At(list[len(list)-1], "role")) != ""
}
