package trace_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestPreviewOf(t *testing.T) {
	call := func(input, output value.Array) *signal.Span {
		return fx.Span(1, 2, fx.Call("m", 1, 1), fx.Input(input), fx.Output(output))
	}
	asksForTool := value.Array{signal.Message("assistant", signal.ToolCallPart("1", "fetch", nil))}
	for name, tc := range map[string]struct {
		spans []*signal.Span
		want  trace.Preview
	}{
		"no spans": {},
		"the first call's last question and the last answer": {[]*signal.Span{
			fx.Span(1, 1, fx.Saying("root")),
			call(slices.Concat(fx.Said("user", "old"), fx.Said("user", "new"), fx.Said("system", "rules")), fx.Said("assistant", "thinking")),
			call(fx.Said("user", "later"), fx.Said("assistant", "done")),
			call(nil, asksForTool),
		}, trace.Preview{Question: "new", Answer: "done"}},
		"with no call, the first span": {
			[]*signal.Span{fx.Span(1, 1, fx.Input(fx.JSON(`{"a": 1}`)), fx.Output(value.Int(2)))}, trace.Preview{Question: `{"a":1}`, Answer: "2"},
		},
		"cut after 200 characters": {
			[]*signal.Span{call(fx.Said("user", strings.Repeat("東", 201)), fx.Said("assistant", strings.Repeat("東", 200)))},
			trace.Preview{Question: strings.Repeat("東", 200) + "…", Answer: strings.Repeat("東", 200)},
		},
	} {
		fx.Equal(t, name, trace.PreviewOf(tc.spans), tc.want)
	}
}
