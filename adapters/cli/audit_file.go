package cli

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/mcpd/mcpd/adapters/signalfile"
	"github.com/mcpd/mcpd/adapters/wire"
)

var errNotAuditRows = errors.New("it is not a line of an export, a row of the audit log or a page of them")

// auditFile finds the audit rows among a file's documents, and notes how whole the file looks.
type auditFile struct {
	recognized  bool
	pages       int
	hasLastPage bool
}

func (f *auditFile) rows(document signalfile.Document) ([]wire.AuditRow, error) {
	if signal := document.Text("signal"); signal != "" && signal != "audit" {
		f.recognized = f.recognized || signal == "project"
		return nil, nil
	}
	var rowOrPage struct {
		wire.AuditRow
		wire.AuditList
	}
	if json.Unmarshal(document.Body, &rowOrPage) != nil {
		return nil, errNotAuditRows
	}
	rows := rowOrPage.Items
	if rows == nil {
		rows = []wire.AuditRow{rowOrPage.AuditRow}
	}
	// A row that named no project would be repeated in the daemon's default one.
	if slices.ContainsFunc(rows, func(row wire.AuditRow) bool { return row.Action == "" || row.Outcome == "" || row.Project == "" }) {
		return nil, errNotAuditRows
	}
	if f.recognized = true; rowOrPage.Items != nil {
		f.pages++
		f.hasLastPage = f.hasLastPage || rowOrPage.NextCursor == nil
	}
	return rows, nil
}
