package redaction_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/value"
)

func TestDefaultRules(t *testing.T) {
	cs := cases{}
	for stored, names := range map[string]string{
		"[redacted]": `api_key apikey api-key secret password passwd passphrase authorization bearer credential cookie signature
			private_key privatekey access_key access_token refresh_token mcpd-key token X-Api-Key sessionToken
			http.request.header.authorization developer_token secretary_password API_KEY`,
		"al…om":                "email phone ssn credit_card card_number iban customerEmail",
		"#<alice@example.com>": "user_id userid user.id user-id userId enduser.id user llm.user a:user end_user safety_identifier",
		"alice@example.com": `max_tokens gen_ai.usage.input_tokens llm.token_count.prompt time_to_first_token timeToFirstToken
			cost_per_token gen_ai.client.token.usage className businessName processName secretary microphone user_agent requests_per_user`,
	} {
		for name := range strings.FieldsSeq(names) {
			cs[name] = [2]string{`{"` + name + `":"alice@example.com"}`, `{"` + name + `":"` + stored + `"}`}
		}
	}
	cs.asDocuments(t, standard)
}

func TestModes(t *testing.T) {
	cases{
		"partial masks six characters":   {`{"phone":"123456","ssn":"1234567"}`, `{"phone":"[redacted]","ssn":"12…67"}`},
		"partial counts characters":      {`{"email":"éèàùçô","phone":"日本語の電話番号"}`, `{"email":"[redacted]","phone":"日本…番号"}`},
		"partial keeps escapes valid":    {`{"email":"\"\\middle\\\""}`, `{"email":"\"\\…\\\""}`},
		"numbers and booleans are text":  {`{"user_id":42,"phone":15551234567,"secret":true}`, `{"user_id":"#<42>","phone":"15…67","secret":"[redacted]"}`},
		"null and an empty id stay":      {`{"password":null,"user_id":""}`},
		"everything beneath a key":       {`{"credentials":{"a":["x",{"b":1}],"c":{}},"d":2}`, `{"credentials":{"a":["[redacted]",{"b":"[redacted]"}],"c":{}},"d":2}`},
		"mask wins from above":           {`{"secret":{"email":"alice@example.com"}}`, `{"secret":{"email":"[redacted]"}}`},
		"mask wins from below":           {`{"email":{"token":"abcdefgh","to":"abcdefgh"}}`, `{"email":{"token":"[redacted]","to":"ab…gh"}}`},
		"hash with partial is mask":      {`{"user_id":{"email":"abcdefgh"},"userid_email":"abcdefgh"}`, `{"user_id":{"email":"[redacted]"},"userid_email":"[redacted]"}`},
		"drop wins":                      {`{"secret":{"internal":1,"a":2},"internal_token":3}`, `{"secret":{"a":"[redacted]"}}`},
		"drop the first":                 {`{"internal":{"a":["}"]},"b":1}`, `{"b":1}`},
		"drop the last two":              {`{"a":1,"internal":2,"internal2":null}`, `{"a":1}`},
		"drop all":                       {`[{"internal":1,"internal":2},3]`, `[{},3]`},
		"repeated keys":                  {`{"token":"a","token":"b"}`, `{"token":"[redacted]","token":"[redacted]"}`},
		"stored forms stay":              {`{"user_id":"#<a>","email":["al…om","#<a>","[redacted]"],"token":["[redacted:email]","[too deeply nested]"]}`},
		"look-alikes are masked":         {`{"token":["#<a>","ab…cd","[redacted:x]","[redacted] x"]}`, `{"token":["[redacted]","[redacted]","[redacted]","[redacted]"]}`},
		"a near digest is hashed":        {`{"user_id":"sha256:abc"}`, `{"user_id":"#<sha256:abc>"}`},
		"chat turns stay":                {`[{"role":"user"},{"user":"a whole sentence"},{"user":"你好，世界。"},{"is_user":true}]`},
		"a user's number or nested id":   {`{"user":7,"a_user":{"id":"u1","plan":"pro"}}`, `{"user":"#<7>","a_user":{"id":"#<u1>","plan":"pro"}}`},
		"values alone are not looked at": {`{"content":"my key is sk-abcdefghijklmnopqrstuvwx","n":12345678901234567890123}`},
	}.asDocuments(t, standard)
}

func TestOperatorRules(t *testing.T) {
	r := mustNew(redaction.Config{Rules: []redaction.Rule{
		{Contains: []string{"Salary", "größe"}, Except: []string{"salary_band"}, Mode: redaction.Mask},
		{EndsWith: []string{"_pin"}, Mode: redaction.Drop},
		{Contains: []string{"microphone"}, Mode: redaction.Drop},
		{Contains: []string{"sname"}, Except: []string{}, Mode: redaction.Mask},
		{Contains: []string{"snam"}, Mode: redaction.Drop},
	}})
	cases{
		"add to the defaults":           {`{"salary":1,"GRÖßE":2,"token":3}`, `{"salary":"[redacted]","GRÖßE":"[redacted]","token":"[redacted]"}`},
		"except":                        {`{"salary_band":"B"}`},
		"ends_with":                     {`{"card_pin":1,"card_pin_set":true}`, `{"card_pin_set":true}`},
		"may name a default exception":  {`{"microphone":1}`, `{}`},
		"empty except differs from nil": {`{"classname":"A"}`, `{"classname":"[redacted]"}`},
	}.asDocuments(t, r)
	short := mustNew(redaction.Config{Rules: []redaction.Rule{{EndsWith: []string{"ip"}, Mode: redaction.Drop}}})
	cases{"a short word": {`{"IP":1,"a":2}`, `{"a":2}`}}.asDocuments(t, short)
}

func TestNewNamesTheFault(t *testing.T) {
	second := func(rule redaction.Rule) []redaction.Rule { return append(slices.Clone(dropInternal), rule) }
	for want, config := range map[string]redaction.Config{
		`redact_rules[1]: mode is "blur"`:        {Rules: second(redaction.Rule{Contains: []string{"a"}, Mode: "blur"})},
		"redact_rules[1]: contains or ends_with": {Rules: second(redaction.Rule{Mode: redaction.Mask})},
		"redact_rules[1]: ends_with[1] is empty": {Rules: second(redaction.Rule{EndsWith: []string{"a", ""}, Mode: redaction.Mask})},
		`detector "phone"`:                       {Off: true, Detectors: []redaction.Detector{"phone"}},
	} {
		if _, err := redaction.New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one with %q", err, want)
		}
	}
}

func TestSettingsAreReportedAsCopies(t *testing.T) {
	detecting.Rules()[0].Contains[0] = "changed"
	detecting.Detectors()[0] = "changed"
	if diff := cmp.Diff(append(redaction.DefaultRules(), dropInternal...), detecting.Rules()); diff != "" {
		t.Error(diff)
	}
	if got := detecting.Detectors(); !slices.Equal(got, allDetectors) || !detecting.Enabled() {
		t.Errorf("detectors %v, enabled %v", got, detecting.Enabled())
	}
}

func TestIdentifiers(t *testing.T) {
	r := mustNew(redaction.Config{Key: "new", PreviousKeys: []string{"old", "new", ""}})
	current := digestUnder("new", "ann")
	for id, want := range map[string][]string{
		"ann":   {current, digestUnder("old", "ann"), digestUnder(redaction.BuiltInKey, "ann")},
		current: {current},
		"":      {""},
	} {
		if got := r.Identifiers(id); !slices.Equal(got, want) || r.Identifier(id) != want[0] {
			t.Errorf("%q is stored as %q and sought as %q, want %q", id, r.Identifier(id), got, want)
		}
	}
	if r.Identifier("a\x00") != r.Identifier("a\uFFFD") {
		t.Error("an id is not hashed as ingest cleans it")
	}
	want := slices.Concat(mustNew(redaction.Config{Key: "new"}).Fingerprints(),
		mustNew(redaction.Config{Key: "old"}).Fingerprints(), mustNew(redaction.Config{}).Fingerprints())
	if got := r.Fingerprints(); !slices.Equal(got, want) || got[0] == got[1] {
		t.Errorf("fingerprints %q, want %q", got, want)
	}
	for id, want := range map[string]bool{current: true, current + "0": false, current[:30] + "g": false, "sha256:": false} {
		if redaction.IsDigest(id) != want {
			t.Errorf("IsDigest(%q) is not %v", id, want)
		}
	}
}

func TestOff(t *testing.T) {
	cases{
		"rules and detectors": {`{"token":"a","user_id":"b","internal":"alice@example.com","n":4111111111111111,"secret":true}`},
		"depth":               {strings.Repeat("[", 40) + strings.Repeat("]", 40)},
		"length":              {quote(strings.Repeat("a", maxText+1))},
	}.asDocuments(t, off)
	if off.Enabled() || off.Identifier("ann") != "ann" || !slices.Equal(off.Identifiers("ann"), []string{"ann"}) ||
		len(off.Fingerprints())+len(off.Rules())+len(off.Detectors()) > 0 {
		t.Error("something is still in force")
	}
}

func TestTextIsAlwaysCleaned(t *testing.T) {
	for _, r := range []*redaction.Redactor{standard, off} {
		got := r.Value(value.Object{{Key: "k\x00", Value: value.Array{value.String("a\xff")}}})
		if diff := cmp.Diff(value.Object{{Key: "k\uFFFD", Value: value.Array{value.String("a\uFFFD")}}}, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestUnchangedTreeIsShared(t *testing.T) {
	tree := parse(t, `[{"role":"user","parts":[{"content":"Note: it's \"fine\"","n":1,"raw":"{\"a\":[1]}"}]}]`)
	var got value.Value
	if allocations := testing.AllocsPerRun(10, func() { got = standard.Value(tree) }); allocations > 1 {
		t.Errorf("%v allocations, want none but the call's own state", allocations)
	}
	if &got.(value.Array)[0] != &tree.(value.Array)[0] {
		t.Error("the tree was copied")
	}
}
