package openai

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"time"

	"github.com/mcpd/mcpd/adapters/retryafter"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/value"
)

// retryable is a refusal that is worth another try.
type retryable struct {
	error
	after time.Duration
	named bool // the server said how long to wait
}

func (r *retryable) Unwrap() error { return r.error }

// errorCode is all of a refusal that is passed on, since its message can quote the prompt or the key.
var errorCode = regexp.MustCompile(`^[a-z_]{1,40}$`)

func (m *Model) refusal(response *http.Response, body []byte) error {
	answer, _ := value.Parse(body)
	code := value.Text(value.At(answer, "error", "code"))
	text := fmt.Sprintf("the model's server answered %d", response.StatusCode)
	if errorCode.MatchString(code) {
		text += " (" + code + ")"
	}
	away := fault.New(fault.Unavailable, "%s", text)
	switch status := response.StatusCode; {
	case status == http.StatusBadRequest && value.Text(value.At(answer, "error", "param")) == "temperature":
		m.ownTemperature.Store(true)
		return &retryable{error: errors.New(text), named: true}
	case code == "insufficient_quota", status == http.StatusUnauthorized: // only the operator can mend these
		return away
	case status == http.StatusTooManyRequests, status >= http.StatusInternalServerError:
		after, named := retryafter.Of(response.Header)
		return &retryable{error: away, after: after, named: named}
	}
	return errors.New(text)
}

func readCompletion(body []byte) (string, error) {
	answer, _ := value.Parse(body)
	choices, _ := value.At(answer, "choices").(value.Array)
	if len(choices) == 0 {
		return "", errors.New("the model's server did not answer with a chat completion")
	}
	reply := value.Text(value.At(choices[0], "message", "content"))
	switch finish := value.Text(value.At(choices[0], "finish_reason")); {
	case finish == "length":
		return "", errors.New("the model's reply was cut off at its limit of tokens")
	case finish == "content_filter" || value.Text(value.At(choices[0], "message", "refusal")) != "":
		return "", errors.New("the model refused to reply")
	case reply == "":
		return "", errors.New("the model's reply is empty")
	}
	return reply, nil
}
