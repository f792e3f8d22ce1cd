package signal

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// MaxLabel is the most bytes in an id, a name or a tag. They are indexed and
// copied into totals, so a longer id is rejected and a longer name is cut.
const MaxLabel = 1024

// MaxTags is the most tags that a span or a trace keeps.
const MaxTags = 100

// Stores keep times as nanoseconds since 1970 in 64 bits.
var earliest, latest = time.Unix(0, 0), time.Date(2262, 1, 1, 0, 0, 0, 0, time.UTC)

// CleanText replaces NUL and invalid UTF-8, which databases refuse, by U+FFFD.
func CleanText(text string) string {
	if utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 {
		return text
	}
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// CleanLabel is CleanText, cut to MaxLabel.
func CleanLabel(text string) string {
	if text = CleanText(text); len(text) > MaxLabel {
		return strings.ToValidUTF8(text[:MaxLabel-len("…")], "") + "…"
	}
	return text
}

func identifier(field string, id *string) error {
	if *id = CleanText(*id); len(*id) > MaxLabel {
		return fmt.Errorf("%s is longer than %d bytes", field, MaxLabel)
	}
	return nil
}

func required(field, text string) error {
	if text == "" {
		return fmt.Errorf("%s is missing", field)
	}
	return nil
}

func oneOf[T ~string](field string, got T, allowed []T) error {
	if !slices.Contains(allowed, got) {
		return fmt.Errorf("%s must be one of %v", field, allowed)
	}
	return nil
}

func storableTime(field string, t *time.Time) error {
	if t.IsZero() {
		return required(field, "")
	}
	if *t = t.UTC(); t.Before(earliest) || t.After(latest) {
		return fmt.Errorf("%s must lie between the years 1970 and 2261", field)
	}
	return nil
}

func (c *Common) normalize() (err error) {
	if c.TraceID, err = TraceID(c.TraceID); err != nil {
		return err
	}
	if c.SpanID, err = SpanID(c.SpanID); err != nil {
		return err
	}
	for field := range FieldCount {
		if err := identifier(field.String(), &c.Correlation[field]); err != nil {
			return err
		}
	}
	return nil
}

// Normalize implements Signal. A span that ends before it starts, or has no end, lasts no time.
func (s *Span) Normalize() (err error) {
	if err := s.normalize(); err != nil {
		return err
	}
	if s.ParentSpanID, err = hexID("parent_span_id", s.ParentSpanID, 16); err != nil {
		return err
	}
	if s.ParentSpanID == s.SpanID {
		s.ParentSpanID = ""
	}
	if s.EndedAt.Before(s.StartedAt) {
		s.EndedAt = s.StartedAt
	}
	s.Type = cmp.Or(s.Type, Generic)
	if s.Type == ToolCall {
		s.Tool = cmp.Or(s.Tool, s.Name)
	} else {
		s.Tool = ""
	}
	for _, text := range []*string{&s.Name, &s.Model, &s.Provider, &s.ResponseID, &s.Tool} {
		*text = CleanLabel(*text)
	}
	tags := make([]string, len(s.Tags))
	for i, tag := range s.Tags {
		tags[i] = CleanLabel(tag)
	}
	s.Tags = MergeTags(nil, tags)
	for i := range s.Links {
		s.Links[i].normalize()
	}
	s.Failed = s.Failed || s.Error != nil
	s.Usage = s.Usage.normalized()
	return cmp.Or(
		required("trace_id", s.TraceID), required("span_id", s.SpanID), required("name", s.Name),
		storableTime("started_at", &s.StartedAt), storableTime("ended_at", &s.EndedAt), oneOf("type", s.Type, SpanTypes),
	)
}

// normalize keeps an id of another form as it is: a link is not worth its span.
func (l *Link) normalize() {
	traceID, _ := TraceID(l.TraceID)
	spanID, _ := SpanID(l.SpanID)
	l.TraceID, l.SpanID = cmp.Or(traceID, l.TraceID), cmp.Or(spanID, l.SpanID)
}

// MergeTags returns the distinct tags of both lists in order: the first MaxTags, whichever came first.
func MergeTags(a, b []string) []string {
	if len(b) == 0 {
		return a
	}
	tags := slices.DeleteFunc(slices.Concat(a, b), func(tag string) bool { return tag == "" })
	if len(tags) == 0 {
		return nil
	}
	slices.Sort(tags)
	tags = slices.Compact(tags)
	return tags[:min(len(tags), MaxTags)]
}

func (h *Header) normalize() error {
	if h.Timestamp.IsZero() {
		h.Timestamp = h.ReceivedAt
	}
	return cmp.Or(h.Common.normalize(), identifier("id", &h.ID), required("id", h.ID), storableTime("timestamp", &h.Timestamp))
}

var levelAliases = map[string]string{
	"": "info", "notice": "info", "information": "info", "verbose": "trace", "warning": "warn",
	"err": "error", "severe": "error", "critical": "fatal", "panic": "fatal",
}

// Level returns the level that a logging library's name for it stands for.
func Level(name string) (string, bool) {
	name = strings.ToLower(name)
	level := cmp.Or(levelAliases[name], name)
	return level, slices.Contains(Levels, level)
}

// Normalize implements Signal.
func (l *Log) Normalize() error {
	l.Level, _ = Level(l.Level)
	return cmp.Or(l.normalize(), oneOf("level", l.Level, Levels))
}

// Normalize implements Signal.
func (m *Metric) Normalize() error {
	m.Name, m.Unit = CleanLabel(m.Name), CleanLabel(m.Unit)
	if m.Histogram != nil {
		m.Type = cmp.Or(m.Type, HistogramKind)
	}
	m.Type = cmp.Or(m.Type, Gauge)
	m.Cumulative = m.Cumulative && m.Type != Gauge
	if storableTime("started_at", &m.StartedAt) != nil {
		m.StartedAt = time.Time{}
	}
	return cmp.Or(m.normalize(), required("name", m.Name), oneOf("kind", m.Type, []MetricKind{Counter, Gauge, HistogramKind}), m.checkValue())
}

func (m *Metric) checkValue() error {
	h := m.Histogram
	switch {
	case (m.Type == HistogramKind) != (h != nil), (h == nil) == (m.Value == nil):
		return errors.New("a counter or gauge needs a value, a histogram needs a histogram, and none has both")
	case h == nil:
		return nil
	case len(h.Counts) != len(h.Bounds)+1 && len(h.Counts)+len(h.Bounds) > 0:
		return errors.New("a histogram needs one more count than it has bounds")
	case !slices.IsSorted(h.Bounds):
		return errors.New("a histogram's bounds must rise")
	case h.Count < 0 || slices.ContainsFunc(h.Counts, func(n int64) bool { return n < 0 }):
		return errors.New("a histogram's counts cannot be negative")
	}
	return nil
}

// Normalize implements Signal.
func (s *Score) Normalize() error {
	s.Name, s.Scorer = CleanLabel(s.Name), CleanLabel(s.Scorer)
	if math.IsNaN(s.Value) || math.IsInf(s.Value, 0) {
		return errors.New("value must be a finite number")
	}
	return cmp.Or(s.normalize(), required("name", s.Name))
}

// Normalize implements Signal.
func (f *Feedback) Normalize() error {
	f.Name = CleanLabel(cmp.Or(f.Name, "feedback"))
	if f.Value == nil && f.Comment == "" {
		return errors.New("feedback needs a value or a comment")
	}
	return cmp.Or(f.normalize(), identifier("author_id", &f.AuthorID))
}

// Normalize implements Signal.
func (n *Note) Normalize() error {
	if err := n.normalize(); err != nil {
		return err
	}
	return cmp.Or(required("trace_id", n.TraceID), oneOf("aspect", n.Aspect, Aspects), required("text", n.Text))
}
