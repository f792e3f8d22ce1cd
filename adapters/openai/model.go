// Package openai asks a model through the Chat Completions API, which many servers speak.
package openai

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/mcpd/mcpd/adapters/netguard"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/prompt"
)

const (
	mostTries     = 5
	longestWait   = time.Minute // in all, between the tries of one question
	longestAnswer = 1 << 20
)

// Config names a model.
type Config struct {
	URL     string // the API's base, such as https://api.openai.com/v1, or the route itself
	Model   string
	Key     string
	Timeout time.Duration // of one request
}

// Model implements ports.Model.
type Model struct {
	config Config
	route  *url.URL
	client *http.Client
	// Reasoning models refuse any temperature but their own.
	ownTemperature atomic.Bool
}

// New opens no connection. Its error does not quote the URL.
func New(config Config) (*Model, error) {
	route, err := netguard.ParseURL(config.URL)
	if err != nil {
		return nil, err
	}
	const path = "/chat/completions"
	route.Path, route.RawPath = strings.TrimSuffix(strings.TrimRight(route.Path, "/"), path)+path, ""
	return &Model{config: config, route: route, client: netguard.Client(http.DefaultTransport)}, nil
}

// Name implements ports.Model.
func (m *Model) Name() string { return m.config.Model }

// Host is where the model is.
func (m *Model) Host() string { return m.route.Host }

// Ask implements ports.Model. It tries again after a 429 or a server's error.
func (m *Model) Ask(ctx context.Context, p prompt.Prompt) (string, error) {
	var last error
	reply, err := backoff.Retry(ctx, func() (reply string, _ error) {
		reply, last = m.try(ctx, p)
		switch again, ok := errors.AsType[*retryable](last); {
		case !ok:
			return reply, backoff.Permanent(last)
		case again.named:
			return "", &backoff.RetryAfterError{Duration: again.after}
		}
		return "", last
	}, backoff.WithMaxTries(mostTries), backoff.WithMaxElapsedTime(longestWait))
	if err != nil {
		return "", cmp.Or(last, err)
	}
	return reply, nil
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type question struct {
	Model       string    `json:"model"`
	Messages    []message `json:"messages"`
	Temperature *float64  `json:"temperature,omitempty"`
}

func (m *Model) try(ctx context.Context, p prompt.Prompt) (string, error) {
	q := question{Model: m.config.Model, Messages: []message{{"system", p.Instructions}, {"user", p.Data}}}
	if !m.ownTemperature.Load() {
		q.Temperature = new(0.0)
	}
	body, err := json.Marshal(q)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, m.config.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.route.String(), bytes.NewReader(body))
	if err != nil {
		return "", errors.New("the model's URL cannot be used")
	}
	if request.Header.Set("Content-Type", "application/json"); m.config.Key != "" {
		request.Header.Set("Authorization", "Bearer "+m.config.Key)
	}
	response, err := m.client.Do(request)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, longestAnswer))
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "", fault.New(fault.Unavailable, "the model did not answer within %v (--model-timeout)", m.config.Timeout)
	case err != nil:
		return "", fault.New(fault.Unavailable, "the model at %s cannot be reached, or cut its answer off", m.Host())
	case response.StatusCode != http.StatusOK:
		return "", m.refusal(response, body)
	}
	return readCompletion(body)
}
