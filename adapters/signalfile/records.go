package signalfile

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/adapters/otlp"
	"github.com/mcpd/mcpd/adapters/wire"
)

// Form says what a record is.
type Form int

// The forms.
const (
	OTLPRequest Form = iota + 1
	ExportLine
	BatchSignal // one signal of a native batch
)

// Record is the smallest piece of a file that can be sent by itself.
type Record struct {
	Document
	Form    Form
	Service otlp.Service // of a request
	Signal  string       // the kind of anything else, as an export names it
}

var errUnknownShape = errors.New(`it is not an OTLP request ("resourceSpans", "resourceLogs", "resourceMetrics"), ` +
	`a line of an export ("signal") or a native batch (only "spans", "logs", "metrics", "scores", "feedback", "aspect_notes")`)

// Records yields what the file's documents hold, with errors as Documents gives them.
func (r *Reader) Records(file io.Reader) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		for document, err := range r.Documents(file) {
			if err != nil {
				if !yield(Record{Document: document}, err) {
					return
				}
			} else if !document.records(yield) {
				return
			}
		}
	}
}

// records reports whether the caller wants more.
func (d Document) records(yield func(Record, error) bool) bool {
	if d.Protobuf {
		service, err := protobufService(d.Body)
		return errors.Is(err, errNoSignals) || yield(Record{Document: d, Form: OTLPRequest, Service: service}, err)
	}
	members, err := parts(d.Body)
	if err != nil {
		return yield(Record{Document: d}, err)
	}
	if i := slices.IndexFunc(members, func(m part) bool { return m.name == "signal" }); i >= 0 {
		return yield(Record{Document: d, Form: ExportLine, Signal: members[i].text()}, nil)
	}
	if services := jsonServices(members); len(services) > 0 {
		for _, service := range services {
			if !yield(Record{Document: d, Form: OTLPRequest, Service: service}, nil) {
				return false
			}
		}
		return true
	}
	if slices.ContainsFunc(members, func(m part) bool { return wire.Lists[m.name] == "" }) {
		return yield(Record{Document: d}, errUnknownShape)
	}
	return d.batchSignals(members, yield)
}

func (d Document) batchSignals(lists []part, yield func(Record, error) bool) bool {
	place, counted := d.Place, 0
	for _, list := range lists {
		if kind := list.value.Kind(); kind != '[' {
			if kind != 'n' && !yield(Record{Document: d}, fmt.Errorf("%s must be a list", list.name)) {
				return false
			}
			continue
		}
		items, _ := parts(list.value) // it was checked with its batch
		for i, item := range items {
			if start := list.start + item.start; place.Line > 0 {
				place.Line, counted = place.Line+countLines(d.Body[counted:start]), start
			}
			place.Item = fmt.Sprintf("%s[%d]", list.name, i)
			var err error
			if item.value.Kind() != '{' {
				err = errNotAnObject
			}
			if !yield(Record{Document: Document{Place: place, Body: item.value}, Form: BatchSignal, Signal: string(wire.Lists[list.name])}, err) {
				return false
			}
		}
	}
	return true
}

// Text returns a JSON document's member of that name if it is a string, and otherwise "".
func (d Document) Text(name string) string {
	members, _ := parts(d.Body)
	for _, member := range members {
		if member.name == name {
			return member.text()
		}
	}
	return ""
}

// Without returns a copy of a JSON document on one line, less the named members.
func (d Document) Without(names ...string) jsontext.Value {
	members, _ := parts(d.Body)
	line := append(make([]byte, 0, len(d.Body)), '{')
	for _, member := range members {
		if slices.Contains(names, member.name) {
			continue
		}
		if len(line) > 1 {
			line = append(line, ',')
		}
		line = append(append(append(line, member.quotedName...), ':'), member.value...)
	}
	object := jsontext.Value(append(line, '}'))
	if countLines(object) > 0 {
		_ = object.Compact() // it is made of valid parts
	}
	return object
}

// Halves divides an OTLP request's signals between two requests, each with their resource and scope.
// It returns none for a request of a single span, log record or metric.
func (r Record) Halves() (halves []Record) {
	var bodies [][]byte
	if r.Protobuf {
		bodies = halveProtobuf(r.Body, protobufLists)
	} else {
		bodies = halveJSON(r.Body, jsonLists[r.Service])
	}
	for _, r.Body = range bodies {
		halves = append(halves, r)
	}
	return halves
}
