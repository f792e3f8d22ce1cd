package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/adapters/signalfile"
	"github.com/mcpd/mcpd/adapters/wire"
)

const (
	maxBatchLines = 1000 // as many rejections as an answer lists
	maxBatchBytes = 2 << 20
)

var errUnknownSignal = errors.New(`"signal" must be span, log, metric, score, feedback or aspect_note, ` +
	`unless a whole-project export's first line ({"signal":"project",…}) comes before it`)

// batchLists names a native batch's list for each kind of signal.
var batchLists = func() map[string]string {
	lists := map[string]string{}
	for list, kind := range wire.Lists {
		lists[string(kind)] = list
	}
	return lists
}()

// batch is the lines of one file that wait to be sent together.
type batch struct {
	wholeProject string // where they are restored to, if they are of a whole-project export
	lines        []batchLine
	size         int
}

type batchLine struct {
	place  signalfile.Place
	signal string
	text   []byte
}

func (b *batch) hasRoomFor(record signalfile.Record) bool {
	return len(b.lines) < maxBatchLines && b.size+len(record.Body) <= maxBatchBytes
}

func (b *batch) add(record signalfile.Record, withoutProject bool) error {
	var dropped []string
	if withoutProject && record.Signal != "audit" { // an audit row's hash covers its project
		dropped = append(dropped, "project")
	}
	switch {
	case b.wholeProject != "" && record.Form != signalfile.ExportLine:
		return errors.New("a native batch cannot follow a whole-project export in one file")
	case b.wholeProject == "" && batchLists[record.Signal] == "":
		return errUnknownSignal
	case b.wholeProject == "":
		dropped = append(dropped, "signal")
	}
	b.lines = append(b.lines, batchLine{place: record.Place, signal: record.Signal, text: record.Without(dropped...)})
	b.size += len(record.Body)
	return nil
}

func (b *batch) firstPlaceOr(otherwise signalfile.Place) signalfile.Place {
	if len(b.lines) == 0 {
		return otherwise
	}
	return b.lines[0].place
}

func (b batch) halves() (first, second batch) {
	first, second = b, b
	first.lines, second.lines = b.lines[:len(b.lines)/2], b.lines[len(b.lines)/2:]
	return first, second
}

func (b batch) asLines() []byte {
	var pieces [][]byte
	for _, line := range b.lines {
		pieces = append(pieces, line.text, []byte("\n"))
	}
	return slices.Concat(pieces...)
}

// asNativeBatch joins the lines as text, which leaves every number as it was written.
func (b batch) asNativeBatch() []byte {
	lists := b.bySignal()
	var pieces [][]byte
	opening := "{"
	for _, signal := range slices.Sorted(maps.Keys(lists)) {
		before := fmt.Appendf(nil, "%s%q:[", opening, batchLists[signal])
		for _, line := range lists[signal] {
			pieces, before = append(pieces, before, line.text), []byte(",")
		}
		opening = "],"
	}
	return slices.Concat(append(pieces, []byte("]}"))...)
}

func (b batch) bySignal() map[string][]batchLine {
	lists := map[string][]batchLine{}
	for _, line := range b.lines {
		lists[line.signal] = append(lists[line.signal], line)
	}
	return lists
}

// placeOf finds a rejected line. A native batch counts within each list, and a restore counts lines.
func (b batch) placeOf(rejection wire.Rejection) signalfile.Place {
	index := rejection.Index
	for _, line := range b.lines {
		if b.wholeProject == "" && line.signal != rejection.Signal {
			continue
		}
		if index == 0 {
			return line.place
		}
		index--
	}
	return signalfile.Place{}
}
