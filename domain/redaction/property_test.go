package redaction_test

import (
	"encoding/json"
	"flag"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// TestMain makes the properties repeatable. Pass -rapid.seed=0 and -rapid.checks to search further.
func TestMain(m *testing.M) {
	for name, setting := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, setting); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

const planted = "PLANTED"

var (
	harmlessKeys  = rapid.SampledFrom([]string{"a", "content", "max_tokens", "it's", `"`, ""})
	sensitiveKeys = rapid.SampledFrom([]string{"api_key", "Authorization", "x.token", "email", "user_id", "internal"})
	noise         = rapid.StringOfN(rapid.RuneFrom([]rune("ab1 \n\"'\\{}[](),:=é")), 0, 8, -1)
)

// repr writes v as Python does.
func repr(v value.Value) string {
	var parts []string
	switch v := v.(type) {
	case value.String:
		mark := `'`
		if strings.Contains(string(v), `'`) && !strings.Contains(string(v), `"`) {
			mark = `"`
		}
		return mark + strings.NewReplacer(`\`, `\\`, "\n", `\n`, mark, `\`+mark).Replace(string(v)) + mark
	case value.Array:
		for _, item := range v {
			parts = append(parts, repr(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case value.Object:
		for _, member := range v {
			parts = append(parts, repr(value.String(member.Key))+": "+repr(member.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return encode(v)
}

// bury wraps v in containers among harmless neighbours and, if serialise is set, in strings.
func bury(t *rapid.T, v value.Value, serialise bool) value.Value {
	neighbour := func() value.Member {
		return value.Member{Key: harmlessKeys.Draw(t, "key"), Value: value.String(noise.Draw(t, "text"))}
	}
	for range rapid.IntRange(0, 6).Draw(t, "wrappings") {
		switch kind := rapid.IntRange(0, 3).Draw(t, "kind"); {
		case kind == 0:
			v = value.Array{neighbour().Value, v, value.Number("12345678901234567890")}
		case kind == 1 || !serialise:
			v = value.Object{neighbour(), {Key: harmlessKeys.Draw(t, "key"), Value: v}, neighbour()}
		case kind == 2:
			v = value.String(encode(v))
		default:
			v = value.String(repr(v))
		}
	}
	return v
}

func plantedDocument(t *rapid.T) value.Value {
	secret := value.String(noise.Draw(t, "head") + planted + noise.Draw(t, "tail"))
	return bury(t, value.Object{{Key: sensitiveKeys.Draw(t, "name"), Value: bury(t, secret, false)}}, true)
}

func TestPlantedValuesNeverSurvive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rapid.SampledFrom([]*redaction.Redactor{standard, detecting}).Draw(t, "redactor")
		document := plantedDocument(t)
		sent := encode(document)
		stored := r.Value(document)
		if strings.Contains(encode(stored), planted) {
			t.Fatalf("%s is stored as %s", sent, encode(stored))
		}
		if again := r.Value(stored); encode(again) != encode(stored) {
			t.Fatalf("%s becomes %s on a second pass", encode(stored), encode(again))
		}
		if encode(document) != sent {
			t.Fatalf("the input was changed to %s", encode(document))
		}
		if text := redactText(r, sent); !json.Valid([]byte(text)) || strings.Contains(text, planted) {
			t.Fatalf("the string %s is stored as %s", sent, text)
		}
	})
}

func TestPlantedValuesNeverSurviveAPrefixOrACut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom([]func(value.Value) string{encode, repr}).Draw(t, "notation")(value.Array{plantedDocument(t)})
		text = text[:len(text)-rapid.IntRange(0, len(text)).Draw(t, "cut")]
		text = rapid.SampledFrom(strayQuotes).Draw(t, "prefix") + rapid.SampledFrom([]string{"", "so "}).Draw(t, "gap") + text
		checkHidden(t, text)
	})
}

func TestPlantedValuesNeverSurviveDamageAtAnyLayer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v, text := plantedDocument(t), ""
		for range rapid.IntRange(1, 4).Draw(t, "layers") {
			text = rapid.SampledFrom([]func(value.Value) string{encode, repr, call}).Draw(t, "notation")(bury(t, v, false))
			if rapid.Bool().Draw(t, "cut") {
				text = text[:rapid.IntRange(strings.Index(text, planted)+len(planted), len(text)).Draw(t, "length")]
			}
			text = rapid.SampledFrom(strayQuotes).Draw(t, "prefix") + strings.ToValidUTF8(text, "")
			v = value.String(text)
		}
		checkHidden(t, text)
	})
}

func call(v value.Value) string { return "R(n=3, o=" + repr(v) + ")" }

// checkHidden tries text as it is and within JSON.
func checkHidden(t *rapid.T, text string) {
	r := rapid.SampledFrom([]*redaction.Redactor{standard, detecting}).Draw(t, "redactor")
	for _, sent := range []string{text, "[" + quote(text) + "]"} {
		stored := redactText(r, sent)
		if strings.Contains(stored, planted) || json.Valid([]byte(sent)) && !json.Valid([]byte(stored)) {
			t.Fatalf("%s is stored as %s", sent, stored)
		}
		if again := redactText(r, stored); again != stored {
			t.Fatalf("%s becomes %s on a second pass", stored, again)
		}
	}
}

func TestNothingMatchedNothingChanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		document := bury(t, value.String(noise.Draw(t, "text")), true)
		if stored := standard.Value(document); encode(stored) != encode(document) {
			t.Fatalf("%s is stored as %s", encode(document), encode(stored))
		}
		text := rapid.SampledFrom(strayQuotes).Draw(t, "prefix") + call(document)
		if stored := redactText(standard, text); stored != text {
			t.Fatalf("%s is stored as %s", text, stored)
		}
	})
}

func FuzzText(f *testing.F) {
	for _, seed := range append([]string{
		`{"token":"a","internal":[1,{"b":2}],"user":7,"email":"alice@example.com","x":"customer-7731"}`,
		quote(`{"a":"{'user_id': b'\\xff', 'n': None}"}`), `it's f(secret=S('a'), internal=1)… [5 bytes truncated]`,
		`{"n":4111111111111111,"u":"a://b:c@d.example?token=e GB82WEST12345698765432"}`,
	}, hostileRuns...) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, r := range []*redaction.Redactor{standard, detecting} {
			redact := func(text string) string {
				note := &signal.Note{Text: text}
				note.Correlation[signal.UserID] = "customer-7731"
				r.Batch([]signal.Signal{note})
				return note.Text
			}
			stored := redact(text)
			if !utf8.ValidString(stored) || strings.ContainsRune(stored, 0) {
				t.Fatalf("%q cannot be stored", stored)
			}
			if again := redact(stored); again != stored {
				t.Fatalf("%q becomes %q on a second pass", stored, again)
			}
			if strings.HasPrefix(text, "{") && json.Valid([]byte(text)) && !json.Valid([]byte(stored)) {
				t.Fatalf("%q is no longer JSON", stored)
			}
		}
	})
}
