// Package topics makes up aspect notes about planted topics, worded in varied ways.
package topics

import (
	_ "embed"
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"strings"
)

//go:embed topics.json
var file []byte

var choice = regexp.MustCompile(`\{[^}]*\}`)

// Notes returns n texts about the ten topics of a set, "shop" or "work", and the topic of each.
// The first topic is about six times as common as the last, and all share their openings and endings.
func Notes(set string, seed uint64, n int) (texts []string, planted []int) {
	var wordings struct {
		Openings, Endings []string
		Sets              map[string][][]string
	}
	if err := json.Unmarshal(file, &wordings); err != nil {
		panic(err)
	}
	dice := rand.New(rand.NewPCG(seed, 1))
	pick := func(options []string) string { return options[dice.IntN(len(options))] }
	for range n {
		draw := dice.Float64()
		topic := int(draw * draw * float64(len(wordings.Sets[set])))
		text := choice.ReplaceAllStringFunc(pick(wordings.Sets[set][topic]), func(options string) string {
			return pick(strings.Split(strings.Trim(options, "{}"), "|"))
		})
		texts, planted = append(texts, pick(wordings.Openings)+" "+text+pick(wordings.Endings)+"."), append(planted, topic)
	}
	return texts, planted
}
