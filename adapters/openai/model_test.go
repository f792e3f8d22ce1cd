package openai

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/prompt"
	"github.com/mcpd/mcpd/test/modelserver"
)

func TestAsk(t *testing.T) {
	fine, limited := modelserver.Reply("fine"), modelserver.Refusal(429, "rate_limit_exceeded", "")
	page := func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>"+modelserver.Key) }
	moved := func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.URL.Path, http.StatusTemporaryRedirect)
	}
	for name, c := range map[string]struct {
		answers []http.HandlerFunc // one for each request that is to come
		want    string             // the reply, or a part of the error
		away    bool
	}{
		"a reply":              {[]http.HandlerFunc{fine}, "fine", false},
		"429 and 503 pass":     {[]http.HandlerFunc{limited, modelserver.Refusal(503, "", ""), limited, fine}, "fine", false},
		"429 for good":         {slices.Repeat([]http.HandlerFunc{limited}, mostTries), "answered 429 (rate_limit_exceeded)", true},
		"no quota":             {[]http.HandlerFunc{modelserver.Refusal(429, "insufficient_quota", "")}, "insufficient_quota", true},
		"too long":             {[]http.HandlerFunc{modelserver.Refusal(400, "context_length_exceeded", "messages")}, "400 (context_length_exceeded)", false},
		"its own temperature":  {[]http.HandlerFunc{modelserver.Refusal(400, "unsupported_value", "temperature"), fine}, "fine", false},
		"not a completion":     {[]http.HandlerFunc{page}, "did not answer with a chat completion", false},
		"cut off":              {[]http.HandlerFunc{modelserver.Completion("fi", "length")}, "cut off", false},
		"filtered":             {[]http.HandlerFunc{modelserver.Completion("", "content_filter")}, "refused", false},
		"a redirect is an end": {[]http.HandlerFunc{moved}, "answered 307", false},
	} {
		t.Run(name, func(t *testing.T) {
			server := modelserver.Start(t, func(_ modelserver.Question, earlier int) http.HandlerFunc { return c.answers[earlier] })
			reply, err := ask(t, server.URL, time.Minute)
			if got := fmt.Sprint(reply, err); !strings.Contains(got, c.want) || strings.Contains(got, modelserver.Key) || fault.Is(err, fault.Unavailable) != c.away {
				t.Errorf("%q, error %v", reply, err)
			}
			asked := server.Asked()
			if last := asked[len(asked)-1]; len(asked) != len(c.answers) || last.System != "rules" || last.User != "{}" || (last.Temperature == nil) != (name == "its own temperature") {
				t.Errorf("it asked %+v", asked)
			}
		})
	}
}

func TestATimeOutIsAnErrorThatNamesItsSetting(t *testing.T) {
	server := modelserver.Start(t, func(modelserver.Question, int) http.HandlerFunc { return modelserver.Silence })
	if _, err := ask(t, server.URL+"/chat/completions/", 50*time.Millisecond); !fault.Is(err, fault.Unavailable) || !strings.Contains(err.Error(), "--model-timeout") {
		t.Errorf("error %v", err)
	}
}

func ask(t *testing.T, address string, timeout time.Duration) (string, error) {
	model, err := New(Config{URL: address, Model: "local", Key: modelserver.Key, Timeout: timeout})
	if err != nil {
		t.Fatal(err)
	}
	return model.Ask(t.Context(), prompt.Prompt{Instructions: "rules", Data: "{}"})
}
