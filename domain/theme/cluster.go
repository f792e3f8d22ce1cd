package theme

import (
	"cmp"
	"math"
	"slices"
)

const (
	mostLearnedFrom = 10_000 // notes; all others are only placed, so the cost grows with their number and no faster
	mostSeeds       = 400
	signatureTerms  = 60
	smallestTheme   = 3
)

// The least similarities, from 0 to 1.
const (
	toJoinASeed = 0.4
	toBelong    = 0.15
	toMerge     = 0.27
)

// placement is a note's cluster, or -1, and how typical of it the note is.
type placement struct {
	cluster    int
	similarity float64
}

// cluster finds many small, tight groups among the first texts, merges those whose distinctive words
// overlap, which joins the wordings of one topic, and then places every text in the nearest.
func cluster(texts []string) []placement {
	sample := make([][]string, min(len(texts), mostLearnedFrom))
	for i := range sample {
		sample[i] = termsOf(texts[i])
	}
	v := learnVocabulary(sample)
	learned := make([]wording, len(sample))
	for i, terms := range sample {
		learned[i] = v.word(terms)
	}
	groups := v.seed(learned)
	for range 2 {
		groups = v.regroup(learned, groups)
	}
	for range 2 {
		groups = v.regroup(learned, v.merge(groups))
	}
	groups = slices.DeleteFunc(groups, func(g *group) bool { return g.size < smallestTheme })
	centres, cores := v.centres(groups), make([]map[int]float64, len(groups))
	for i, g := range groups {
		cores[i] = v.core(g, len(sample))
	}
	placements := make([]placement, len(texts))
	for i, text := range texts {
		var w wording
		if i < len(learned) {
			w = learned[i]
		} else {
			w = v.word(termsOf(text))
		}
		if placements[i].cluster = centres.nearest(w, toBelong).cluster; placements[i].cluster >= 0 {
			placements[i].similarity = w.similarityTo(cores[placements[i].cluster])
		}
	}
	return placements
}

// core is a group's centre, less that of all other notes.
// So the most typical note, which is the label, is not the one with the most stock phrases.
func (v vocabulary) core(g *group, ofNotes int) map[int]float64 {
	core := map[int]float64{}
	for _, e := range g.vector(math.MaxInt, func(term int, share float64) float64 {
		elsewhere := (v.shares[term]*float64(ofNotes) - float64(g.counts[term])) / float64(max(ofNotes-g.size, 1))
		byChance := 2 * math.Sqrt(max(elsewhere*(1-elsewhere), 0)/float64(g.size)) // two standard errors
		return (share - elsewhere - byChance) * v.weights[term]
	}) {
		core[e.number] = e.weight
	}
	return core
}

// similarityTo weighs the note's terms alike, so that each one that is beside the point counts against it.
func (w wording) similarityTo(core map[int]float64) (sum float64) {
	for _, term := range w.terms {
		sum += core[term]
	}
	return min(sum/math.Sqrt(float64(w.length)), 1)
}

// group counts some notes, and those of them that have each term.
type group struct {
	size   int
	counts map[int]int
}

func (g *group) add(w wording) {
	g.size++
	for _, term := range w.terms {
		g.counts[term]++
	}
}

// centres finds the nearest of some vectors by way of the terms that they have.
type centres struct {
	byTerm [][]entry
	scores []float64
}

// entry is a term's weight in a vector, with the number of the one or of the other.
type entry struct {
	number int
	weight float64
}

func (c *centres) add(vector []entry) {
	for _, e := range vector {
		c.byTerm[e.number] = append(c.byTerm[e.number], entry{len(c.scores), e.weight})
	}
	c.scores = append(c.scores, 0)
}

func (c *centres) nearest(w wording, least float64) placement {
	const rounding = 1e-9 // of equal centres the first must win, or they would share out one theme's notes
	clear(c.scores)
	for i, term := range w.terms {
		for _, e := range c.byTerm[term] {
			c.scores[e.number] += e.weight * w.weights[i]
		}
	}
	best := placement{cluster: -1}
	for number, score := range c.scores {
		if score >= least && score > best.similarity+rounding {
			best = placement{number, min(score, 1)}
		}
	}
	return best
}

func (v vocabulary) centres(groups []*group) *centres {
	c := &centres{byTerm: make([][]entry, len(v.shares))}
	for _, g := range groups {
		c.add(g.vector(math.MaxInt, func(term int, share float64) float64 { return share * v.weights[term] }))
	}
	return c
}

// vector has length 1, and at most some of the heaviest terms, in order. weigh takes a term and the share of the notes that have it.
func (g *group) vector(most int, weigh func(term int, share float64) float64) (vector []entry) {
	for term, n := range g.counts {
		if weight := weigh(term, float64(n)/float64(g.size)); weight > 0 {
			vector = append(vector, entry{term, weight})
		}
	}
	slices.SortFunc(vector, func(a, b entry) int { return cmp.Or(cmp.Compare(b.weight, a.weight), a.number-b.number) })
	vector = vector[:min(len(vector), most)]
	var squares float64
	for _, e := range vector {
		squares += e.weight * e.weight
	}
	for i := range vector {
		vector[i].weight /= math.Sqrt(squares)
	}
	slices.SortFunc(vector, func(a, b entry) int { return a.number - b.number })
	return vector
}

// seed begins a group with each note that is like none of those that began one before.
func (v vocabulary) seed(notes []wording) (groups []*group) {
	seeds := v.centres(nil)
	for _, w := range notes {
		at := seeds.nearest(w, toJoinASeed).cluster
		if at < 0 && len(groups) < mostSeeds && len(w.terms) > 0 {
			at, groups = len(groups), append(groups, &group{counts: map[int]int{}})
			vector := make([]entry, len(w.terms))
			for i, term := range w.terms {
				vector[i] = entry{term, w.weights[i]}
			}
			seeds.add(vector)
		}
		if at >= 0 {
			groups[at].add(w)
		}
	}
	return groups
}

// regroup moves each note to the group that it is most like.
func (v vocabulary) regroup(notes []wording, old []*group) []*group {
	centres, groups := v.centres(old), make([]*group, len(old))
	for i := range groups {
		groups[i] = &group{counts: map[int]int{}}
	}
	for _, w := range notes {
		if at := centres.nearest(w, toBelong).cluster; at >= 0 {
			groups[at].add(w)
		}
	}
	return slices.DeleteFunc(groups, func(g *group) bool { return g.size == 0 })
}

// signature is what sets a group apart from all notes. The root keeps its one commonest word from drowning the others.
func (v vocabulary) signature(g *group) []entry {
	return g.vector(signatureTerms, func(term int, share float64) float64 {
		return math.Sqrt(max(share-v.shares[term], 0)) * v.weights[term]
	})
}

// merge joins the two most alike, for as long as any are alike enough.
func (v vocabulary) merge(groups []*group) []*group {
	signatures, alike := make([][]entry, len(groups)), make([][]float64, len(groups))
	compare := func(i int) {
		signatures[i] = v.signature(groups[i])
		for j := range groups {
			if j != i {
				alike[max(i, j)][min(i, j)] = dot(signatures[i], signatures[j])
			}
		}
	}
	for i := range groups {
		alike[i] = make([]float64, i)
	}
	for i := range groups {
		compare(i)
	}
	for {
		best, from, into := toMerge, -1, -1
		for i, row := range alike {
			for j, similarity := range row {
				if similarity > best {
					best, from, into = similarity, i, j
				}
			}
		}
		if from < 0 {
			return slices.DeleteFunc(groups, func(g *group) bool { return g.size == 0 })
		}
		for term, n := range groups[from].counts {
			groups[into].counts[term] += n
		}
		groups[into].size, groups[from] = groups[into].size+groups[from].size, &group{}
		compare(from)
		compare(into)
	}
}

func dot(a, b []entry) (sum float64) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].number < b[0].number:
			a = a[1:]
		case a[0].number > b[0].number:
			b = b[1:]
		default:
			sum, a, b = sum+a[0].weight*b[0].weight, a[1:], b[1:]
		}
	}
	return sum
}
