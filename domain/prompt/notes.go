package prompt

import (
	"errors"
	"strings"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

const notesInstructions = `You describe one run of an AI agent in four short English sentences, which are grouped with those of thousands of other runs. ` +
	`Use plain, general words, and no names, numbers or other details of a person.

Reply with one JSON object and nothing else: {"goal": "what the user wanted", "sentiment": "how the user seemed to feel", ` +
	`"behavior": "what the agent did", "outcome": "how it ended"}.`

// ForNotes asks for a trace's aspect notes.
func ForNotes(input, output value.Value, spans []*signal.Span) Prompt {
	return About(input, output, nil, spans, notesInstructions)
}

// ReadNotes returns a reply's sentences by aspect. Its errors do not quote it.
func ReadNotes(reply string) (map[string]string, error) {
	const longestNote = 1000
	object, err := ReadObject(reply)
	if err != nil {
		return nil, err
	}
	notes := map[string]string{}
	for _, aspect := range signal.Aspects {
		said, _ := object.Get(aspect).(value.String)
		if text := strings.TrimSpace(signal.CleanText(string(said))); text != "" && len(text) <= longestNote {
			notes[aspect] = text
		}
	}
	if len(notes) == 0 {
		return nil, errors.New("the model's reply has no sentence for any aspect")
	}
	return notes, nil
}
