package experiment

// Summary adds results up.
type Summary struct {
	Results, Errors int64
	Scores          []ScoreSummary // in the order in which they first appear
	Cost, Duration  Total          // dollars and milliseconds
	places          map[string]int // in Scores, by name
}

// ScoreSummary adds up the scores of one name.
type ScoreSummary struct {
	Name   string
	Errors int64
	Total
}

// Total adds up the values that are known.
type Total struct {
	Count int64
	sum   float64
}

func (t *Total) add(v *float64) {
	if v != nil {
		t.Count, t.sum = t.Count+1, t.sum+*v
	}
}

// Sum is nil if no value is known.
func (t Total) Sum() *float64 {
	if t.Count == 0 {
		return nil
	}
	return &t.sum
}

// Mean is nil if no value is known.
func (t Total) Mean() *float64 {
	if t.Count == 0 {
		return nil
	}
	return new(t.sum / float64(t.Count))
}

// Add counts a result.
func (s *Summary) Add(r Result) {
	if s.Results++; r.Error != "" {
		s.Errors++
	}
	if s.places == nil {
		s.places = map[string]int{}
	}
	s.Cost.add(r.CostUSD)
	s.Duration.add(r.DurationMS)
	for _, score := range r.Scores {
		at, known := s.places[score.Name]
		if !known {
			at, s.Scores = len(s.Scores), append(s.Scores, ScoreSummary{Name: score.Name})
			s.places[score.Name] = at
		}
		if s.Scores[at].add(score.Value); score.Value == nil {
			s.Scores[at].Errors++
		}
	}
}
