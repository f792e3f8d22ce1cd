package conventions

import (
	"cmp"
	"strings"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// Project returns the project that a resource's attributes name, if any.
func Project(resource value.Object) string { return value.Text(resource.Get("mcpd.project")) }

// Correlation returns the correlation fields among a resource's attributes, a log's fields or a metric's labels.
func Correlation(attributes value.Object) signal.Correlation {
	var named, chosen signal.Correlation
	var ranks [signal.FieldCount]int
	var requester string
	for _, attribute := range attributes {
		text, ok := asLabel(attribute.Value)
		if !ok {
			continue
		}
		switch rule := rulesByName[attribute.Key]; {
		case rule == nil:
			name, _ := metadataName(attribute.Key)
			noteChosenName(&chosen, name, attribute.Value)
		case rule.slot == requestUser:
			requester = text
		case rule.slot < slot(signal.FieldCount) && (named[rule.slot] == "" || rule.rank < ranks[rule.slot]):
			named[rule.slot], ranks[rule.slot] = text, rule.rank
		}
	}
	return named.Or(chosen).Or(signal.Correlation{signal.UserID: requester})
}

// correlate is the last step: it also takes the metadata, and what was consumed, out of the attributes.
func (r *reading) correlate() {
	var named, chosen signal.Correlation
	for field := range signal.FieldCount {
		named[field] = r.text(slot(field))
	}
	r.span.Metadata = r.takeMetadata()
	for _, member := range r.span.Metadata {
		noteChosenName(&chosen, member.Key, member.Value)
	}
	for i, attribute := range r.span.Attributes {
		if !r.consumed[i] {
			noteChosenName(&chosen, attribute.Key, attribute.Value)
		}
	}
	own := named.Or(chosen)
	own[signal.UserID] = cmp.Or(r.textOr(own[signal.UserID], requestUser), r.facts.user)
	r.span.Correlation = own.Or(r.span.Correlation)
	r.noteOtherUser(r.facts.user)
	for _, s := range [...]slot{userID, requestUser} {
		for _, c := range r.slots[s] {
			id, _ := asLabel(r.value(c))
			r.noteOtherUser(id)
		}
	}

	kept := r.span.Attributes[:0]
	for i, attribute := range r.span.Attributes {
		if !r.consumed[i] {
			kept = append(kept, attribute)
		}
	}
	if r.span.Attributes = kept; len(kept) == 0 {
		r.span.Attributes = nil
	}
}

// noteOtherUser tells redaction of an id that lost to the span's own. By its key alone, one with a space would pass for a chat turn.
func (r *reading) noteOtherUser(id string) {
	if id != "" && id != r.span.Correlation[signal.UserID] {
		r.span.OtherUserIDs = append(r.span.OtherUserIDs, id)
	}
}

// chosenNames are what applications call the correlation fields, in lower case and without separators.
var chosenNames = map[string]signal.Field{
	"userid": signal.UserID, "sessionid": signal.SessionID, "conversationid": signal.SessionID,
	"threadid": signal.ThreadID, "resourceid": signal.ResourceID, "runid": signal.RunID,
	"requestid": signal.RequestID, "experimentid": signal.ExperimentID,
}

func noteChosenName(into *signal.Correlation, name string, v value.Value) {
	const longestName = len("conversation_id")
	if len(name) > longestName || name == "thread.id" { // OpenTelemetry's name for the operating system's thread
		return
	}
	folded := make([]byte, 0, longestName)
	for _, letter := range []byte(name) {
		if letter != '_' && letter != '-' && letter != '.' {
			folded = append(folded, letter|('a'-'A'))
		}
	}
	if field, ok := chosenNames[string(folded)]; ok && into[field] == "" {
		if text, ok := asLabel(v); ok && len(text) <= signal.MaxLabel { // a guess must not get the signal rejected
			into[field] = text
		}
	}
}

// metadataName returns the name without the prefix that makes it metadata, if it has one.
func metadataName(name string) (string, bool) {
	for _, prefix := range metadataPrefixes {
		if rest, ok := strings.CutPrefix(name, prefix); ok && rest != "" {
			return rest, true
		}
	}
	return name, false
}
