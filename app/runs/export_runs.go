package runs

import (
	"context"
	"iter"
	"math"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
)

// exportBatch is small, since each of its payloads may be large.
const exportBatch = 16

// ExportRuns gives out all that the run store holds about a person.
type ExportRuns struct{ Store ports.RunReader }

// Part is a run, or one of its steps or events.
type Part struct {
	Run   *run.Run
	Step  *run.Step
	Event *run.Event
}

// Run yields each run, finished or not, and then its steps and events, with every payload. An error ends the sequence.
// No snapshot is held while the consumer works.
func (uc ExportRuns) Run(ctx context.Context, project tenancy.Project, person run.Person) iter.Seq2[Part, error] {
	return func(yield func(Part, error) bool) {
		var at exportCursor
		for more := person.UserID != ""; more; {
			var parts []Part
			err := uc.Store.ReadRuns(ctx, func(snapshot run.Snapshot) (err error) {
				parts, err = at.advance(snapshot, project, person)
				return err
			})
			if err != nil {
				yield(Part{}, err)
				return
			}
			more = len(parts) > 0
			for i := 0; i < len(parts) && more; i++ {
				more = yield(parts[i], nil)
			}
		}
	}
}

// exportCursor is how far an export has come.
type exportCursor struct {
	run           *run.Run
	steps, events int
}

// advance returns nothing after the last part.
func (c *exportCursor) advance(snapshot run.Snapshot, project tenancy.Project, person run.Person) (parts []Part, _ error) {
	fill, paging := &filler{blob: snapshot.BlobJSON, room: math.MaxInt}, filter.Paging{Limit: 1}
	if c.run != nil {
		steps, err := snapshot.StepsAfter(c.run, c.steps, exportBatch)
		if err != nil {
			return nil, err
		}
		for _, s := range steps {
			parts, c.steps = append(parts, Part{Run: c.run, Step: s}), s.Seq
		}
		if len(parts) > 0 {
			return parts, fill.steps(steps...)
		}
		events, err := snapshot.EventsAfter(c.run, c.events, exportBatch)
		if err != nil {
			return nil, err
		}
		for i := range events {
			parts, c.events = append(parts, Part{Run: c.run, Event: &events[i]}), events[i].Seq
		}
		if len(parts) > 0 {
			return parts, fill.events(c.run.ID, events)
		}
		paging.After = new(c.run.Position())
	}
	page, err := snapshot.List(project, run.Filter{Person: person}, paging)
	if err != nil || len(page.Items) == 0 {
		return nil, err
	}
	*c = exportCursor{run: page.Items[0]}
	return []Part{{Run: c.run}}, fill.runs(c.run)
}
