package filter

// IDSet is some traces' ids.
type IDSet map[string]bool

// SetOf is never nil.
func SetOf(traceIDs []string) IDSet {
	set := make(IDSet, len(traceIDs))
	for _, id := range traceIDs {
		set[id] = true
	}
	return set
}

// Among selects the traces that have one of the ids.
func Among(traceIDs []string) Traces { return Traces{Among: new(SetOf(traceIDs))} }
