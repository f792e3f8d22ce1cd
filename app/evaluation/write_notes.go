package evaluation

import (
	"cmp"
	"context"
	"time"

	"go.uber.org/zap"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/prompt"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/trace"
	"github.com/mcpd/mcpd/ports"
)

const notesJob = "aspect notes"

// WriteNotes has a model write the aspect notes of the traces that go quiet. It is safe to run on every replica at once.
type WriteNotes struct {
	Follower
	Model   ports.Model
	Since   time.Time // where it begins in a project that it has not seen
	Catalog ports.Catalog
	Records ports.RecordReader
	Signals ports.SignalWriter
}

// Run logs what fails. One project's failure does not stop the next.
func (uc WriteNotes) Run(ctx context.Context) {
	const failed = "aspect notes could not be written, and will be tried again"
	names, err := uc.Catalog.Projects(ctx, tenancy.Everything())
	uc.report(ctx, failed, tenancy.Project{}, err)
	for _, name := range names {
		project, err := tenancy.Everything().Enter(name)
		if err == nil {
			err = uc.follow(ctx, project, job{id: notesJob, since: uc.Since, pageSize: modelPageSize, visit: func(listed []*trace.Trace) error {
				return uc.write(ctx, project, listed)
			}})
		}
		uc.report(ctx, failed, project, err)
	}
}

type noted struct {
	notes []signal.Signal
	asked bool
	err   error
}

func (uc WriteNotes) write(ctx context.Context, project tenancy.Project, listed []*trace.Trace) error {
	outcomes, err := inParallel(uc.Traces.OpenTraces(ctx, project, listed), func(t trace.Served) noted { return uc.ask(ctx, project, t) })
	if err != nil {
		return err
	}
	var notes []signal.Signal
	var asked []error
	for _, outcome := range outcomes {
		if notes = append(notes, outcome.notes...); outcome.asked {
			asked = append(asked, outcome.err)
		} else if outcome.err != nil {
			return outcome.err
		}
	}
	if err := outage(asked); err != nil {
		return err
	}
	if failure := cmp.Or(asked...); failure != nil {
		uc.Log.Warn("some traces got no aspect notes", zap.String("project", project.Name()), zap.Error(failure))
	}
	_, err = writeRecords(ctx, uc.Signals, uc.Redactor, project, notes)
	return err
}

// ask leaves alone each aspect of which a client has sent a note, and a trace that has no text to describe.
func (uc WriteNotes) ask(ctx context.Context, project tenancy.Project, t trace.Served) noted {
	header := func(aspect string) signal.Header { return headerOn(project, t.Trace, "note "+aspect, uc.Now()) }
	sent := map[string]bool{}
	for note, err := range uc.Records.EachRecord(ctx, project, filter.Records{Kind: signal.KindNote, TraceID: t.ID}) {
		if err != nil {
			return noted{err: err}
		}
		if note.Head().ID != header(note.Label()).ID {
			sent[note.Label()] = true
		}
	}
	input, output := trace.Exchange(t.Spans)
	if len(sent) == len(signal.Aspects) || input == nil && output == nil {
		return noted{}
	}
	var texts map[string]string
	reply, err := uc.Model.Ask(ctx, prompt.ForNotes(input, output, t.Spans))
	if err == nil {
		texts, err = prompt.ReadNotes(reply)
	}
	outcome := noted{asked: true, err: err}
	for _, aspect := range signal.Aspects {
		if texts[aspect] != "" && !sent[aspect] {
			outcome.notes = append(outcome.notes, &signal.Note{Header: header(aspect), Aspect: aspect, Text: texts[aspect]})
		}
	}
	return outcome
}
