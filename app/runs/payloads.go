package runs

import "github.com/mcpd/mcpd/domain/run"

// answerBytes is the most that the large payloads of one answer come to. It has room for all three of a run's.
const answerBytes = 8 << 20

// filler gives large payloads their JSON, as long as the answer has room. It keeps the first error.
type filler struct {
	blob func(root, ref string) ([]byte, error)
	room int
	err  error
}

func newFiller(blob func(root, ref string) ([]byte, error)) *filler {
	return &filler{blob: blob, room: answerBytes}
}

func (f *filler) fill(runID string, payloads ...*run.Payload) {
	for _, p := range payloads {
		if p.IsOmitted() && p.Size <= f.room && f.err == nil {
			f.room -= p.Size
			p.JSON, f.err = f.blob(run.Root(runID), p.Ref)
		}
	}
}

func (f *filler) runs(runs ...*run.Run) error {
	for _, r := range runs {
		f.fill(r.ID, &r.Input, &r.Output, &r.State)
	}
	return f.err
}

func (f *filler) steps(steps ...*run.Step) error {
	for _, s := range steps {
		f.fill(s.RunID, &s.Input, &s.Output)
	}
	return f.err
}

func (f *filler) events(runID string, events []run.Event) error {
	for i := range events {
		f.fill(runID, &events[i].Payload)
	}
	return f.err
}

func (f *filler) detail(d Detail) error {
	if err := f.runs(d.Run); err != nil {
		return err
	}
	return f.steps(d.Steps...)
}
