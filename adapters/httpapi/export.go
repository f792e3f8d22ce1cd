package httpapi

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/filter"
)

func (s *Server) exportSignals(r *request) (any, error) {
	in := s.read(r)
	f := in.traces()
	if in.err != nil {
		return nil, in.err
	}
	return nil, s.streamExport(r, signalLines(s.ExportSignals.Run(r.untimed(), r.project, f)))
}

// exportProject puts the marks first, so that an import that stops half-way has left nothing that cannot be erased.
func (s *Server) exportProject(r *request) (any, error) {
	ctx, project := r.untimed(), r.project
	heads, err := s.AuditLog.AuditHeads(ctx, project)
	if err != nil {
		return nil, err
	}
	parts := []iter.Seq2[wire.Line, error]{
		func(yield func(wire.Line, error) bool) { yield(wire.Line{Project: project.Name()}, nil) },
		linesOf(s.Ledger.Marks(ctx, project), func(m erasure.Mark) wire.Line { return wire.Line{Mark: &m} }),
		signalLines(s.ExportSignals.Run(ctx, project, filter.Traces{})),
		documentLines(s.Quality.Archive.ExportDocuments(ctx, project, nil)),
	}
	for _, head := range heads {
		parts = append(parts, linesOf(s.AuditLog.AuditChain(ctx, project, head.Writer), func(row audit.Row) wire.Line { return wire.Line{Audit: &row} }))
	}
	return nil, s.streamExport(r, joined(parts...))
}

func (s *Server) streamExport(r *request, lines iter.Seq2[wire.Line, error]) error {
	err := s.stream(r, lines)
	if slices.Contains(r.served, audit.AnyTrace) {
		r.filter = s.describeFilter(r.params)
	}
	return err
}

// describeFilter hashes ids and search text: an audit row is never erased, and they may name a person.
func (s *Server) describeFilter(p params) string {
	words := []string{"filter:"}
	for _, name := range slices.Sorted(maps.Keys(p)) {
		v := p[name]
		if t, ok := v.(time.Time); ok {
			v = t.Format(time.RFC3339Nano)
		} else if name == "q" || strings.HasSuffix(name, "_id") {
			v = s.Redactor.Identifier(p.text(name))
		}
		if name != "project" {
			words = append(words, fmt.Sprintf("%s=%v", name, v))
		}
	}
	if len(words) == 1 {
		words = append(words, "none")
	}
	return strings.Join(words, " ")
}
