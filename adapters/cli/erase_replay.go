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
	told                map[string]bool // each is said once, not for every row
}

func replay(ctx context.Context, daemon *client, name string, dryRun bool) error {
	limitMemory()
	r := &replayer{daemon: daemon, file: newInputs("replaying", name), dryRun: dryRun, told: map[string]bool{}}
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
			if err := r.repeat(ctx, document.Place, row); refusedWith(err, http.StatusBadRequest, http.StatusForbidden) {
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

func (r *replayer) repeat(ctx context.Context, place signalfile.Place, row wire.AuditRow) error {
	switch daemon := r.daemon.in(row.Project); {
	case row.Outcome != string(audit.Served), row.Action != "erase_subject" && row.Action != "delete_trace":
	case r.daemon.Project != "" && r.daemon.Project != row.Project:
		r.once(r.file.report, place, fmt.Sprintf("the removals in the project %q are not repeated, since --project names another", row.Project))
	case row.Action == "erase_subject":
		return r.eraseSubject(ctx, daemon, place, row)
	default:
		if err := r.deleteTrace(ctx, daemon, row.Target); err != nil {
			return err
		}
		r.deletions++
	}
	return nil
}

func (r *replayer) eraseSubject(ctx context.Context, daemon *client, place signalfile.Place, row wire.AuditRow) error {
	report, err := r.remove(ctx, daemon, subjectPath(row.Target))
	// The digest does not find what was stored under a key that has been retired since.
	for i := 0; i < len(row.TraceIDs) && err == nil; i++ {
		err = r.deleteTrace(ctx, daemon, row.TraceIDs[i])
	}
	if err != nil {
		return err
	}
	if r.erasures++; report.UnsearchedKeys > 0 || report.UnmatchableIdentifiers > 0 {
		r.once(r.file.remark, place, fmt.Sprintf("the project %q has ids that were written under another redaction key or setting, so signals "+
			"outside the logged traces may remain; erase those people again by their raw ids, and read the note", row.Project))
	}
	return nil
}

func (r *replayer) once(tell func(signalfile.Place, any), place signalfile.Place, message string) {
	if !r.told[message] {
		r.told[message] = true
		tell(place, message)
	}
}

func (r *replayer) deleteTrace(ctx context.Context, daemon *client, traceID string) error {
	if _, err := r.remove(ctx, daemon, "/v1/api/traces/"+url.PathEscape(traceID)); !refusedWith(err, http.StatusNotFound) {
		return err
	}
	return nil
}

// remove reads a trace's deletion as a report too: it has the same count, which there includes the notes.
func (r *replayer) remove(ctx context.Context, daemon *client, path string) (report wire.ErasureReport, err error) {
	if !r.dryRun {
		err = r.file.patiently(ctx, func() error { return daemon.call(ctx, http.MethodDelete, path, nil, &report) })
	}
	r.removed += report.Deleted + report.AspectNotesErased
	return report, err
}
