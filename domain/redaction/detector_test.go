package redaction_test

import (
	"strings"
	"testing"

	"github.com/mcpd/mcpd/domain/redaction"
)

func TestDetectors(t *testing.T) {
	tail := strings.Repeat("a1B2", 6)
	pem := "-----BEGIN RSA " + "PRIVATE KEY-----\nMIIB\nAA==\n"
	cases{
		"prefixes":          {"use sk-" + tail + " or ghp_" + tail + ".", "use [redacted:secrets] or [redacted:secrets]."},
		"not prefixes":      {"task-" + tail + " sk-learn, Bearer of news"},
		"bearer":            {"Authorization: Bearer " + tail + ".", "Authorization: Bearer [redacted:secrets]."},
		"JWT":               {"got eyJhbGciOiJub25lIn0.e30.c2ln back", "got [redacted:secrets] back"},
		"PEM":               {"a " + pem + "-----END RSA PRIVATE KEY----- b", "a [redacted:secrets] b"},
		"PEM cut off":       {"a " + pem, "a [redacted:secrets]"},
		"certificate":       {"-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----"},
		"URL password":      {"postgres://app:p@ss@db:5432/x", "postgres://app:[redacted:secrets]@db:5432/x"},
		"URL port":          {"http://db:5432/a"},
		"pairs":             {"GET /?token=abc&max_tokens=5 (password=x).", "GET /?token=[redacted:secrets]&max_tokens=5 (password=[redacted:secrets])."},
		"rules come first":  {`token='abc' email='alice@example.com'`, `token='[redacted]' email='al…om'`},
		"email":             {"ask a.b+c@mail.example.com.", "ask [redacted:email]."},
		"not email":         {"npm i react@18.2.0 @types/node root@localhost"},
		"cards":             {"4111 1111 1111 1111 123, 378282246310005", "[redacted:card] 123, [redacted:card]"},
		"not cards":         {"4111 1111 1111 1112, 0.4111111111111111, a4111111111111111, 1797760800000000004"},
		"IBANs":             {"GB82 WEST 1234 5698 7654 32 or DE89370400440532013000.", "[redacted:iban] or [redacted:iban]."},
		"not an IBAN":       {"GB83 WEST 1234 5698 7654 32"},
		"after an escape":   {`{"a":"key\nsk-` + tail + `"}`, `{"a":"key\n[redacted:secrets]"}`},
		"a pair within one": {`{"url":"/?token=abc","n":1}`, `{"url":"/?token=[redacted:secrets]","n":1}`},
	}.asTexts(t, detecting)
	cases{
		"a number": {`{"n":4111111111111111,"m":-4111111111111111}`, `{"n":"[redacted:card]","m":-4111111111111111}`},
		"a key":    {`{"bob@example.com":null}`, `{"[redacted:email]":null}`},
	}.asDocuments(t, detecting)
	cases{
		"only those chosen": {"bob@example.com token=abc 4111111111111111", "[redacted:email] token=abc 4111111111111111"},
	}.asTexts(t, mustNew(redaction.Config{Detectors: []redaction.Detector{redaction.Email}}))
}

func TestDetectorsReadAnEscapedLineBreakAsOne(t *testing.T) {
	cases{
		"a key":   {`got keys\nsk-abcdefghijklmnopqrstuv`, `got keys\n[redacted:secrets]`},
		"a card":  {`paid with\t4111111111111111\n`, `paid with\t[redacted:card]\n`},
		"an IBAN": {`pay to\r\nDE89370400440532013000`, `pay to\r\n[redacted:iban]`},
		"a path":  {`C:\new\task-abcdefghijklmnopqrstuv`},
	}.asTexts(t, detecting)
}
