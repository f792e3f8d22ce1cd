package forward

import (
	"time"

	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/value"
)

// entry is a signal on its way.
type entry struct {
	signal.Signal
	project  tenancy.Project
	size     int // estimated bytes, both in memory and encoded
	queuedAt time.Time
}

// What a signal and a value take beside their text.
const (
	signalOverhead = 512
	valueOverhead  = 24
)

// entriesOf leaves out the kinds that OTLP has no form for.
func entriesOf(project tenancy.Project, batch redaction.Batch) []entry {
	entries, now := make([]entry, 0, batch.Len()), time.Now()
	var origin *signal.Origin
	var originSize int
	add := func(s signal.Signal, size int) {
		if next := s.Base().Origin; next != origin {
			if origin, originSize = next, 0; next != nil {
				originSize = objectSize(next.Resource) + objectSize(next.Scope)
			}
		}
		// Each signal pays for its origin, since each may come to need a resource of its own.
		entries = append(entries, entry{s, project, signalOverhead + originSize + textSize(s.Base().Correlation[:]...) + size, now})
	}
	for _, span := range batch.Spans() {
		add(span, spanSize(span))
	}
	for _, record := range batch.Records() {
		switch r := record.(type) {
		case *signal.Log:
			add(r, len(r.Message)+objectSize(r.Fields)+valueSize(r.Input)+valueSize(r.Output))
		case *signal.Metric:
			add(r, metricSize(r))
		}
	}
	return entries
}

func spanSize(s *signal.Span) int {
	size := textSize(s.Name, s.Model, s.Provider, s.ResponseID, s.Tool) + textSize(s.Tags...) +
		valueSize(s.Input) + valueSize(s.Output) + objectSize(s.Attributes) + objectSize(s.Metadata)
	if s.Error != nil {
		size += textSize(s.Error.Type, s.Error.Message, s.Error.Stack)
	}
	for _, event := range s.Events {
		size += valueOverhead + len(event.Name) + objectSize(event.Attributes)
	}
	for _, link := range s.Links {
		size += valueOverhead + textSize(link.TraceID, link.SpanID) + objectSize(link.Attributes)
	}
	return size
}

func metricSize(m *signal.Metric) int {
	size := textSize(m.Name, m.Unit) + objectSize(m.Labels)
	if m.Histogram != nil {
		size += valueOverhead * len(m.Histogram.Counts)
	}
	return size
}

func textSize(texts ...string) (size int) {
	for _, text := range texts {
		size += len(text)
	}
	return size
}

func objectSize(object value.Object) int {
	size := valueOverhead
	for _, member := range object {
		size += len(member.Key) + valueSize(member.Value)
	}
	return size
}

func valueSize(v value.Value) int {
	switch v := v.(type) {
	case value.Object:
		return objectSize(v)
	case value.Array:
		size := valueOverhead
		for _, item := range v {
			size += valueSize(item)
		}
		return size
	}
	return valueOverhead + len(value.Text(v))
}

func totalSize(entries []entry) (size int) {
	for i := range entries {
		size += entries[i].size
	}
	return size
}
