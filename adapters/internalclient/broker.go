package internalclient

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/domain/refusal"
)

const (
	// brokerPatience outlasts the refresh of a grant.
	brokerPatience = 15 * time.Second
	maxAnswerBytes = 1 << 20
)

// verdicts are the broker's refusals that are about the user. Any other, such as of the gateway's certificate, is an outage to them.
var verdicts = []refusal.Code{
	refusal.CredentialRequired, refusal.CredentialUnavailable, refusal.AuthenticatorRequired, refusal.AuthenticatorLocked, refusal.ConfirmationInvalid,
}

// Broker implements ports.Broker.
type Broker struct {
	URL       string // an origin
	Transport http.RoundTripper
}

// Resolve implements ports.Broker.
func (b Broker) Resolve(ctx context.Context, sub, system string) (none credential.Credential, _ error) {
	var given struct {
		Header, Secret string
		Value          *string
		PerUser        bool `json:"per_user"`
	}
	if err := b.post(ctx, "resolve", map[string]any{"sub": sub, "system": system}, &given); err != nil {
		return none, err
	}
	if given.Value == nil { // which must not pass for a system that needs no credential
		return none, fmt.Errorf("%s does not answer as a broker does", b.URL)
	}
	return credential.Credential{Header: given.Header, Value: *given.Value, Secret: given.Secret, PerUser: given.PerUser}, nil
}

// VerifyCode implements ports.Broker.
func (b Broker) VerifyCode(ctx context.Context, sub, code string) error {
	return b.post(ctx, "verify-code", map[string]any{"sub": sub, "code": code}, &struct{}{})
}

// SpendCodes implements ports.Broker.
func (b Broker) SpendCodes(ctx context.Context, sub string, at time.Time) error {
	return b.post(ctx, "spend-codes", map[string]any{"sub": sub, "at": at}, &struct{}{})
}

func (b Broker) post(ctx context.Context, operation string, body, into any) error {
	status, answer, err := b.send(ctx, operation, body)
	if err != nil {
		return fmt.Errorf("asking the broker at %s: %w", b.URL, err)
	}
	if status == http.StatusOK && json.Unmarshal(answer, into) == nil {
		return nil
	}
	var refused struct {
		Code  refusal.Code
		Error string
	}
	if json.Unmarshal(answer, &refused) == nil && slices.Contains(verdicts, refused.Code) {
		return refusal.New(refused.Code, "%s", refused.Error)
	}
	return fmt.Errorf("the broker at %s answered %d %s", b.URL, status, refused.Code)
}

func (b Broker) send(ctx context.Context, operation string, body any) (status int, answer []byte, _ error) {
	ctx, cancel := context.WithTimeout(ctx, brokerPatience)
	defer cancel()
	text, err := json.Marshal(body)
	if err != nil {
		return 0, nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, b.URL+"/broker/v1/"+operation, bytes.NewReader(text))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := b.Transport.RoundTrip(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	return response.StatusCode, answer, err
}
