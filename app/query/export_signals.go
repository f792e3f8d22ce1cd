package query

import (
	"context"
	"errors"
	"iter"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
	"github.com/mcpd/mcpd/ports"
)

const exportPage = 200

// errStopped says that the consumer has had enough.
var errStopped = errors.New("stopped")

// ExportSignals streams a project's signals, holding no more than one trace at a time.
type ExportSignals struct {
	Traces  ports.TraceReader
	Records ports.RecordReader
}

// Run yields, for a filter that is only a window, every signal in it; for any
// other, the traces that pass and the records that hang on them. An error ends the sequence.
func (uc ExportSignals) Run(ctx context.Context, project tenancy.Project, f filter.Traces) iter.Seq2[signal.Signal, error] {
	return func(yield func(signal.Signal, error) bool) {
		e := export{uc, project, func(s signal.Signal) error {
			if !yield(s, nil) {
				return errStopped
			}
			return nil
		}}
		byWindow := f == filter.Traces{Window: f.Window}
		err := e.traces(ctx, f, !byWindow)
		if err == nil && byWindow {
			err = e.records(ctx, filter.Records{Window: f.Window})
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

// traces goes newest first: a late span can only move a trace back in time, so none is skipped.
func (e export) traces(ctx context.Context, f filter.Traces, withRecords bool) error {
	for paging := (filter.Paging{Limit: exportPage}); ; {
		page, err := e.Traces.ListTraces(ctx, e.project, f, filter.Newest, paging)
		for i := 0; i < len(page.Items) && err == nil; i++ {
			if err = e.spans(ctx, page.Items[i].ID); err == nil && withRecords {
				err = e.records(ctx, filter.Records{TraceID: page.Items[i].ID})
			}
		}
		if paging.After = page.Next; err != nil || page.Next == nil {
			return err
		}
	}
}

func (e export) spans(ctx context.Context, traceID string) error {
	_, spans, err := e.Traces.GetTrace(ctx, e.project, traceID)
	if errors.Is(err, trace.ErrNotFound) {
		return nil // removed since it was listed
	}
	for i := 0; i < len(spans) && err == nil; i++ {
		err = e.emit(spans[i])
	}
	return err
}

func (e export) records(ctx context.Context, f filter.Records) error {
	for _, f.Kind = range signal.RecordKinds {
		for record, err := range e.Records.EachRecord(ctx, e.project, f) {
			if err == nil {
				err = e.emit(record)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
