package ports

import (
	"context"
	"iter"
	"time"

	"github.com/mcpd/mcpd/domain/analytics"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
)

// TraceReader reads traces and their spans. Callers do not change what it returns.
type TraceReader interface {
	// ListTraces pages through the traces that pass the filter. Text may occur anywhere in a trace's spans and logs.
	ListTraces(ctx context.Context, project tenancy.Project, f filter.Traces, sort filter.Sort, paging filter.Paging) (filter.Page[*trace.Trace], error)
	// GetTrace returns a trace with its spans as trace.ServeAll gives them, or trace.ErrNotFound.
	GetTrace(ctx context.Context, project tenancy.Project, traceID string) (*trace.Trace, []*signal.Span, error)
	// OpenTraces is GetTrace for each of some listed traces, in their order. It leaves out any that have gone since.
	// It holds few payloads at a time. An error ends the sequence.
	OpenTraces(ctx context.Context, project tenancy.Project, listed []*trace.Trace) iter.Seq2[trace.Served, error]
	// ListSpans pages through served spans, newest first. Text must occur within the span.
	ListSpans(ctx context.Context, project tenancy.Project, f filter.Spans, paging filter.Paging) (filter.Page[*signal.Span], error)
}

// RecordReader reads logs, metrics, scores, feedback and notes.
type RecordReader interface {
	// ListRecords pages through the records that pass the filter, newest first.
	ListRecords(ctx context.Context, project tenancy.Project, f filter.Records, paging filter.Paging) (filter.Page[signal.Record], error)
	// EachRecord yields the records that pass the filter, oldest first. An error ends the sequence.
	EachRecord(ctx context.Context, project tenancy.Project, f filter.Records) iter.Seq2[signal.Record, error]
	// Labels lists the first of the names, levels or aspects that records of a kind have, in byte order.
	Labels(ctx context.Context, project tenancy.Project, kind signal.Kind, limit int) ([]string, error)
	// PrecedingPoint returns the latest point before a time with the series.Stream and StartedAt of m, or nil.
	PrecedingPoint(ctx context.Context, project tenancy.Project, m *signal.Metric, before time.Time) (*signal.Metric, error)
}

// TotalsReader adds traces up. It reads no payload unless the filter has Text.
type TotalsReader interface {
	// Chart answers a query as if every trace or call were added to the chart one by one.
	Chart(ctx context.Context, project tenancy.Project, q analytics.Query) (*analytics.Chart, error)
	// ListGroups pages through the totals of the traces that pass the filter, last active first. Traces with no key are left out.
	ListGroups(ctx context.Context, project tenancy.Project, by analytics.Grouping, f filter.Traces, paging filter.Paging) (filter.Page[*analytics.Group], error)
}

// Capabilities is what differs between backends.
type Capabilities struct {
	Backend           string
	BackgroundDeletes bool
	PendingDeletes    int64
}

// Catalog describes the store as a whole.
type Catalog interface {
	// Projects lists, in order, the projects within reach that have ever been written to.
	Projects(ctx context.Context, reach tenancy.Reach) ([]string, error)
	// Capabilities describes the backend.
	Capabilities(ctx context.Context) (Capabilities, error)
	// Ping fails while the store cannot be reached.
	Ping(ctx context.Context) error
}
