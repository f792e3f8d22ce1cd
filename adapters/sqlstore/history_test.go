package sqlstore_test

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/mcpd/mcpd/adapters/sqlstore"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/filter"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

var systemPrompt = strings.Repeat("Be helpful and brief. ", 10)

// copiesOf counts a text in the chunks, opened as an auditor would.
func copiesOf(t *testing.T, path, text string) (copies int) {
	t.Helper()
	decoder, err := zstd.NewReader(nil)
	fx.NoError(t, err)
	defer decoder.Close()
	rows, err := connect(t, path).QueryContext(t.Context(), "SELECT body FROM chunks")
	fx.NoError(t, err)
	defer rows.Close()
	for rows.Next() {
		var frame []byte
		fx.NoError(t, rows.Scan(&frame))
		lines, err := decoder.DecodeAll(frame, nil)
		fx.NoError(t, err)
		copies += bytes.Count(lines, []byte(text))
	}
	fx.NoError(t, rows.Err())
	return copies
}

// writeAtOnce sends spans 1 to n of trace 1, each with the system prompt and in a request of its own.
func writeAtOnce(t *testing.T, store *sqlstore.Store, n int, name func(span int) string) []error {
	errs := make([]error, n)
	var wg sync.WaitGroup
	for i := range errs {
		wg.Go(func() {
			errs[i] = fx.TryWrite(t.Context(), store, shop, fx.Span(1, i+1, fx.Named(name(i+1)), fx.Saying(systemPrompt)))
		})
	}
	wg.Wait()
	return errs
}

func TestHistoryIsKeptOnceForEachTrace(t *testing.T) {
	path := newPath(t)
	store := openStore(t, path)
	for span := 1; span <= 5; span++ {
		fx.Write(t, store, shop, fx.Span(1, span, fx.Saying(systemPrompt)), fx.Span(2, span, fx.Output(fx.Said("assistant", systemPrompt))))
	}
	fx.Equal(t, "copies", copiesOf(t, path, systemPrompt), 2)
}

func TestHistoryIsKeptOnceWhenRequestsRace(t *testing.T) {
	path := newPath(t)
	store := openStore(t, path)
	fx.NoError(t, errors.Join(writeAtOnce(t, store, 32, strconv.Itoa)...))
	fx.Equal(t, "copies", copiesOf(t, path, systemPrompt), 1)
	fx.Equal(t, "inputs", inputs(t, store), slices.Repeat([]string{systemPrompt}, 32))
}

const refuseDoomedSpans = `CREATE TRIGGER refuse BEFORE INSERT ON spans WHEN NEW.name = 'doomed' BEGIN SELECT RAISE(ABORT, 'no room'); END`

func TestAFailedWriteLeavesNothingForLaterOnesToLeanOn(t *testing.T) {
	path := newPath(t)
	store := openStore(t, path)
	execute(t, path, refuseDoomedSpans)
	fx.Write(t, store, shop, fx.Span(1, 1, fx.Saying("hello")))

	err := fx.TryWrite(t.Context(), store, shop, fx.Span(1, 2, fx.Saying(systemPrompt)), fx.Span(2, 1, fx.Named("doomed"), fx.Saying(systemPrompt)))
	if !fault.Is(err, fault.Unavailable) || strings.Contains(err.Error(), "no room") {
		t.Fatalf("error %v, want unavailable with its cause hidden", err)
	}
	fx.Equal(t, "inputs after the failure", inputs(t, store), []string{"hello"})

	for span := 3; span <= 5; span++ {
		fx.Write(t, store, shop, fx.Span(1, span, fx.Saying(systemPrompt)), fx.Span(2, span, fx.Saying(systemPrompt)))
	}
	fx.Equal(t, "inputs", inputs(t, store), []string{"hello", systemPrompt, systemPrompt, systemPrompt})
	found, err := store.ListSpans(t.Context(), shop, filter.Spans{Traces: filter.Traces{Text: fx.Query("helpful")}}, filter.Paging{Limit: 10})
	fx.NoError(t, err)
	fx.Equal(t, "spans found", len(found.Items), 6)
}

func TestWritesQueuedBehindAFailedOneStayReadable(t *testing.T) {
	path := newPath(t)
	store := openStore(t, path)
	execute(t, path, refuseDoomedSpans)
	errs := writeAtOnce(t, store, 64, func(span int) string {
		if span%16 == 0 {
			return "doomed"
		}
		return "step"
	})
	fx.Write(t, store, shop, fx.Span(1, 100, fx.Saying(systemPrompt)))

	want := []string{systemPrompt}
	for i, err := range errs {
		if err == nil && (i+1)%16 != 0 {
			want = append(want, systemPrompt)
		} else if !fault.Is(err, fault.Unavailable) {
			t.Errorf("span %d: error %v, want unavailable", i+1, err)
		}
	}
	fx.Equal(t, "inputs of the acknowledged spans", inputs(t, store), want)
}

// Damage shows what a write reads: it would fail on any of these rows.
func TestAddingASpanReadsNeitherPayloadsNorSiblings(t *testing.T) {
	path := newPath(t)
	store := openStore(t, path)
	fx.Write(t, store, shop, fx.Span(1, 1), fx.Span(1, 2, fx.Under(1), fx.Call("m", 1, 1), fx.Saying(systemPrompt)))
	execute(t, path, `UPDATE chunks SET body = x'00'; UPDATE spans SET tags = 'not JSON' WHERE parent_span_id IS NOT NULL`)
	fx.Write(t, store, shop, fx.Span(1, 3, fx.Under(1), fx.Call("m", 1, 1), fx.Saying(systemPrompt)))
	page, err := store.ListTraces(t.Context(), shop, filter.Traces{}, filter.Newest, filter.Paging{Limit: 1})
	fx.NoError(t, err)
	fx.Equal(t, "calls", page.Items[0].ModelCalls, 2)
}
