package payload_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/mcpd/mcpd/adapters/payload"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

var long = strings.Repeat("history ", 12)

func seal(holdings payload.Holdings, spans ...*signal.Span) payload.Chunk {
	packer := payload.NewPacker(len(spans))
	draft := packer.Draft(spans)
	draft.Claim(holdings)
	return draft.Seal()
}

func frameOf(t *testing.T, text string) []byte {
	encoder, err := zstd.NewWriter(nil)
	fx.NoError(t, err)
	return encoder.EncodeAll([]byte(text), nil)
}

func textOf(t *testing.T, frame []byte) string {
	decoder, err := zstd.NewReader(nil)
	fx.NoError(t, err)
	defer decoder.Close()
	text, err := decoder.DecodeAll(frame, nil)
	fx.NoError(t, err)
	return string(text)
}

func noMore() (bool, error) { return false, nil }

func TestAChunkIsPlainZstdOfJSONLines(t *testing.T) {
	chunk := seal(payload.Holdings{}, fx.Span(1, 1, fx.Saying(long)), fx.Span(1, 2, fx.Saying(long), fx.Output(value.String("@short\n"))))
	lines := slices.Collect(strings.Lines(textOf(t, chunk.Frame)))
	fx.Equal(t, "lines that are JSON", fx.Map(lines, func(line string) bool { return json.Valid([]byte(line)) }), []bool{true, true, true, true})
	fx.Equal(t, "copies", strings.Count(strings.Join(lines, ""), long), 1)
}

// Stored data must open in every later release, so this text never changes.
func TestTheFirstFormatStillOpens(t *testing.T) {
	unpacker := payload.Unpacker{More: noMore}
	fx.NoError(t, unpacker.Add(1, frameOf(t, `["@a","@text"]
["@b",{"resource":{"host":"@h"},"scope":{"name":"sdk"}}]
{"span_id":"0000000000000001","input":["@a"],"output":null,"attributes":{"a":1},"metadata":{"m":2},`+
		`"error":{"type":"T","message":"M","stack":"S"},"events":[{"name":"e","timestamp":"2026-03-02T00:00:00Z","attributes":{"n":3}}],`+
		`"links":[{"trace_id":"t","span_id":"s","attributes":{"n":4}}],"first_token_ns":5,"lends_output":true,"origin":"@b"}
`)))
	got, origin, err := unpacker.Span(1, fx.SpanID(1))
	fx.NoError(t, err)
	fx.Equal(t, "origin", origin, &signal.Origin{Resource: fx.Object(`{"host":"@h"}`), Scope: fx.Object(`{"name":"sdk"}`)})
	fx.Equal(t, "payload", got, signal.Payload{
		Input: fx.JSON(`["@text"]`), Output: value.Null{}, Attributes: fx.Object(`{"a":1}`), Metadata: fx.Object(`{"m":2}`),
		Error:            &signal.Error{Type: "T", Message: "M", Stack: "S"},
		Events:           []signal.Event{{Name: "e", Timestamp: fx.At(0), Attributes: fx.Object(`{"n":3}`)}},
		Links:            []signal.Link{{TraceID: "t", SpanID: "s", Attributes: fx.Object(`{"n":4}`)}},
		TimeToFirstToken: 5, LendsOutput: true,
	})
}

func TestALaterChunkLeansOnAnEarlierOne(t *testing.T) {
	holdings := payload.Holdings{}
	first, second := seal(holdings, fx.Span(1, 1, fx.Saying(long))), seal(holdings, fx.Span(1, 2, fx.Saying(long)))
	if strings.Contains(textOf(t, second.Frame)+second.Words, "history") || !strings.Contains(first.Words, "history ") {
		t.Error("the history was not stored and indexed just once")
	}

	unpacker := payload.Unpacker{More: noMore}
	fx.NoError(t, unpacker.Add(2, second.Frame))
	if _, _, err := unpacker.Span(2, fx.SpanID(2)); err == nil {
		t.Error("a reference to nothing was read")
	}
	unpacker.More = func() (bool, error) { return !unpacker.Has(1), unpacker.Add(1, first.Frame) }
	got, _, err := unpacker.Span(2, fx.SpanID(2))
	fx.NoError(t, err)
	fx.Equal(t, "input", value.Text(got.Input), long)
}

func TestTextThatSpellsAReferenceStaysText(t *testing.T) {
	definition, _, _ := strings.Cut(textOf(t, seal(payload.Holdings{}, fx.Span(1, 1, fx.Saying(long))).Frame), "\n")
	reference := fx.JSON(definition).(value.Array)[0]
	unpacker := payload.Unpacker{More: noMore}
	fx.NoError(t, unpacker.Add(1, seal(payload.Holdings{}, fx.Span(1, 1, fx.Saying(long), fx.Output(reference))).Frame))
	got, _, err := unpacker.Span(1, fx.SpanID(1))
	fx.NoError(t, err)
	fx.Equal(t, "output", got.Output, reference)
}

func TestDamageIsAnErrorThatQuotesNothing(t *testing.T) {
	cutOff := frameOf(t, `{"span_id":"0000000000000001","input":"private`)
	for name, frame := range map[string][]byte{"not zstd": []byte("private"), "a cut frame": cutOff[:len(cutOff)-5], "cut JSON": cutOff} {
		unpacker := payload.Unpacker{More: noMore}
		spanErr := unpacker.Add(1, frame)
		if spanErr == nil {
			_, _, spanErr = unpacker.Span(1, fx.SpanID(1))
		}
		_, recordErr := payload.UnpackRecord(signal.KindLog, signal.Header{}, frame)
		for _, err := range []error{spanErr, recordErr} {
			if err == nil || strings.Contains(err.Error(), "private") {
				t.Errorf("%s: error %v", name, err)
			}
		}
	}
}
