package sqlstore

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/domain/workflow"
)

type workflowKey struct {
	project, name string
	version       int
}

type workflowRow struct {
	workflow.Version
	text []byte
}

func (r *workflowRow) fields() []any {
	return []any{&r.Project, &r.Name, &r.Number, (*nanos)(&r.CreatedAt), &r.text}
}

const selectWorkflow = "SELECT project, name, version, created_at, body FROM run_definitions WHERE project = ? AND name = ? "

// RegisterWorkflow implements ports.WorkflowRegistry.
func (s *RunStore) RegisterWorkflow(ctx context.Context, project tenancy.Project, w *workflow.Workflow, now time.Time) (version *workflow.Version, created bool, err error) {
	err = s.engine.update(ctx, func(tx *session) error {
		latest, err := first[workflowRow](tx, selectWorkflow+"ORDER BY version DESC LIMIT 1", project.Name(), w.Name)
		if err != nil {
			return err
		}
		version = &workflow.Version{Project: project.Name(), Name: w.Name, Number: 1, CreatedAt: now, Workflow: w}
		if created = latest == nil || !bytes.Equal(latest.text, w.Text); !created {
			version.Number, version.CreatedAt = latest.Number, latest.CreatedAt
			return nil
		}
		if latest != nil {
			version.Number += latest.Number
		}
		_, err = tx.exec("INSERT INTO run_definitions (project, name, version, created_at, body) VALUES (?, ?, ?, ?, ?)",
			version.Project, version.Name, version.Number, now.UnixNano(), w.Text)
		return err
	})
	if err != nil {
		s.workflows.clear() // an update that shared the transaction may have read the version
		return nil, false, err
	}
	s.workflows.put(workflowKey{version.Project, version.Name, version.Number}, version, len(w.Text))
	return version, created, nil
}

// Workflow implements ports.WorkflowRegistry.
func (s *RunStore) Workflow(ctx context.Context, project tenancy.Project, name string, version int) (*workflow.Version, error) {
	return read(ctx, s.db, func(tx *session) (*workflow.Version, error) {
		return (&runView{store: s, session: tx}).Definition(project.Name(), name, version)
	})
}

// Workflows implements ports.WorkflowRegistry.
func (s *RunStore) Workflows(ctx context.Context, project tenancy.Project) (versions []*workflow.Version, _ error) {
	rows, err := read(ctx, s.db, func(tx *session) ([]*workflowRow, error) {
		return all[workflowRow](tx, `SELECT project, name, version, created_at, NULL FROM run_definitions d WHERE project = ?
			AND version = (SELECT max(version) FROM run_definitions WHERE project = d.project AND name = d.name) ORDER BY name`, project.Name())
	})
	for _, row := range rows {
		versions = append(versions, &row.Version)
	}
	return versions, err
}

func (v *runView) Definition(project, name string, version int) (*workflow.Version, error) {
	if version == 0 {
		latest, err := first[single[int]](v.session, "SELECT coalesce(max(version), 0) FROM run_definitions WHERE project = ? AND name = ?", project, name)
		if err != nil {
			return nil, err
		}
		version = latest.value
	}
	key := workflowKey{project, name, version}
	if known, ok := v.store.workflows.get(key); ok {
		return known, nil
	}
	row, err := first[workflowRow](v.session, selectWorkflow+"AND version = ?", project, name, version)
	if row == nil || err != nil {
		return nil, err
	}
	document, err := value.Parse(row.text)
	if err == nil {
		row.Workflow, err = workflow.Parse(document)
	}
	if err != nil { // not wrapped, since it is no fault of this caller's
		return nil, fmt.Errorf("version %d of the workflow %s cannot be read: %s", version, name, err.Error())
	}
	v.store.workflows.put(key, &row.Version, len(row.text))
	return &row.Version, nil
}
