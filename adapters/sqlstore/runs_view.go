package sqlstore

import (
	"fmt"
	"slices"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/value"
)

// runView is the run store within one transaction. It implements run.Stored and run.Snapshot.
type runView struct {
	*session
	store  *RunStore
	listed map[string]runListing // of the runs that an update has read; nil in a snapshot
}

func (v *runView) Run(id string) (*run.Run, error) {
	const query = "SELECT body FROM runs WHERE id = ?"
	if v.listed == nil {
		return firstBody[run.Run](v.session, query, id)
	}
	// The root's row is the family's lock.
	lock := v.store.engine.rowLock()
	if root := run.Root(id); root != id && lock != "" {
		if _, err := v.exec("SELECT 1 FROM runs WHERE id = ?"+lock, root); err != nil {
			return nil, err
		}
	}
	r, err := firstBody[run.Run](v.session, query+lock, id)
	if r != nil {
		v.listed[id] = listingOf(r)
	}
	return r, err
}

// text returns "" when there is no row.
func (v *runView) text(query string, args ...any) (string, error) {
	found, err := first[single[string]](v.session, query, args...)
	if found == nil || err != nil {
		return "", err
	}
	return found.value, nil
}

func (v *runView) RunHolding(project, idempotencyKey string) (string, error) {
	return v.text("SELECT id FROM runs WHERE project = ? AND idempotency_key = ?", project, idempotencyKey)
}

func (v *runView) Steps(runID string, keys []string) ([]*run.Step, error) {
	return v.store.engine.steps(v.session, runID, keys)
}

func (v *runView) BlobJSON(root, ref string) ([]byte, error) {
	found, err := first[single[[]byte]](v.session, "SELECT body FROM run_blobs WHERE root = ? AND ref = ?", root, ref)
	if err != nil {
		return nil, err
	}
	if found == nil {
		return nil, fmt.Errorf("a payload of the run %s is not stored", root)
	}
	return found.value, nil
}

func (v *runView) Blob(root, ref string) (value.Value, error) {
	if known, ok := v.store.blobs.get([2]string{root, ref}); ok {
		return known, nil
	}
	text, err := v.BlobJSON(root, ref)
	if err != nil {
		return nil, err
	}
	parsed, err := value.Parse(text)
	if err == nil {
		v.store.blobs.put([2]string{root, ref}, parsed, len(text))
	}
	return parsed, err
}

func (v *runView) NextMessage(runID, name string, after int) (*run.Message, error) {
	return firstBody[run.Message](v.session, "SELECT body FROM run_signals WHERE run_id = ? AND name = ? AND seq > ? ORDER BY seq LIMIT 1", runID, name, after)
}

func (v *runView) HasMessage(runID, name, idempotencyKey string) (bool, error) {
	return v.exists("SELECT 1 FROM run_signals WHERE run_id = ? AND name = ? AND idempotency_key = ?", runID, name, idempotencyKey)
}

func (v *runView) Waiter(runID, name string) (string, error) {
	return v.text("SELECT key FROM run_steps INDEXED BY run_steps_awaiting WHERE run_id = ? AND awaited = ? ORDER BY seq LIMIT 1", runID, name)
}

func (v *runView) List(project tenancy.Project, f run.Filter, paging filter.Paging) (filter.Page[*run.Run], error) {
	q := v.selectFrom("runs", "body")
	if f.Person.UserID != "" {
		q.where("id IN ("+v.idsOfPerson()+")", personArgs(project, f.Person)...)
	}
	scope{project: project.Name(), fromIndex: f.ParentID != "" || f.Person.UserID != ""}.restrict(q, "runs")
	q.whereIs("status", string(f.Status))
	q.whereIs("definition", f.Definition)
	q.whereIs("parent_id", f.ParentID)
	if f.WaitingFor != "" {
		q.where("waiting_for IS NOT NULL AND ? IN ("+v.valuesOf("waiting_for")+")", f.WaitingFor)
	}
	for field, wanted := range f.Correlation {
		q.whereIs("correlation ->> '"+signal.Field(field).String()+"'", wanted)
	}
	q.page("started_at", "id", paging.After, paging.Limit+1)
	rows, err := fetch[body[run.Run]](v.session, q)
	return filter.PageOf(valuesIn(rows), paging.Limit, (*run.Run).Position), err
}

// idsOfPerson restates run.Person.Owns, and takes personArgs.
func (s *session) idsOfPerson() string {
	return "SELECT id FROM runs INDEXED BY runs_by_user WHERE project = ? AND user_id = ? UNION " +
		"SELECT id FROM runs INDEXED BY runs_by_subject WHERE project = ? AND subject IN (" + s.valuesOf("?") + ")"
}

func personArgs(project tenancy.Project, person run.Person) []any {
	return []any{project.Name(), person.UserID, project.Name(), jsonText(person.Subjects)}
}

func (v *runView) StepsAfter(r *run.Run, after, limit int) ([]*run.Step, error) {
	// A run's steps are numbered with no gaps, so this sorts no more rows than it returns.
	return bodies[run.Step](v.session, "SELECT body FROM run_steps WHERE run_id = ? AND seq > ? AND seq <= ? ORDER BY seq", r.ID, after, min(after, r.Steps)+limit)
}

func (v *runView) EventsAfter(r *run.Run, after, limit int) (events []run.Event, _ error) {
	for row, err := range each[body[[]run.Event]](v.session, "SELECT body FROM run_events WHERE run_id = ? AND last_seq > ? ORDER BY last_seq LIMIT ?", r.ID, after, limit) {
		if err != nil {
			return nil, err
		}
		if events = append(events, slices.DeleteFunc(row.value, func(e run.Event) bool { return e.Seq <= after })...); len(events) >= limit {
			return events[:limit], nil
		}
	}
	return events, nil
}
