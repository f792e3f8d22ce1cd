package conventions_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpd/mcpd/adapters/otlp/conventions"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil { // the command line overrides it
		panic(err)
	}
	os.Exit(m.Run())
}

var (
	memberNames = strings.Fields(`role content parts type text messages message choices input output system tool_calls function
		name id arguments response result value kwargs data toolRequest image_url url finish_reason generation_info usage model`)
	memberWords = strings.Fields(`user assistant tool system ai text json tool_call tool_result function image constructor`)
)

// drawContent returns JSON made of the words that messages use, with a numbered secret in some objects.
func drawContent(t *rapid.T, depth int, secrets *int) value.Value {
	switch shape := rapid.IntRange(0, 4).Draw(t, "shape"); {
	case depth == 0 || shape == 0:
		return value.String(rapid.SampledFrom(memberWords).Draw(t, "word"))
	case shape == 1:
		return value.Array{drawContent(t, depth-1, secrets), drawContent(t, depth-1, secrets)}
	}
	var object value.Object
	for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(memberNames), 1, 4, rapid.ID).Draw(t, "names") {
		object = object.With(name, drawContent(t, depth-1, secrets))
	}
	if rapid.Bool().Draw(t, "secret") {
		*secrets++
		object = object.With("api_key", value.String(fmt.Sprintf("secret-%d.", *secrets)))
	}
	return object
}

func TestNamedValueKeepsItsName(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			var secrets int
			name := rapid.SampledFrom([]string{"gen_ai.input.messages", "output.value", "gen_ai.system_instructions"}).Draw(t, "attribute")
			span := call(conventions.NewMapper(), name, jsonOf(drawContent(t, 3, &secrets)))
			stored := strings.ReplaceAll(brief(value.Array{span.Input, span.Output, span.Attributes}), `\`, "")
			for i := 1; i <= secrets; i++ {
				secret := fmt.Sprintf("secret-%d.", i)
				if copies := strings.Count(stored, secret); copies == 0 || copies != strings.Count(stored, "api_key:"+secret) {
					t.Fatalf("%s is lost or has lost its name in %s", secret, stored)
				}
			}
		}
	})
}

func TestEarlierSpansChangeNothing(t *testing.T) {
	items := rapid.SampledFrom([]string{
		`{"role":"user","content":"hi"}`, `{"role":"tool","content":"{\"a\":1}"}`, `{"type":"function_call","name":"f"}`, `"text"`, `{"cut":`,
	})
	rapid.Check(t, func(t *rapid.T) {
		mapper, history := conventions.NewMapper(), rapid.SliceOfN(items, 1, 8).Draw(t, "history")
		for range 5 {
			text := "[" + strings.Join(history[:rapid.IntRange(1, len(history)).Draw(t, "length")], ",") + "]"
			got, want := call(mapper, "gen_ai.input.messages", text), call(conventions.NewMapper(), "gen_ai.input.messages", text)
			if jsonOf(got.Input) != jsonOf(want.Input) {
				t.Fatalf("got %s, want %s", jsonOf(got.Input), jsonOf(want.Input))
			}
		}
	})
}

func checkMessages(t *testing.T, content value.Value) {
	t.Helper()
	messages, ok := content.(value.Array)
	for _, message := range messages {
		parts, hasParts := value.At(message, "parts").(value.Array)
		ok = ok && hasParts && value.Text(value.At(message, "role")) != ""
		for _, part := range parts {
			ok = ok && value.Text(value.At(part, "type")) != ""
		}
	}
	if content != nil && !ok {
		t.Fatalf("not a list of messages: %s", jsonOf(content))
	}
}

func FuzzSpan(f *testing.F) {
	for _, request := range requests {
		f.Add(chat + "input.value=" + strings.Join(strings.Fields(request), " "))
	}
	f.Add(chat + "gen_ai.prompt.0.content=a\ngen_ai.completion.0.tool_calls.0.name=f\n" + `output.value={"choices":[{"message":{"content":"a"}}],"usage":{}}`)
	f.Add("ai.operationId=doStream\nai.response.toolCalls=[{}]\nmastra.span.type=model_step\n" + `langfuse.observation.usage_details={"input":1}`)
	f.Fuzz(func(t *testing.T, attributes string) {
		span := spanCase{attributes: attributes, events: []signal.Event{event("gen_ai.choice", attributes)}}.mapped()
		if span.Type == signal.ModelGeneration {
			checkMessages(t, span.Input)
			checkMessages(t, span.Output)
		}
	})
}

func FuzzLog(f *testing.F) {
	f.Add("gen_ai.choice", `{"index":0,"message":{"tool_calls":[{"function":{"name":"f"}}]}}`, "user.id=al")
	f.Add("gen_ai.tool.message", "", `content=[{"text":"a"}]`)
	f.Fuzz(func(t *testing.T, name, body, attributes string) {
		log := &signal.Log{Fields: attributesOf(attributes)}
		conventions.NewMapper().Log(log, name, value.String(body))
		checkMessages(t, log.Input)
		checkMessages(t, log.Output)
	})
}
