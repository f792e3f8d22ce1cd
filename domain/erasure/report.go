package erasure

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/domain/redaction"
)

// Finding is what a store holds about a person.
type Finding struct {
	Counts
	TraceIDs     []string         // in order
	Unattributed map[string]int64 // by session of theirs: its traces that name nobody
}

// Census is what a store knows of a project's identifiers as a whole.
type Census struct {
	Attributed bool     // some row names somebody
	OtherForm  int64    // rows whose identifier is clear where the search is for hashed ones, or the reverse
	Forms      []string // all that have been written, as redaction.Batch.Forms gives them
}

// HasHeldOtherForm reports whether a search for hashed, or else clear, identifiers can miss rows that were written the other way.
func (c Census) HasHeldOtherForm(hashed bool) bool {
	return slices.ContainsFunc(c.Forms, func(form string) bool { return (form == redaction.ClearForm) == hashed })
}

// Report is the answer to a request for erasure.
type Report struct {
	Finding
	Census
	Runs           Runs
	Cases          Cases
	Hashed         bool     // the search was for digests
	Searched       []string // the fingerprints of the keys that the id was hashed under
	Removed        bool     // else only counted
	DeletesPending bool
}

// UnsearchedKeys counts the redaction keys that have written to the project and were not tried.
func (r Report) UnsearchedKeys() (n int64) {
	for _, form := range r.Forms {
		if form != redaction.ClearForm && form != redaction.PrehashedForm && !slices.Contains(r.Searched, form) {
			n++
		}
	}
	return n
}

// UnattributedTraces counts the traces that share a session with the person's and name nobody.
func (r Report) UnattributedTraces() (n int64) {
	for _, traces := range r.Unattributed {
		n += traces
	}
	return n
}

// Note says in plain words what the counts show and what they do not. A zero never stands bare.
func (r Report) Note() string {
	sentences := slices.Concat(r.outcome(), r.Runs.note(), r.Cases.note(r.Removed), r.blindSpots())
	if r.DeletesPending {
		sentences = append(sentences, "Reads no longer show the rows, and the database is still deleting them.")
	}
	return strings.Join(append(sentences, "Forwarded copies, exports and backups are out of mcpd's reach."), " ")
}

func (r Report) outcome() []string {
	switch found := r.Rows() > 0 || len(r.Runs.Finished) > 0 || !r.Cases.isEmpty(); {
	case found && r.Removed && len(r.Runs.InFlight) > 0:
		return []string{"Everything that is counted here was removed, but for the runs in flight."}
	case found && r.Removed:
		return []string{"Everything that is counted here was removed."}
	case found:
		return []string{"Nothing was changed: erasing would remove what is counted here."}
	case !r.Attributed:
		return []string{"Nothing in this project is attributed to anyone, so no row could match; its payloads may still mention the person."}
	}
	sentences := []string{"No stored identifier matched under the keys searched. This does not show that nothing about the person is held."}
	if r.UnsearchedKeys() == 0 && !slices.Contains(r.Forms, redaction.PrehashedForm) {
		sentences = append(sentences, "No rows were written under another key.")
	}
	return sentences
}

func (r Report) blindSpots() (sentences []string) {
	if n := r.UnsearchedKeys(); n > 0 {
		sentences = append(sentences, fmt.Sprintf("Rows were written under another key (%s not searched), so some may remain: "+
			"list it with --redact-key-previous, and repeat this with the raw id.", plural(n, "redaction key")))
	}
	if r.OtherForm > 0 {
		form, setting := "hashed", "with redaction on, under the key of that time"
		if r.Hashed {
			form, setting = "in the clear", "with --no-redact and the raw id"
		}
		sentences = append(sentences, fmt.Sprintf("The identifier of %s is stored %s and cannot match this request, so rows may remain: "+
			"repeat it under the earlier setting, %s.", plural(r.OtherForm, "row"), form, setting))
	}
	if slices.Contains(r.Forms, redaction.PrehashedForm) {
		sentences = append(sentences, "Some identifiers arrived already hashed, by import or forwarding; "+
			"they match a raw id only if the daemon that hashed them had one of the keys searched.")
	}
	if n := r.UnattributedTraces(); n > 0 {
		sentences = append(sentences, fmt.Sprintf("Left alone: %s naming nobody, in the same sessions as the person's (%s).", plural(n, "trace"), r.sessions()))
	}
	return sentences
}

func (r Report) sessions() string {
	const mostNamed = 100
	var names []string
	for session := range r.Unattributed {
		names = append(names, strconv.Quote(session))
	}
	if slices.Sort(names); len(names) > mostNamed {
		names = append(names[:mostNamed], fmt.Sprintf("and %d more", len(names)-mostNamed))
	}
	return strings.Join(names, ", ")
}

func plural(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
