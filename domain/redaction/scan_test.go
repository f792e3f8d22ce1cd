package redaction_test

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestJSONInStrings(t *testing.T) {
	cases{
		"other bytes stay":            {`{ "n" : 12345678901234567890.10, "s":"\u00e9\/", "token" : "a" }`, `{ "n" : 12345678901234567890.10, "s":"\u00e9\/", "token" : "[redacted]" }`},
		"after a prefix":              {`Error 401: {"token":"a"} (retrying)`, `Error 401: {"token":"[redacted]"} (retrying)`},
		"cut off in a value":          {`{"a":1,"token":"ab\`, `{"a":1,"token":"[redacted]`},
		"cut off in a container":      {`{"secrets":[1,{"a":"b`, `{"secrets":["[redacted]",{"a":"[redacted]`},
		"cut off two layers down":     {`{"a":"{\"token\":\"ab`, `{"a":"{\"token\":\"[redacted]`},
		"cut off at the head":         {`ken\":\"a\",\"token\":\"b\"}"}`, `ken\":\"a\",\"token\":\"[redacted]\"}"}`},
		"NaN":                         {`{"a": NaN, "b": -Infinity, "token": NaN}`, `{"a": NaN, "b": -Infinity, "token": "[redacted]"}`},
		"escaped key":                 {`{"\u0074\u006fken":"a"}`, `{"\u0074\u006fken":"[redacted]"}`},
		"key with spaces":             {`{"my password here":"a"}`, `{"my password here":"[redacted]"}`},
		"pretty-printed":              {"{\n  \"token\":\n    \"a\"\n}", "{\n  \"token\":\n    \"[redacted]\"\n}"},
		"pretty-printed drop":         {"{\n  \"a\": 1,\n  \"internal\": 2\n}", "{\n  \"a\": 1\n}"},
		"three layers":                {quote(quote(`{"token":"a\"\\","n":1,"ssn":123456789}`)), quote(quote(`{"token":"[redacted]","n":1,"ssn":"12…89"}`))},
		"quotes as \\u0022":           {`{"a":"{\u0022token\u0022\u003a\u0022b\u0022}"}`, `{"a":"{\u0022token\u0022\u003a\u0022[redacted]\u0022}"}`},
		"no outer quotes":             {`got {\"token\":\"a\",\"ssn\":1}`, `got {\"token\":\"[redacted]\",\"ssn\":\"[redacted]\"}`},
		"a bare name, escaped":        {`set token: \"a\"`, `set token: \"[redacted]\"`},
		"a stray quote closed within": {`"[{'token': [" a", 'b']}]`, `"[{'token': ["[redacted]", '[redacted]']}]`},
		"cut off within an escape":    {`['\'"{\\\\"token\\\\":\\\\"a\\\\"}"\`, `['\'"{\\\\"token\\\\":\\\\"[redacted]\\\\"}"\`},
		"quoted within prose":         {`got "see {\"token\":\"a\"}" back`, `got "see {\"token\":\"[redacted]\"}" back`},
		"embedded unescaped":          {`body="{"token":"a"}"`, `body="{"token":"[redacted]"}"`},
		"an id is decoded":            {`{"user_id":"\u00e9\ud83d\ude00\n"}`, `{"user_id":"` + digestUnder(testKey, "é😀\n") + `"}`},
		"a bare word":                 {`{"password": hunter2, "a": b}`, `{"password": "[redacted]", "a": b}`},
	}.asTexts(t, standard)
}

func TestPythonAndJavaScriptInStrings(t *testing.T) {
	cases{
		"dict":                {`{'api_key': 'a', 'ok': True, 'token': None, 'ssn': 123456789}`, `{'api_key': '[redacted]', 'ok': True, 'token': None, 'ssn': '12…89'}`},
		"arguments":           {`Client(api_key='a', user_id=7, n=3, password="it's")`, `Client(api_key='[redacted]', user_id='#<7>', n=3, password="[redacted]")`},
		"a model's str":       {`name='Ann' ssn=123456789 user='u1'`, `name='Ann' ssn='12…89' user='#<u1>'`},
		"assignment":          {`API_KEY = "a"`, `API_KEY = "[redacted]"`},
		"bytes":               {`{b'user_id': b'\xc3\xa9', 'user': b'u1'}`, `{b'user_id': b'#<é>', 'user': b'#<u1>'}`},
		"invalid bytes":       {`email=b'\xffabcdefg'`, "email=b'\uFFFDa…fg'"},
		"escapes":             {`user_id='\xe9\U0001f600'`, `user_id='#<é😀>'`},
		"constructors":        {`f(token=SecretStr('a'), credentials=Login(name='b', n=(1, 2)), x=1)`, `f(token=SecretStr('[redacted]'), credentials=Login(name='[redacted]', n=('[redacted]', '[redacted]')), x=1)`},
		"an object":           {`{'token': <Token abc>, 'n': 1}`, `{'token': '[redacted]', 'n': 1}`},
		"triple quotes":       {`secret="""a"b""" n=1`, `secret="""[redacted]""" n=1`},
		"repr of JSON":        {`{'body': '{"note": "it\'s", "token": "a\\", b"}'}`, `{'body': '{"note": "it\'s", "token": "[redacted]"}'}`},
		"JSON holding a repr": {`{"out": "{'token': 'a\\', \"b'}"}`, `{"out": "{'token': '[redacted]'}"}`},
		"dropped argument":    {`f(a=1, internal=[1, 2])`, `f(a=1)`},
		"unquoted keys":       {`{ apiKey: 'a', userId: 7, headers: { cookie: "b" } }`, `{ apiKey: '[redacted]', userId: "#<7>", headers: { cookie: "[redacted]" } }`},
		"adjacent literals":   {"{'token': 'a '\n 'b', 'internal': 'c '\n 'd', 'n': 1}", "{'token': '[redacted]'\n '[redacted]', 'n': 1}"},
		"an unescaped quote":  {`password='it's mine' n=1`, `password='[redacted]' n=1`},
	}.asTexts(t, standard)
}

var strayQuotes = []string{
	"", `It's `, `a 5" nail `, `"`, `'`, `she said "wait `, `note: 'tis `, `the dogs' bowl, "a" and 'b `,
	`(see: "`, `it\'s `, `say \"hi\" `, `said: \"hi\" `, `C:\dir\ `, `x="`, `:-( ] } `,
}

func TestStrayQuotesHideNothing(t *testing.T) {
	cs := cases{}
	for _, prefix := range strayQuotes {
		for _, form := range []string{`{"token": "%"}`, `{'token': '%'}`, `token="%"`, `token='%'`, `{"a":"{\"token\":\"%\"}"}`} {
			cs[prefix+form] = [2]string{prefix + strings.Replace(form, "%", "abc", 1), prefix + strings.Replace(form, "%", "[redacted]", 1)}
		}
	}
	cs.asTexts(t, standard)
}

func TestCutOffStructureInAPythonLiteral(t *testing.T) {
	cases{
		"escaped quotes":      {`R(o='{"api_key": "a \\"b\\" hunter2xyz')`, `R(o='{"api_key": "[redacted]')`},
		"two layers":          {`R(o='"{\\"api_key\\": \\"hunter2xyz')`, `R(o='"{\\"api_key\\": \\"[redacted]')`},
		"a brace in a value":  {`R(o='"{\\"api_key\\": \\"{ hunter2xyz\\"}"')`, `R(o='"{\\"api_key\\": \\"[redacted]\\"}"')`},
		"its neighbours stay": {`R(o='{"user_id": "a\\\\b', n='c')`, `R(o='{"user_id": "#<a\b>', n='c')`},
	}.asTexts(t, standard)
}

func TestEitherReadingIsRedacted(t *testing.T) {
	cases{
		"the quote is stray":          {`'{"token": "a\\\" c"}`, `'{"token": "[redacted]"}`},
		"the quote opens a string":    {`see 'the {"token": "a\\" c"}`, `see 'the {"token": "[redacted]"}`},
		"closed within the value":     {`x="[{'token': 'a]}]", b'}]`, `x="[{'token': '[redacted]'}]`},
		"the likelier digest":         {`o='{"user_id": "a\\\\b"}'`, `o='{"user_id": "#<a\b>"}'`},
		"a digest of the whole":       {`'{"user_id": "a\\" c"}`, `'{"user_id": "#<a" c>"}`},
		"a drop":                      {`see 'the {"internal": "a\\" c", "n": 1}`, `see 'the {"n": 1}`},
		"JSON has only one reading":   {`["{'token': 'a", "b'}"]`, `["{'token': '[redacted]", "b'}"]`},
		"a name in an unopened layer": {`"It's '{\\'token\\': \\'abc`, `"It's '{\\'token\\': \\'[redacted]`},
		"quotes as \\u0022":           {`"It's '{\\u0022token\\u0022: \\u0022abc`, `"It's '{\\u0022token\\u0022: \\u0022[redacted]`},
		"a label's quote":             {`x="token=", b" n=1`, `x="token="[redacted]" n=1`},
	}.asTexts(t, standard)
}

func TestTooManyReadingsFailClosed(t *testing.T) {
	text := `{"n":1,"a":` + quote(strings.Repeat(`token=[`, 5000)+"abc") + `}`
	if got := redactText(standard, text); strings.Contains(got, "abc") || !strings.HasPrefix(got, `{"n":1,`) || !json.Valid([]byte(got)) {
		t.Errorf("stored %.200s", got)
	}
}

func TestProseIsLeftAlone(t *testing.T) {
	cases{
		"a label":        {"Password: ask Ann. Email: [your address]. Phone: 555 1234"},
		"a quotation":    {`The "secret": nobody knew.`},
		"apostrophes":    {`the users' password list and the dogs': 5`},
		"a transcript":   {"User: \"hello\"\nAssistant: \"hi\""},
		"code":           {"login(token=token)\nif password == 'x':\n  pass"},
		"labels in code": {"x = 'a'\np = input(\"Password: \")\nlog(\"token=\" + t + \" ok\")\nq = \"Email: \"\nr = 1"},
		"a bare pair":    {"https://example.com/?token=abc&user=ann"},
		"a name's text":  {`["password", "token"]`},
	}.asTexts(t, standard)
}

func TestTooManyLayersFailClosed(t *testing.T) {
	text := `{"token":"abc"}`
	for range 40 {
		text = `"` + strings.NewReplacer(`\`, `\u005c`, `"`, `\u0022`).Replace(text) + `"`
	}
	if got := redactText(standard, text); strings.Contains(got, "abc") || !strings.Contains(got, "[too deeply nested]") {
		t.Errorf("stored %s", got)
	}
}

var hostileRuns = []string{
	`"`, `'`, `\`, `\"`, `\":`, `{`, `["`, `['["`, `":`, `a=`, ` :`, `token:`, `token=[`, `token="a"b`, `token=<`,
	`{internal:[]`, `"a"a`, `=\'`, `eyJ-`, `a@`, `://`, `4444 `, `Bearer `, `-----BEGIN `,
	`'\\"token\\":`, `"'token':'\\`, `("token=")'`, `,token='a' 'b'`, `,token='a' "b`,
}

// The runs are long enough that quadratic work would outlast the test run.
func TestHostileRunsHideNothing(t *testing.T) {
	for _, run := range hostileRuns {
		text := `{"token":"planted"} ` + strings.Repeat(run, 4*maxText/len(run))
		if got := redactText(detecting, text); !strings.HasPrefix(got, `{"token":"[redacted]"}`) {
			t.Errorf("before a run of %s: %.40s", run, got)
		}
	}
}
