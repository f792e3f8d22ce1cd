package httpapi

import (
	"bytes"

	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/app/ingest"
	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/signal"
)

// restoration is an import's lines, sorted by where they go, each with its place in the body.
type restoration struct {
	result        ingest.Result
	marks         []erasure.Mark
	signals       []signal.Signal
	signalLines   map[signal.Kind][]int
	rows          []audit.Row
	rowLines      []int
	documents     []document.Document
	documentLines []int
}

func (s *Server) importLines(r *request) (any, error) {
	body, err := s.admit(r)
	if err != nil {
		return nil, err
	}
	if bytes.Count(body, []byte{'\n'}) > signal.MaxSignals {
		return nil, fault.New(fault.TooLarge, "the body has over %d lines; send smaller batches", signal.MaxSignals)
	}
	if err := wire.CheckValueCount(body); err != nil {
		return nil, err
	}
	in := s.sortLines(body)
	if len(in.marks) > 0 {
		if err := s.Ledger.RestoreMarks(r.ctx, r.project, in.marks); err != nil {
			return nil, err
		}
	}
	stored, err := s.Ingest.Run(r.ctx, ingest.Request{Caller: r.caller, Project: r.project.Name(), Signals: in.signals, Restore: true})
	if err != nil {
		return nil, err
	}
	leftOut, err := s.Quality.Archive.RestoreDocuments(r.untimed(), r.project, in.documents)
	if err != nil {
		return nil, err
	}
	refused, err := s.AuditRestorer.RestoreAudit(r.untimed(), r.project, in.rows)
	if err != nil {
		return nil, err
	}

	in.result.Accepted += len(in.marks) + stored.Accepted + len(in.documents) - len(leftOut) + len(in.rows) - len(refused)
	in.result.RejectedCount += stored.RejectedCount - len(stored.Rejected)
	for _, rejection := range stored.Rejected {
		rejection.Index = in.signalLines[rejection.Kind][rejection.Index]
		in.result.Reject(rejection)
	}
	for i, d := range in.documents {
		if leftOut[i] != nil {
			in.result.Reject(ingest.Rejection{Kind: signal.Kind(d.Kind), Index: in.documentLines[i], Reason: leftOut[i]})
		}
	}
	for _, i := range refused {
		in.result.Reject(ingest.Rejection{Kind: "audit", Index: in.rowLines[i], Reason: audit.ErrOutOfChain})
	}
	return fromResult(in.result), nil
}

func (s *Server) sortLines(body []byte) *restoration {
	in := &restoration{signalLines: map[signal.Kind][]int{}}
	for place, text := range bytes.Split(body, []byte{'\n'}) {
		if len(bytes.TrimSpace(text)) == 0 {
			continue
		}
		switch line, err := wire.ReadLine(text); {
		case err != nil:
			in.result.Reject(ingest.Rejection{Kind: "line", Index: place, Reason: err})
		case line.Signal != nil:
			in.signals = append(in.signals, line.Signal)
			in.signalLines[line.Signal.Kind()] = append(in.signalLines[line.Signal.Kind()], place)
		case line.Mark != nil:
			line.Mark.UserID = s.Redactor.Identifier(line.Mark.UserID)
			in.marks = append(in.marks, *line.Mark)
		case line.Document != nil:
			in.documents, in.documentLines = append(in.documents, *line.Document), append(in.documentLines, place)
		case line.Audit != nil:
			in.rows, in.rowLines = append(in.rows, *line.Audit), append(in.rowLines, place)
		}
	}
	return in
}
