package httpapi

import (
	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/signal"
)

func (s *Server) listAudit(r *request) (any, error) {
	in := s.read(r)
	f, paging := audit.Filter{
		Window: in.window(), Seq: int64(get[float64](r.params, "seq")), Principal: r.text("principal"), KeyName: r.text("key_name"),
		Subject: r.text("subject"), Action: r.text("action"), Outcome: audit.Outcome(r.text("outcome")),
	}, in.paging()
	if in.err != nil {
		return nil, in.err
	}
	if target := r.text("target"); target != "" {
		f.Targets = append(s.Redactor.Identifiers(target), target)
		if traceID, _ := signal.TraceID(target); traceID != "" {
			f.Targets = append(f.Targets, traceID, audit.AnyTrace)
		}
	}
	page, err := s.AuditLog.ListAudit(r.ctx, r.project, f, paging)
	return wire.AuditList{Items: wire.Each(page.Items, wire.FromAuditRow), Paged: paged(page.Next)}, err
}

func (s *Server) verifyAudit(r *request) (any, error) {
	found, err := s.VerifyAudit.Run(r.untimed(), r.project)
	verdict := wire.AuditVerdict{Project: r.project.Name(), Intact: found.Broken == nil, Rows: found.Rows, Heads: wire.Each(found.Heads, wire.FromAuditHead)}
	if b := found.Broken; b != nil {
		verdict.Broken = &wire.AuditBreak{Writer: b.Writer, Seq: b.Seq, Problem: string(b.Problem)}
	}
	return verdict, err
}
