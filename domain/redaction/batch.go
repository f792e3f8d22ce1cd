package redaction

import (
	"iter"
	"slices"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// Batch holds signals that have been redacted. Only a Redactor can make one
// that is not empty, so a port that takes a Batch cannot be handed raw data.
type Batch struct {
	spans   []*signal.Span
	records []signal.Record
	forms   []string
}

// Spans returns the batch's spans, in the order given.
func (b Batch) Spans() []*signal.Span { return b.spans }

// Records returns the batch's other signals, in the order given.
func (b Batch) Records() []signal.Record { return b.records }

// All yields the spans, and then the records.
func (b Batch) All() iter.Seq[signal.Signal] {
	return func(yield func(signal.Signal) bool) {
		for _, span := range b.spans {
			if !yield(span) {
				return
			}
		}
		for _, record := range b.records {
			if !yield(record) {
				return
			}
		}
	}
}

// Len counts spans and records.
func (b Batch) Len() int { return len(b.spans) + len(b.records) }

// The forms of an identifier that no key of this daemon made.
const (
	ClearForm     = "clear"     // stored as it was sent, with redaction off
	PrehashedForm = "prehashed" // sent as a digest, under whatever key
)

// Forms lists how the batch's user and author ids are written: as the fingerprint
// of the key that hashed them, ClearForm or PrehashedForm. A store remembers these for erasure.
func (b Batch) Forms() []string { return b.forms }

// Without returns the batch less the signals that have one of the given anchors.
func (b Batch) Without(anchors map[string]bool) Batch {
	if len(anchors) > 0 {
		b.spans = slices.DeleteFunc(slices.Clone(b.spans), func(s *signal.Span) bool { return anchors[s.TraceID] })
		b.records = slices.DeleteFunc(slices.Clone(b.records), func(r signal.Record) bool { return anchors[r.Base().Anchor()] })
	}
	return b
}

// Batch takes ownership of normalized signals and redacts their fields in place. The trees and
// origins that they point to are replaced, never changed. An Unreadable signal is left out.
func (r *Redactor) Batch(signals []signal.Signal) Batch {
	var batch Batch
	p := pass{Redactor: r}
	p.origins(signals)
	for _, s := range signals {
		p.users.reset()
		if !r.off {
			p.users.addFrom(s)
		}
		switch s := s.(type) {
		case *signal.Span:
			p.span(s)
			batch.spans = append(batch.spans, s)
		case signal.Record:
			p.record(s)
			batch.records = append(batch.records, s)
		default:
			continue
		}
		p.hashInto(&batch, &s.Base().Correlation[signal.UserID])
		if feedback, ok := s.(*signal.Feedback); ok {
			p.hashInto(&batch, &feedback.AuthorID)
		}
	}
	return batch
}

func (p *pass) hashInto(batch *Batch, id *string) {
	form := ClearForm
	switch {
	case *id == "":
		return
	case IsDigest(*id):
		form = PrehashedForm
	case !p.off:
		form = p.keys[0].fingerprint
	}
	if *id = p.identifier(*id); !slices.Contains(batch.forms, form) {
		batch.forms = append(batch.forms, form)
	}
}

// origins redacts each origin once, knowing the users of all the signals that share it.
func (p *pass) origins(signals []signal.Signal) {
	sharers := map[*signal.Origin][]signal.Signal{}
	for _, s := range signals {
		if origin := s.Base().Origin; origin != nil {
			sharers[origin] = append(sharers[origin], s)
		}
	}
	for origin, sharing := range sharers {
		p.users = knownUsers{}
		if !p.off {
			for _, s := range sharing {
				p.users.addFrom(s)
			}
		}
		stored := *origin
		p.objects(&stored.Resource, &stored.Scope)
		for _, s := range sharing {
			s.Base().Origin = &stored
		}
	}
	p.users = knownUsers{} // a map that has grown is slow to clear for each signal
}

func (p *pass) span(s *signal.Span) {
	s.Input, _ = p.value(s.Input, 0, 0)
	s.Output, _ = p.value(s.Output, 0, 0)
	p.objects(&s.Attributes, &s.Metadata)
	s.Tags, s.OtherUserIDs = p.tags(s.Tags), nil
	if s.Error != nil {
		s.Error = &signal.Error{Type: p.text(s.Error.Type, 0), Message: p.text(s.Error.Message, 0), Stack: p.text(s.Error.Stack, 0)}
	}
	for i := range s.Events {
		event := &s.Events[i]
		event.Name = p.freeText(event.Name)
		p.objects(&event.Attributes)
	}
	for i := range s.Links {
		link := &s.Links[i]
		link.TraceID, link.SpanID = signal.CleanText(link.TraceID), signal.CleanText(link.SpanID)
		p.objects(&link.Attributes)
	}
}

// tags keeps the list normalized: a tag may grow, and two may become one.
func (p *pass) tags(tags []string) []string {
	var stored []string // nil until something changes
	for i, tag := range tags {
		if text := p.text(tag, 0); text != tag {
			if stored == nil {
				stored = slices.Clone(tags)
			}
			stored[i] = signal.CleanLabel(text)
		}
	}
	if stored == nil {
		return tags
	}
	return signal.MergeTags(nil, stored)
}

func (p *pass) record(record signal.Record) {
	switch r := record.(type) {
	case *signal.Log:
		r.Message = p.freeText(r.Message)
		r.Input, _ = p.array(r.Input, 0, 0)
		r.Output, _ = p.array(r.Output, 0, 0)
		p.objects(&r.Fields)
	case *signal.Metric:
		p.objects(&r.Labels)
	case *signal.Score:
		r.Reason = p.text(r.Reason, 0)
		p.objects(&r.Metadata)
	case *signal.Feedback:
		if text, ok := r.Value.(value.String); ok {
			r.Value = value.String(p.text(string(text), 0))
		}
		r.Comment = p.text(r.Comment, 0)
		p.objects(&r.Metadata)
	case *signal.Note:
		r.Text = p.text(r.Text, 0)
	}
}

func (p *pass) objects(fields ...*value.Object) {
	for _, field := range fields {
		*field, _ = p.object(*field, 0, 0)
	}
}
