package wire

import "github.com/mcpd/mcpd/domain/audit"

// FromAuditRow converts a row of the audit log.
func FromAuditRow(r audit.Row) AuditRow {
	return AuditRow{
		Seq: r.Seq, Writer: r.Writer, At: r.At, Principal: r.Principal, KeyName: r.KeyName, Subject: r.Subject, Action: r.Action,
		Project: r.Project, Target: r.Target, TraceIDs: list(r.TraceIDs), Outcome: string(r.Outcome), Hash: r.Hash, Detail: JSON(r.Detail),
	}
}

// FromAuditHead converts the end of a chain.
func FromAuditHead(h audit.Head) AuditHead {
	return AuditHead{Writer: h.Writer, Seq: h.Seq, Hash: h.Hash}
}
