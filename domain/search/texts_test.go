package search_test

import (
	"testing"

	"github.com/mcpd/mcpd/domain/search"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestAllThatAMessageSaysIsSearched(t *testing.T) {
	output, err := value.Parse(`[{"role":"assistant","parts":[{"type":"text","content":"sorry"}],
		"refusal":"cannot help","additional_kwargs":{"reasoning_content":"unsafe"},"finish_reason":"stop"}]`)
	if err != nil {
		t.Fatal(err)
	}
	texts := search.SpanTexts(nil, &signal.Span{Payload: signal.Payload{Output: output}})
	for query, want := range map[string]bool{"sorry": true, `"cannot help"`: true, "unsafe": true, "assistant": false, "stop": false, "refusal": false} {
		fx.Equal(t, query, fx.Query(query).Matches(texts), want)
	}
}

func TestTextIsFoundAsItReads(t *testing.T) {
	for query, text := range map[string]string{
		`"total 100"`: `{'a': 'total\xa0100'}`, "café": `'caf\xe9'`, "thanks": `'\U0001f600thanks'`, "istanbul": "İstanbul", "İZMİR": "izmir",
	} {
		fx.Equal(t, query, fx.Query(query).Matches([]string{text}), true)
	}
}
