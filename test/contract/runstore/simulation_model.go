package runstore

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	hangingTask = "hangs" // no worker ever answers it
	nap         = 10 * time.Minute
)

// scene is where the model stands in a run. The model runs a workflow as a plain program, and shares no code with the state machine.
type scene struct {
	run          string // the keys of the steps that started it and its ancestors
	input, item  int
	at           []int
	failure      string
	state, steps object
	outputs      object // of every step that can succeed, by run and key
}

// result has failures if a step fails. Of steps that run side by side, any may be the first to.
type result struct {
	output   any
	failures []failure
}

type failure struct{ step, code string }

func (s scene) key(id string) string {
	for _, index := range s.at {
		id += fmt.Sprint(".", index)
	}
	return id
}

func (s scene) within(index int) scene {
	s.at = append(slices.Clone(s.at), index)
	return s
}

func (s scene) fails(id, code string) result { return result{failures: []failure{{s.key(id), code}}} }

// workOn is what a worker makes of an input. Some outputs are large enough to be stored apart.
func workOn(task string, input any) string {
	sum := sha256.Sum256([]byte(task + canonical(input)))
	return strings.Repeat(fmt.Sprintf("%x", sum[:4]), 1+int(sum[4]/240)*80)
}

// canonical is JSON with sorted keys.
func canonical(v any) string {
	var plain any
	text, err := json.Marshal(v)
	if err == nil {
		err = json.Unmarshal(text, &plain)
	}
	if err != nil {
		panic(err)
	}
	text, _ = json.Marshal(plain) // it has just been read from JSON
	return string(text)
}
