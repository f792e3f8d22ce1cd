package redaction_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"regexp"
	"testing"

	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/value"
)

const testKey = "test-key"

var (
	allDetectors = []redaction.Detector{redaction.Secrets, redaction.Email, redaction.Card, redaction.IBAN}
	dropInternal = []redaction.Rule{{Contains: []string{"internal"}, Mode: redaction.Drop}}

	standard  = mustNew(redaction.Config{Key: testKey, Rules: dropInternal})
	detecting = mustNew(redaction.Config{Key: testKey, Rules: dropInternal, Detectors: allDetectors})
	off       = mustNew(redaction.Config{Off: true, Rules: dropInternal, Detectors: allDetectors})
)

func mustNew(config redaction.Config) *redaction.Redactor {
	r, err := redaction.New(config)
	if err != nil {
		panic(err)
	}
	return r
}

func digestUnder(key, id string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(id))
	return fmt.Sprintf("sha256:%x", mac.Sum(nil)[:12])
}

var digestOf = regexp.MustCompile(`#<(.*?)>`)

// withDigests replaces each #<id> by the id's digest.
func withDigests(text string) string {
	return digestOf.ReplaceAllStringFunc(text, func(found string) string { return digestUnder(testKey, found[2:len(found)-1]) })
}

func parse(tb testing.TB, document string) value.Value {
	tb.Helper()
	v, err := value.Parse(document)
	if err != nil {
		tb.Fatalf("%s: %v", document, err)
	}
	return v
}

func encode(v value.Value) string { return string(value.Append(nil, v)) }

func quote(text string) string { return encode(value.String(text)) }

func redactText(r *redaction.Redactor, text string) string {
	return value.Text(r.Value(value.String(text)))
}

// cases maps a behaviour to an input and what is stored for it; a missing second text means the input itself.
type cases map[string][2]string

// run also checks that redacting the result changes nothing.
func (cs cases) run(t *testing.T, redact func(t *testing.T, input string) string) {
	t.Helper()
	for name, tc := range cs {
		t.Run(name, func(t *testing.T) {
			input, want := withDigests(tc[0]), withDigests(tc[1])
			if want == "" {
				want = input
			}
			if got := redact(t, input); got != want {
				t.Fatalf("\n got %s\nwant %s", got, want)
			}
			if again := redact(t, want); again != want {
				t.Errorf("a second pass gives %s", again)
			}
		})
	}
}

func (cs cases) asTexts(t *testing.T, r *redaction.Redactor) {
	t.Helper()
	cs.run(t, func(_ *testing.T, text string) string { return redactText(r, text) })
}

// asDocuments expects the same of each document as a tree and as JSON in a string.
func (cs cases) asDocuments(t *testing.T, r *redaction.Redactor) {
	t.Helper()
	t.Run("tree", func(t *testing.T) {
		cs.run(t, func(t *testing.T, document string) string { return encode(r.Value(parse(t, document))) })
	})
	t.Run("string", func(t *testing.T) { cs.asTexts(t, r) })
}
