package run

import (
	"fmt"
	"maps"
	"time"

	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/workflow"
)

// A command stops beginning steps once it has done so much, and leaves the rest to a Tick.
// So no run holds up the others, and the memory that a command takes is bounded.
const (
	commandCost       = 1000 * beginningCost // in operations, as an expression's cost is
	beginningCost     = 100
	bytesPerOperation = 160 // of a payload that is read or written
)

// Command is something that happens to runs.
type Command interface{ apply(*machine) }

// Outcome is what a command did.
type Outcome struct {
	Changes
	Run    *Run    // the one that the command addressed
	Grants []Grant // of a Claim
	// PassedOver says that a Claim left a task that it found, so more may be queued than it shows.
	PassedOver bool
	Hold       Hold // of a Heartbeat
}

// Apply changes nothing itself. A run beyond reach is treated as one that does not exist.
func Apply(stored Stored, reach tenancy.Reach, now time.Time, command Command) (outcome Outcome, err error) {
	defer func() {
		stop := recover()
		if a, ok := stop.(abort); ok {
			outcome, err = Outcome{}, a.err
		} else if stop != nil {
			panic(stop)
		}
	}()
	m := &machine{stored: stored, reach: reach, now: now.UTC(), runs: map[string]*openRun{}, steps: map[Ref]*openStep{}, blobs: map[blobKey]newBlob{}}
	command.apply(m)
	m.work()
	return m.outcome(), nil
}

// abort unwinds to Apply from a refusal or a failed read, at any depth of nested steps.
type abort struct{ err error }

func must[T any](v T, err error) T {
	if err != nil {
		panic(abort{err})
	}
	return v
}

func refuse(code fault.Code, format string, args ...any) {
	panic(abort{fault.New(code, format, args...)})
}

// accept refuses a command whose own payload is over a limit.
func accept(p Payload, over *Failure) Payload {
	if over != nil {
		refuse(fault.TooLarge, "%s", over.Message)
	}
	return p
}

// machine is one command at work: what it has read, with its changes so far.
type machine struct {
	stored Stored
	reach  tenancy.Reach
	now    time.Time

	runs    map[string]*openRun
	steps   map[Ref]*openStep // nil for one that is known not to exist
	blobs   map[blobKey]newBlob
	parsed  parsedBlobs
	opened  []*openRun
	changed []*openStep
	agenda  []*openStep // pending
	spent   int
	out     Outcome
}

type openRun struct {
	*Run
	workflow     *workflow.Workflow
	history      []Event
	new, changed bool
}

// work begins pending steps, which may leave others pending.
func (m *machine) work() {
	for ; len(m.agenda) > 0 && !m.exhausted(); m.agenda = m.agenda[1:] {
		if s := m.agenda[0]; s.Status == Pending {
			m.spent += beginningCost
			m.begin(s)
		}
	}
}

func (m *machine) exhausted() bool { return m.spent >= commandCost }

// run returns nil for one that is not stored, or is beyond reach.
func (m *machine) run(id string) *openRun {
	if r := m.runs[id]; r != nil {
		return r
	}
	stored := must(m.stored.Run(id))
	if stored == nil || !m.reach.Covers(stored.Project) {
		return nil
	}
	version := must(m.stored.Definition(stored.Project, stored.Definition, stored.Version))
	if version == nil {
		panic(abort{fmt.Errorf("the definition of the run %s is not stored", id)})
	}
	return m.open(&openRun{Run: stored, workflow: version.Workflow})
}

func (m *machine) open(r *openRun) *openRun {
	m.runs[r.ID], m.opened = r, append(m.opened, r)
	return r
}

// addressed is the run that a command names.
func (m *machine) addressed(id, what string) *openRun {
	r := m.run(id)
	if r == nil {
		panic(abort{m.reach.Missing(what)})
	}
	m.out.Run = r.Run
	return r
}

func (m *machine) outcome() Outcome {
	out := m.out
	out.Traced = len(out.Spans) > 0
	for _, s := range m.changed {
		s.tally()
		if s.new {
			out.NewSteps = append(out.NewSteps, s.Step)
		} else {
			out.Steps = append(out.Steps, s.Step)
		}
		if s.Status == Queued {
			out.Queued = added(out.Queued, s.Lane, 1)
		}
		if !s.Due.IsZero() && (out.Due.IsZero() || s.Due.Before(out.Due)) {
			out.Due = s.Due
		}
	}
	for _, r := range m.opened {
		if !r.changed {
			continue
		}
		if r.UpdatedAt = m.now; !r.Status.Ended() {
			if r.Status = Waiting; r.Busy > 0 {
				r.Status = Running
			}
		}
		if r.new {
			out.NewRuns = append(out.NewRuns, r.Run)
		} else {
			out.Runs = append(out.Runs, r.Run)
		}
		if len(r.history) > 0 {
			out.Histories = append(out.Histories, History{r.ID, r.history})
		}
	}
	for key, blob := range m.blobs {
		out.Blobs = append(out.Blobs, Blob{key.root, key.ref, blob.json})
	}
	return out
}

// with returns a copy of a map with one key set, or removed if v is zero.
func with[K, V comparable](m map[K]V, key K, v V) map[K]V {
	var zero V
	changed := make(map[K]V, len(m)+1)
	maps.Copy(changed, m)
	if changed[key] = v; v == zero {
		delete(changed, key)
	}
	if len(changed) == 0 {
		return nil
	}
	return changed
}

func added[K comparable](counts map[K]int, key K, n int) map[K]int {
	return with(counts, key, counts[key]+n)
}
