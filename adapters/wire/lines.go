package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/mcpd/mcpd/adapters/shelf"
	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// The kinds of line that are neither a signal nor a mark.
const (
	projectLine = "project"
	auditLine   = "audit"
)

// Line is one line of an export. One of its fields is set.
type Line struct {
	Project string // the first line of a whole-project export
	Signal  signal.Signal
	Mark    *erasure.Mark
	Audit   *audit.Row
	Extra   *ExtraLine
	// Document is a dataset, a case or the like. A line that was read gives only its kind and its body.
	Document *document.Document
	Text     []byte // a part of a stream in another format, which is written as it is

	Traces []string // those whose text a Document or a Text holds
}

// ExtraLine is something that is held about a person besides signals. An import does not take it.
type ExtraLine struct {
	Kind string
	Body any // it must encode as an object with a member
}

type markLine struct {
	Form    string    `json:"form,omitzero"`
	UserID  string    `json:"user_id,omitzero"`
	TraceID string    `json:"trace_id,omitzero"`
	SpanID  string    `json:"span_id,omitzero"`
	Until   time.Time `json:"until,omitzero"`
}

// Kind is what the line's "signal" member says.
func (l Line) Kind() string {
	switch {
	case l.Signal != nil:
		return string(l.Signal.Kind())
	case l.Mark != nil:
		return string(l.Mark.Kind)
	case l.Audit != nil:
		return auditLine
	case l.Extra != nil:
		return l.Extra.Kind
	case l.Document != nil:
		return string(l.Document.Kind)
	}
	return projectLine
}

// Write appends the line to a buffer.
func (l Line) Write(buffer *bytes.Buffer) error {
	var body any = map[string]string{"project": l.Project}
	switch {
	case l.Signal != nil:
		body = FromSignal(l.Signal)
	case l.Mark != nil:
		mark := markLine{Form: l.Mark.Form, UserID: l.Mark.UserID, TraceID: l.Mark.TraceID, Until: l.Mark.Until}
		if mark.SpanID, _ = signal.SpanID(l.Mark.Anchor); mark.SpanID == "" {
			mark.TraceID = cmp.Or(mark.TraceID, l.Mark.Anchor)
		}
		body = mark
	case l.Audit != nil:
		body = FromAuditRow(*l.Audit)
	case l.Extra != nil:
		body = l.Extra.Body
	case l.Document != nil:
		body = json.RawMessage(l.Document.Body)
	case l.Text != nil:
		buffer.Write(l.Text)
		return nil
	}
	buffer.WriteString(`{"signal":"` + l.Kind() + `"`)
	brace := buffer.Len()
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(body); err != nil {
		return err
	}
	buffer.Bytes()[brace] = ',' // joins the body's members to the first
	return nil
}

// ReadLine reads what Write wrote. A signal with a fault is a *signal.Unreadable, not an error.
func ReadLine(text []byte) (Line, error) {
	parsed, err := ReadDocument(text)
	if err != nil {
		return Line{}, err
	}
	members, _ := parsed.(value.Object)
	kind := value.Text(members.Get("signal"))
	members = slices.DeleteFunc(members, func(m value.Member) bool { return m.Key == "signal" })
	if slices.Contains(signal.Kinds, signal.Kind(kind)) {
		return Line{Signal: ReadSignal(signal.Kind(kind), members)}, nil
	}
	if shelf.IsArchived(document.Kind(kind)) {
		return Line{Document: &document.Document{Key: document.Key{Kind: document.Kind(kind)}, Body: FromValue(members)}}, nil
	}
	var line Line
	var problem string
	switch f := newFields(members, "", &problem); kind {
	case projectLine:
		line.Project = f.text("project")
	case auditLine:
		line.Audit = readAuditRow(f)
	case string(erasure.KeyMark), string(erasure.LinkMark), string(erasure.ErasedMark):
		line.Mark = readMark(erasure.MarkKind(kind), f)
	default:
		problem = `its "signal" member names no kind of line`
	}
	if problem != "" {
		return Line{}, errors.New(problem)
	}
	return line, nil
}

func readAuditRow(f *fields) *audit.Row {
	defer f.done()
	row := &audit.Row{
		Head: audit.Head{Project: f.text("project"), Writer: f.text("writer"), Seq: f.count("seq"), Hash: f.text("hash")},
		Entry: audit.Entry{
			At: f.time("at"), Principal: f.text("principal"), KeyName: f.text("key_name"), Subject: f.text("subject"),
			Action: f.text("action"), Target: f.text("target"), Outcome: audit.Outcome(f.text("outcome")),
		},
	}
	for _, traceID := range f.array("trace_ids") {
		row.TraceIDs = append(row.TraceIDs, value.Text(traceID))
	}
	if detail := f.object("detail"); detail != nil {
		row.Detail = string(value.Append(nil, detail))
	}
	return row
}

func readMark(kind erasure.MarkKind, f *fields) *erasure.Mark {
	defer f.done()
	mark := &erasure.Mark{Kind: kind}
	var complete bool
	if kind != erasure.KeyMark {
		mark.TraceID, _ = signal.TraceID(f.text("trace_id"))
	}
	switch kind {
	case erasure.KeyMark:
		mark.Form = signal.CleanLabel(f.text("form"))
		complete = mark.Form != ""
	case erasure.LinkMark:
		mark.UserID = signal.CleanLabel(f.text("user_id"))
		complete = mark.UserID != "" && mark.TraceID != ""
	case erasure.ErasedMark:
		spanID, _ := signal.SpanID(f.text("span_id"))
		mark = &erasure.Mark{Kind: kind, Anchor: cmp.Or(mark.TraceID, spanID), Until: f.time("until")}
		complete = !mark.Until.IsZero() && mark.Anchor != ""
	}
	if !complete {
		f.complain("a %s line lacks one of its fields", kind)
	}
	return mark
}
