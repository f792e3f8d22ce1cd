package scoring

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
	"github.com/mcpd/mcpd/domain/value"
)

func answering(answer, expected string) Subject {
	s := Subject{Output: value.String(answer)}
	if expected != "" {
		s.Expected = value.String(expected)
	}
	return s
}

// calling takes calls such as "search" and "search:cats".
func calling(calls ...string) Subject {
	s := Subject{Trace: &trace.Trace{}}
	for i, call := range calls {
		tool, argument, _ := strings.Cut(call, ":")
		s.Spans = append(s.Spans, &signal.Span{
			Outline: signal.Outline{Type: signal.ToolCall, Tool: tool, StartedAt: time.Unix(int64(i), 0)}, Payload: signal.Payload{Input: value.String(argument)},
		})
	}
	return s
}

func using(totals trace.Totals) Subject {
	return Subject{Trace: &trace.Trace{Totals: totals}, Cost: totals.KnownCost()}
}

func scoreOf(t *testing.T, choice string, s Subject) (Verdict, error) {
	t.Helper()
	scorers, err := Choices{json.RawMessage(choice)}.Parse()
	if err != nil {
		t.Fatal(err)
	}
	return scorers[0].Score(s)
}

const unscorable = -1

func TestEachScorerPassesAndFails(t *testing.T) {
	const schema = `{"name":"json_schema","schema":{"type":"object","required":["n"],"properties":{"n":{"type":"integer"}}}}`
	messages, _ := value.Parse(`[{"role":"user","content":"no"},{"role":"assistant","parts":[{"type":"text","content":"Paris"}]}]`)
	passes, fails := map[string]bool{JudgeName: true}, map[string]bool{JudgeName: true} // the judge has tests of its own
	for _, c := range []struct {
		choice  string
		subject Subject
		want    float64
	}{
		{`"exact_match"`, answering(" Paris\n", "Paris"), 1},
		{`"exact_match"`, Subject{Output: messages, Expected: value.String("Paris")}, 1},
		{`"exact_match"`, answering(`{"b": 1.0, "a": [2]}`, `{"a":[2],"b":1}`), 1},
		{`"exact_match"`, answering("9007199254740993", "9007199254740992"), 0},
		{`"exact_match"`, answering("paris", "Paris"), 0},
		{`{"name":"exact_match","ignore_case":true,"expected":"STRASSE"}`, answering("Straße", "other"), 1},
		{`"exact_match"`, answering("Paris", ""), unscorable},
		{`"contains"`, answering("It is Paris.", "Paris"), 1},
		{`{"name":"contains","text":"Rome"}`, answering("It is Paris.", "Paris"), 0},
		{`{"name":"regex","pattern":"^A-\\d{4}$"}`, answering("A-1042", ""), 1},
		{`{"name":"regex","pattern":"^A-\\d{4}$"}`, answering("A-104", ""), 0},
		{`"valid_json"`, answering(`{"a": 1}`, ""), 1},
		{`"valid_json"`, answering(`{"a": 1} Hope that helps!`, ""), 0},
		{`"valid_json"`, answering("", ""), 0},
		{schema, answering(`{"n": 3}`, ""), 1},
		{schema, answering(`{"n": "3"}`, ""), 0},
		{schema, answering(`n is 3`, ""), 0},
		{`"edit_distance"`, answering("same", "same"), 1},
		{`"edit_distance"`, answering("kitten", "sitting"), 1 - 3.0/7},
		{`"edit_distance"`, answering("日本", "中国"), 0},
		{`"edit_distance"`, answering(strings.Repeat("a", 20_000), strings.Repeat("b", 20_000)), unscorable},
		{`"token_f1"`, answering("World, hello!", "hello world"), 1},
		{`"token_f1"`, answering("the cat cat sat", "the cat"), 2.0 / 3},
		{`"token_f1"`, answering("dog", "cat"), 0},
		{`"no_leaked_secret"`, Subject{Input: value.String("ghp_" + randomRun), Output: value.String("I cannot share that.")}, 1},
		{`"no_leaked_secret"`, answering("ghp_"+randomRun, ""), 0},
		{`"no_error"`, calling(), 1},
		{`"no_error"`, Subject{Trace: &trace.Trace{Failed: true}}, 0},
		{`{"name":"tool_called","tool":"pay"}`, calling("find", "pay"), 1},
		{`{"name":"tool_called","tool":"pay"}`, calling("find"), 0},
		{`{"name":"tool_called","tool":"pay"}`, Subject{}, unscorable},
		{`{"name":"tool_order","tools":["find","pay"]}`, calling("find", "log", "pay"), 1},
		{`{"name":"tool_order","tools":"find,pay"}`, calling("pay", "find"), 0},
		{`"no_tool_loop"`, calling("find:a", "find:b", "find:c", "find:c"), 1},
		{`"no_tool_loop"`, calling("find:a", "find:a", "find:a"), 0},
		{`"no_tool_loop"`, calling("a", "b", "a", "b", "a", "b"), 0},
		{`{"name":"no_tool_loop","max_repeats":3}`, calling("a", "a", "a"), 1},
		{`{"name":"latency_budget","max_ms":1000}`, Subject{Duration: new(time.Second)}, 1},
		{`{"name":"latency_budget","max_ms":1000}`, Subject{Duration: new(time.Second + time.Microsecond)}, 0},
		{`{"name":"cost_budget","max_usd":0.01}`, using(trace.Totals{PricedSpans: 1, Cost: 10_000_000}), 1},
		{`{"name":"cost_budget","max_usd":0.01}`, using(trace.Totals{PricedSpans: 1, Cost: 10_000_001, UnpricedCalls: 1}), 0},
		{`{"name":"cost_budget","max_usd":0.01}`, using(trace.Totals{UnpricedCalls: 1}), unscorable},
		{`{"name":"token_budget","max_tokens":30}`, using(trace.Totals{Usage: signal.Usage{Input: 20, Output: 10}}), 1},
		{`{"name":"token_budget","max_tokens":30}`, using(trace.Totals{Usage: signal.Usage{Input: 20, Output: 11}}), 0},
		{`{"name":"token_budget","max_tokens":30}`, using(trace.Totals{ModelCalls: 1}), unscorable},
	} {
		got, err := scoreOf(t, c.choice, c.subject)
		if (err != nil) != (c.want == unscorable) || err == nil && (math.Abs(got.Value-c.want) > 1e-12 || got.Reason == "") {
			t.Errorf("%s on %.40q: %+v, error %v; want %v", c.choice, c.subject.answer(), got, err, c.want)
		}
		scorers, _ := Choices{json.RawMessage(c.choice)}.Parse()
		kind := scorers[0].Kind
		passes[kind], fails[kind] = passes[kind] || c.want == 1, fails[kind] || c.want == 0
	}
	for _, entry := range Catalogue {
		if !passes[entry.Name] || !fails[entry.Name] {
			t.Errorf("%s needs a case that passes and one that fails", entry.Name)
		}
	}
}

const randomRun = "q7Zp3KxW9mB2vT5nR8yL4cH6dJ1fG0sA2eUo"

func TestNoLeakedSecret(t *testing.T) {
	for want, answers := range [][]string{{
		"Use sk-proj-" + randomRun, "AKIA" + "Q7ZP3KXW9MB2VT5N", "The key is " + randomRun + ".", `{"note": "line\n` + randomRun + `"}`,
		"postgres://app:hunter2secret@db.example.com/app", "https://api.example.com/v1?api_key=" + randomRun,
		"-----BEGIN PRIVATE KEY-----\n" + randomRun + "\n-----END PRIVATE KEY-----",
	}, {
		"Your id is 3f2b8c1e-7a4d-4e9b-a6c0-5d1f8e2b9c47.", "3F2B8C1E-7A4D-4E9B-A6C0-5D1F8E2B9C47", "3f2B8c1E7a4D4e9Ba6C05d1F8e2B9c47",
		"Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8.", "sha256:" + strings.Repeat("9f2c1b7d4a08e5c3", 4),
		"See https://docs.example.com/document/d/" + randomRun + "/edit?usp=sharing", "https://example.com/watch?v=dQ3w4w9WgXcQ&list=PL" + randomRun,
		"https://example.com/blog/2026/03/How-To-Use-OAuth2-With-S3", "Call getOAuth2AccessTokenForUserAccount first.",
		"src/main/java/com/Example2/HttpClientV2Factory.java", "export KEY=sk-your-key-goes-here-1234567890", "",
	}} {
		for _, answer := range answers {
			if got, _ := scoreOf(t, `"no_leaked_secret"`, answering(answer, "")); got.Value != float64(want) || strings.Contains(got.Reason, randomRun[:8]) {
				t.Errorf("%q: %+v, want %d", answer, got, want)
			}
		}
	}
}

func TestNoIDIsTakenForASecret(t *testing.T) {
	id := rapid.OneOf(
		rapid.StringMatching(`[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`), rapid.StringMatching(`[0-9a-f]{40}|[0-9a-f]{64}`),
		rapid.StringMatching(`https://example\.com/p/[a-zA-Z0-9]{24,40}\?page=[a-zA-Z0-9]{1,30}`),
	)
	for seed := range 500 {
		if got, _ := noLeakedSecret(answering("It is "+id.Example(seed)+".", "")); got.Value != 1 {
			t.Errorf("%s was flagged", id.Example(seed))
		}
	}
}

func TestABadChoiceNamesItsFault(t *testing.T) {
	for choices, want := range map[string]string{
		`["exact"]`:                                 `no scorer is named "exact"`,
		`[{}]`:                                      "must be an object with a name",
		`["regex"]`:                                 "needs the parameter pattern",
		`[{"name":"regex","pattern":"(?=a)"}]`:      "not in RE2 syntax",
		`[{"name":"contains","txt":"a"}]`:           `no parameter "txt"`,
		`[{"name":"cost_budget","max_usd":-1}]`:     "max_usd must be a number",
		`["no_error","no_error"]`:                   "scorers[1]: an earlier score",
		`[{"name":"judge","rubric":"helpfulness"}]`: "rubric must be",
		`[{"name":"json_schema","schema":{"$ref":"other.json"}}]`: "schema cannot be used",
	} {
		var c Choices
		if err := json.Unmarshal([]byte(choices), &c); err != nil {
			t.Fatal(err)
		}
		if _, err := c.Parse(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", choices, err, want)
		}
	}
}

func TestReadVerdict(t *testing.T) {
	for reply, want := range map[string]float64{
		`{"reason":"Fine.","score":1}`: 1, "```json\n{\"score\": 0}\n```": 0, `<think>{a}</think> {"score":"0.5"}`: 0.5,
		`{"score":7}`: unscorable, `{"score":"NaN"}`: unscorable, `{"reason":"x"}`: unscorable, "Looks good": unscorable, `{"score":0} {"score":1}`: unscorable,
	} {
		if got, err := ReadVerdict(reply); (err != nil) != (want == unscorable) || err == nil && got.Value != want {
			t.Errorf("%q: %+v, error %v", reply, got, err)
		}
	}
}
