package e2e

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// outline gives a line for each item: its fields that are named and not empty, with span ids as the spans' names.
func outline(items, spans []object, fields string) (lines []string) {
	for _, item := range items {
		var parts []string
		for field := range strings.FieldsSeq(fields) {
			var value any = item
			for step := range strings.SplitSeq(field, ".") {
				members, _ := value.(object)
				value = members[step]
			}
			if i := slices.IndexFunc(spans, func(s object) bool { return s["span_id"] == value }); i >= 0 {
				value = spans[i]["name"]
			}
			if text, _ := json.Marshal(value); !slices.Contains([]string{"null", "[]", "{}", "0"}, string(text)) {
				parts = append(parts, field+"="+strings.ReplaceAll(string(text), `"`, ""))
			}
		}
		lines = append(lines, strings.Join(parts, " "))
	}
	slices.Sort(lines)
	return lines
}

func wantLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	slices.Sort(want)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

const helpdeskFields = "name type parent_span_id error.message model provider usage.input_tokens usage.output_tokens usage.cached_input_tokens tags metadata attributes"

var helpdeskSpans = []string{
	"name=helpdesk type=agent_run tags=[support] metadata={plan:pro}",
	"name=search_policies type=retrieval parent_span_id=helpdesk",
	"name=plan type=model_generation parent_span_id=helpdesk model=gpt-4o provider=openai usage.input_tokens=120 usage.output_tokens=5",
	"name=find_order type=tool_call parent_span_id=helpdesk",
	"name=track_parcel type=tool_call parent_span_id=helpdesk error.message=the carrier did not answer",
	"name=reply type=model_generation parent_span_id=helpdesk model=gpt-4o-mini provider=openai usage.input_tokens=180 usage.output_tokens=6 usage.cached_input_tokens=64",
}

func TestTheSDKsRecordTheSameAgentRunAlike(t *testing.T) {
	t.Parallel()
	d := start(t, "--ingest-key=sender")
	eachSDK(t, func(t *testing.T, language string, program sdkProgram) {
		wantLines(t, []string{program.run(t, "helpdesk", d.url, "MCPD_API_KEY=sender", "MCPD_PROJECT="+language)}, "It arrives in two days.\n")
		within := "?user_id=ann@example.com&session_id=chat-7&service_name=helpdesk&environment=example&project=" + language
		wantLines(t, outline(d.list("/traces"+within), nil, "name span_count model_calls tool_calls unpriced_calls"), "name=helpdesk span_count=6 model_calls=2 tool_calls=2")
		spans := d.list("/spans" + within)
		wantLines(t, outline(spans, spans, helpdeskFields), helpdeskSpans...)
		wantLines(t, outline(spans, nil, "name input output"),
			"name=helpdesk input={question:Where is my jacket?} output=It arrives in two days.",
			"name=search_policies input={query:delivery times} output=[{id:shipping,text:Parcels take three days.}]",
			"name=plan input=[{parts:[{content:Where is my jacket?,type:text}],role:user}] output=[{parts:[{content:Look the order up.,type:text}],role:assistant}]",
			"name=find_order input={order:A-1042} output={eta:Tuesday}",
			"name=track_parcel input={parcel:P-77}",
			"name=reply input=[{parts:[{content:Where is my jacket?,type:text}],role:user}] output=[{parts:[{content:It arrives in two days.,type:text}],role:assistant}]",
		)
		for _, s := range spans {
			if streamed := s["time_to_first_token_ms"] != nil; streamed != (s["name"] == "reply") {
				t.Errorf("%s has the time to first token %v", s["name"], s["time_to_first_token_ms"])
			}
		}
		records := slices.Concat(d.list("/logs"+within), d.list("/scores"+within), d.list("/feedback"+within))
		wantLines(t, outline(records, spans, "span_id level message fields name value reason comment"),
			"span_id=find_order level=info message=order found fields={warehouse:north}",
			"span_id=helpdesk name=resolved value=1 reason=gave a date",
			"span_id=helpdesk name=thumbs value=true comment=Quick!",
		)
	})
}

func TestTheSDKsFirstTraceArrives(t *testing.T) {
	t.Parallel()
	eachSDK(t, func(t *testing.T, _ string, program sdkProgram) {
		d := start(t)
		wantLines(t, []string{program.run(t, "first-trace", d.url)}, "")
		wantLines(t, outline(d.list("/spans"), nil, "name type input output"), "name=hello type=agent_run input=Where is my order? output=It arrives on Tuesday.")
		d.stop()
		if said := program.run(t, "first-trace", d.url); !strings.Contains(said, "is mcpd running there?") {
			t.Errorf("with the daemon down it said %q", said)
		}
	})
}

func TestTheSDKsKeepPayloadsOffTheWire(t *testing.T) {
	t.Parallel()
	eachSDK(t, func(t *testing.T, _ string, program sdkProgram) {
		d := start(t)
		target, err := url.Parse(d.url)
		must(t, err)
		var wire sync.Map
		relay := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			request, _ := httputil.DumpRequest(r, true)
			wire.Store(string(request), true)
			httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
		}))
		defer relay.Close()
		program.run(t, "helpdesk", relay.URL, "MCPD_CAPTURE_PAYLOADS=false")

		var sent strings.Builder
		for request := range wire.Range {
			sent.WriteString(request.(string))
		}
		for _, text := range []string{"jacket", "delivery", "Parcels", "Look the order", "arrives", "two days", "P-77", "A-1042", "Tuesday"} {
			if optedIn := text == "A-1042" || text == "Tuesday"; strings.Contains(sent.String(), text) != optedIn {
				t.Errorf("%q on the wire: %v, want %v", text, !optedIn, optedIn)
			}
		}
		spans := d.list("/spans?user_id=ann@example.com")
		wantLines(t, outline(spans, spans, helpdeskFields), helpdeskSpans...)
		wantLines(t, slices.Compact(outline(spans, nil, "input output")), "", "input={order:A-1042} output={eta:Tuesday}")
	})
}

func readSource(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile("../../" + path)
	must(t, err)
	return string(text)
}

func TestTheSDKsWithholdTheSameAttributes(t *testing.T) {
	list := regexp.MustCompile("(?s)\nmcpd.span.type .*?\n[`\"]")
	kept := func(path string) []string {
		return strings.Fields(strings.TrimRight(list.FindString(readSource(t, path)), "`\""))
	}
	inGo := slices.Sorted(slices.Values(kept("sdk/go/payloads.go")))
	if len(inGo) < 50 {
		t.Fatalf("only these names were read: %q", inGo)
	}
	wantLines(t, inGo, kept("sdk/python/src/mcpd/_payloads.py")...)
	wantLines(t, inGo, kept("sdk/typescript/src/payloads.ts")...)
}

func TestTheSDKsDocsQuoteTheExamplesAsTheyAre(t *testing.T) {
	quotation := regexp.MustCompile("(?s)<!-- (sdk/\\S+) -->\n```\\w+\n(.*?)```")
	for _, page := range []string{"docs/sdks.md", "sdk/python/README.md", "sdk/typescript/README.md", "sdk/go/README.md"} {
		quoted := quotation.FindAllStringSubmatch(readSource(t, page), -1)
		if len(quoted) == 0 {
			t.Errorf("%s quotes no example", page)
		}
		for _, q := range quoted {
			if !strings.Contains(readSource(t, q[1]), q[2]) {
				t.Errorf("%s quotes lines that are not in %s", page, q[1])
			}
		}
	}
}
