package cli

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/mcpd/mcpd/adapters/signalfile"
	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/domain/audit"
)

// replayer repeats what an audit log says was removed. Its methods return only errors that end the replay.
type replayer struct {
	daemon *client
	file   *inputs
	dryRun bool

	erasures, deletions int
	removed             int64
}

func replay(ctx context.Context, daemon *client, name string, dryRun bool) error {
	limitMemory()
	r := &replayer{daemon: daemon, file: newInputs("replaying", name), dryRun: dryRun}
	err := r.file.each(ctx, func(file io.Reader) error { return r.replayFile(ctx, file) })
	repeated := listed(counted(r.erasures, "erasure"), counted(r.deletions, "trace deletion"))
	if dryRun {
		fmt.Printf("Would repeat %s.\n", repeated)
	} else {
		fmt.Printf("Repeated %s, which removed %s.\n", repeated, counted(r.removed, "row"))
	}
	return r.file.outcome(err)
}

func (r *replayer) replayFile(ctx context.Context, file io.Reader) error {
	var log auditFile
	for document, err := range r.file.Documents(file) {
		if ctx.Err() != nil {
			return r.file.stoppedAt(document.Place, context.Cause(ctx))
		}
		var rows []wire.AuditRow
		if err == nil {
			rows, err = log.rows(document)
		}
		if err != nil {
			r.file.report(document.Place, err)
		}
		for _, row := range rows {
			if err := r.repeat(ctx, row); refusedWith(err, http.StatusBadRequest, http.StatusForbidden) {
				r.file.report(document.Place, fmt.Errorf("row %d of the project %q: %w", row.Seq, row.Project, err))
			} else if err != nil {
				return r.file.stoppedAt(document.Place, err)
			}
		}
	}
	if !log.recognized {
		r.file.report(signalfile.Place{}, "it holds no audit log; give a file of `mcpd export --all`, or pages of GET /v1/api/audit")
	} else if log.pages > 0 && !log.hasLastPage {
		r.file.remark(signalfile.Place{}, "every page has a next_cursor, so older rows are missing and were not repeated")
	}
	return nil
}

func (r *replayer) repeat(ctx context.Context, row wire.AuditRow) error {
	if row.Outcome != string(audit.Served) {
		return nil
	}
	switch daemon := r.daemon.in(row.Project); row.Action {
	case "erase_subject":
		if err := r.remove(ctx, daemon, subjectPath(row.Target)); err != nil {
			return err
		}
		// The digest does not find what was stored under a key that has been retired since.
		for _, traceID := range row.TraceIDs {
			if err := r.deleteTrace(ctx, daemon, traceID); err != nil {
				return err
			}
		}
		r.erasures++
	case "delete_trace":
		if err := r.deleteTrace(ctx, daemon, row.Target); err != nil {
			return err
		}
		r.deletions++
	}
	return nil
}

func (r *replayer) deleteTrace(ctx context.Context, daemon *client, traceID string) error {
	if err := r.remove(ctx, daemon, "/v1/api/traces/"+url.PathEscape(traceID)); !refusedWith(err, http.StatusNotFound) {
		return err
	}
	return nil
}

func (r *replayer) remove(ctx context.Context, daemon *client, path string) error {
	if r.dryRun {
		return nil
	}
	var answer wire.Deletion // an erasure's report has the same count
	err := r.file.patiently(ctx, func() error { return daemon.call(ctx, http.MethodDelete, path, nil, &answer) })
	r.removed += answer.Deleted
	return err
}
