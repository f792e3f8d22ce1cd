package httpapi

import (
	"iter"

	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/signal"
)

func signalLines(signals iter.Seq2[signal.Signal, error]) iter.Seq2[wire.Line, error] {
	return linesOf(signals, func(s signal.Signal) wire.Line { return wire.Line{Signal: s} })
}

func documentLines(documents iter.Seq2[document.Document, error]) iter.Seq2[wire.Line, error] {
	return linesOf(documents, func(d document.Document) wire.Line { return wire.Line{Document: &d, Traces: d.Links()} })
}

func linesOf[T any](items iter.Seq2[T, error], line func(T) wire.Line) iter.Seq2[wire.Line, error] {
	return func(yield func(wire.Line, error) bool) {
		for item, err := range items {
			if err != nil {
				yield(wire.Line{}, err)
				return
			}
			if !yield(line(item), nil) {
				return
			}
		}
	}
}

func joined(parts ...iter.Seq2[wire.Line, error]) iter.Seq2[wire.Line, error] {
	return func(yield func(wire.Line, error) bool) {
		for _, part := range parts {
			for line, err := range part {
				if !yield(line, err) || err != nil {
					return
				}
			}
		}
	}
}
