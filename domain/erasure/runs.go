package erasure

import (
	"fmt"
	"strings"
)

// Runs is a person's durable runs. A child run goes with its root, and is not counted.
type Runs struct {
	Finished []string // the ids of those that an erasure removes, in order
	InFlight []string // and of those that it leaves
}

func (r Runs) note() []string {
	const mostNamed = 100
	n := len(r.InFlight)
	if n == 0 {
		return nil
	}
	named := strings.Join(r.InFlight[:min(n, mostNamed)], ", ")
	if n > mostNamed {
		named += fmt.Sprintf(", and %d more", n-mostNamed)
	}
	return []string{fmt.Sprintf("Left alone, and not redacted: %s of the person's (%s). Cancel each or let it end, and then repeat this.",
		plural(int64(n), "unfinished run"), named)}
}
