package demo

import (
	"fmt"
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/value"
)

const (
	customers = 240
	testers   = 4 // the first few users, who alone use staging
)

// visit is one customer with one order, and the time as it passes for them.
// Its facts fill the {blanks} of the content, so that questions, tools and answers agree.
type visit struct {
	*week
	clock                      time.Time
	environment, user, session string
	facts                      *strings.Replacer
}

func (w *week) newVisit(at time.Time) *visit {
	environment, number := production, 1+testers+int(w.Float64()*w.Float64()*customers) // some come far more often
	if w.chance(0.07) {
		environment, number = staging, 1+w.IntN(testers)
	}
	user, item := fmt.Sprintf("demo-user-%03d", number), pick(w.dice, products)
	due := at.AddDate(0, 0, 1+w.IntN(3))
	return &visit{week: w, clock: at, environment: environment, user: user, session: "chat-" + w.hex(8), facts: strings.NewReplacer(
		"{user}", user, "{email}", user+"@example.com", "{phone}", fmt.Sprintf("+1-202-555-01%02d", number%100),
		"{card}", testCard, "{order}", fmt.Sprintf("EO-%d", 41000+w.IntN(9000)), "{case}", fmt.Sprint(7000+w.IntN(3000)),
		"{product}", item.name, "{sku}", item.sku, "{price}", item.price, "{stock}", fmt.Sprint(2+w.IntN(40)),
		"{parcel}", fmt.Sprintf("XP%09d", w.IntN(1e9)), "{depot}", pick(w.dice, depots),
		"{due}", due.Format(time.DateOnly), "{due_day}", due.Weekday().String(),
		"{last_week}", at.AddDate(0, 0, -7).Format(time.DateOnly), "{last_year}", at.AddDate(-1, -2, 0).Format(time.DateOnly),
	)}
}

func (v *visit) wait(d time.Duration) { v.clock = v.clock.Add(d) }

// say picks one of a text's wordings, which " | " separates, and fills its blanks.
func (v *visit) say(wordings string) string {
	return v.facts.Replace(pick(v.dice, strings.Split(wordings, " | ")))
}

// data fills the blanks of a JSON document.
func (v *visit) data(document string) value.Value {
	parsed, err := value.Parse(v.facts.Replace(document))
	if err != nil {
		panic(fmt.Sprintf("the demo's content is not JSON: %s", document))
	}
	return parsed
}

// fields builds an object from names and texts in turn.
func fields(pairs ...string) (object value.Object) {
	for i := 0; i < len(pairs); i += 2 {
		object = object.With(pairs[i], value.String(pairs[i+1]))
	}
	return object
}
