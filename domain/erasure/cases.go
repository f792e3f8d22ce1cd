package erasure

import (
	"fmt"
	"maps"
	"slices"
)

// Cases is what datasets and experiments hold of a person's traces. An erasure empties it.
type Cases struct {
	Items   map[string]string // the name of each one's dataset, by the id of its document
	Results map[string]bool
	Replays []string // the traces that experiments made of the cases, which repeat their text and name nobody
}

// Plus counts once what both hold.
func (c Cases) Plus(other Cases) Cases {
	sum := Cases{Items: map[string]string{}, Results: map[string]bool{}}
	for _, part := range []Cases{c, other} {
		maps.Copy(sum.Items, part.Items)
		maps.Copy(sum.Results, part.Results)
	}
	return sum
}

// Datasets lists the names of the cases' datasets, in order.
func (c Cases) Datasets() []string { return slices.Compact(slices.Sorted(maps.Values(c.Items))) }

func (c Cases) isEmpty() bool { return len(c.Items)+len(c.Results) == 0 }

func (c Cases) note(removed bool) []string {
	if c.isEmpty() {
		return nil
	}
	verb := "Erasing would empty, not delete,"
	if removed {
		verb = "Emptied, not deleted:"
	}
	return []string{fmt.Sprintf("%s %s and %s. A case that was captured into another project's dataset is neither touched nor counted.",
		verb, plural(int64(len(c.Items)), "dataset case"), plural(int64(len(c.Results)), "experiment result"))}
}
