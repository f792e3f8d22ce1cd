package query

import (
	"context"
	"errors"
	"iter"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
	"github.com/mcpd/mcpd/ports"
)

const (
	exportPage = 200
	// Records that name only a span are looked up for this many spans. For more, one pass over all records is cheaper.
	mostSpanLookups = 1000
	mostSpansKept   = 250_000 // some 16 MiB of ids
)

// errStopped says that the consumer has had enough.
var errStopped = errors.New("stopped")

// ExportSignals streams a project's signals, holding the payloads of only a few traces at a time.
type ExportSignals struct {
	Traces  ports.TraceReader
	Records ports.RecordReader
}

// Run yields, for a filter that is only a window, the traces that start in it and every record in it; for any other,
// the traces that pass and the records that hang on them, if only by a span's id. An error ends the sequence.
func (uc ExportSignals) Run(ctx context.Context, project tenancy.Project, f filter.Traces) iter.Seq2[signal.Signal, error] {
	return func(yield func(signal.Signal, error) bool) {
		e := export{ExportSignals: uc, project: project, emit: func(s signal.Signal) error {
			if !yield(s, nil) {
				return errStopped
			}
			return nil
		}}
		var err error
		if f == (filter.Traces{Window: f.Window}) {
			err = e.window(ctx, f.Window)
		} else {
			err = e.selection(ctx, f)
		}
		if err != nil && !errors.Is(err, errStopped) {
			yield(nil, err)
		}
	}
}

type export struct {
	ExportSignals
	project tenancy.Project
	emit    func(signal.Signal) error
}

func (e export) window(ctx context.Context, w filter.Window) error {
	if err := e.traces(ctx, filter.Traces{Window: w}, func(string, []*signal.Span) error { return nil }); err != nil {
		return err
	}
	return e.records(ctx, filter.Records{Window: w}, anyRecord)
}

func (e export) selection(ctx context.Context, f filter.Traces) error {
	spanIDs := map[string]bool{}
	err := e.traces(ctx, f, func(traceID string, spans []*signal.Span) error {
		for _, span := range spans {
			spanIDs[span.SpanID] = true
		}
		if err := e.records(ctx, filter.Records{TraceID: traceID}, anyRecord); err != nil || len(spanIDs) < mostSpansKept {
			return err
		}
		defer clear(spanIDs)
		return e.bareRecords(ctx, spanIDs)
	})
	if err != nil {
		return err
	}
	return e.bareRecords(ctx, spanIDs)
}

// traces emits each trace's spans, and then calls after. It goes newest
// first: a late span can only move a trace back in time, so none is skipped.
func (e export) traces(ctx context.Context, f filter.Traces, after func(traceID string, spans []*signal.Span) error) error {
	for listed, err := range filter.Pages(exportPage, func(paging filter.Paging) (filter.Page[*trace.Trace], error) {
		return e.Traces.ListTraces(ctx, e.project, f, filter.Newest, paging)
	}) {
		if err != nil {
			return err
		}
		for served, err := range e.Traces.OpenTraces(ctx, e.project, listed) {
			for i := 0; i < len(served.Spans) && err == nil; i++ {
				err = e.emit(served.Spans[i])
			}
			if err == nil {
				err = after(served.ID, served.Spans)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// bareRecords emits the records that name one of the spans but no trace.
func (e export) bareRecords(ctx context.Context, spanIDs map[string]bool) error {
	isBare := func(c *signal.Common) bool { return c.TraceID == "" && spanIDs[c.SpanID] }
	if len(spanIDs) > mostSpanLookups {
		return e.records(ctx, filter.Records{}, isBare)
	}
	for _, spanID := range slices.Sorted(maps.Keys(spanIDs)) {
		if err := e.records(ctx, filter.Records{SpanID: spanID}, isBare); err != nil {
			return err
		}
	}
	return nil
}

func anyRecord(*signal.Common) bool { return true }

func (e export) records(ctx context.Context, f filter.Records, wanted func(*signal.Common) bool) error {
	for _, f.Kind = range signal.RecordKinds {
		for record, err := range e.Records.EachRecord(ctx, e.project, f) {
			if err == nil && wanted(record.Base()) {
				err = e.emit(record)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
