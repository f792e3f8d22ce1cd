// Package webhook posts signed notices, and keeps where they go encrypted.
package webhook

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/mcpd/mcpd/adapters/netguard"
	"github.com/mcpd/mcpd/domain/alert"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/tenancy"
)

// timeout is less than the wait before a second attempt.
const timeout = 10 * time.Second

// Sender implements ports.Webhooks.
type Sender struct {
	guard           netguard.Guard
	guarded, direct *http.Client
	now             func() time.Time
}

// New takes the guard of the webhooks that come through the API. The operator's own need none.
func New(guard netguard.Guard, now func() time.Time) *Sender {
	return &Sender{guard: guard, guarded: netguard.Client(guard.Transport()), direct: netguard.Client(http.DefaultTransport), now: now}
}

// Check implements ports.Webhooks. It only gives early word: the check that counts is made on the address dialled.
func (s *Sender) Check(ctx context.Context, address string) error {
	parsed, err := netguard.ParseURL(address)
	if err != nil {
		return fault.New(fault.Invalid, "webhook_url: %v", err)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout/4)
	defer cancel()
	if _, err := s.guard.Check(ctx, parsed.Hostname()); errors.Is(err, netguard.ErrRefused) {
		return fault.New(fault.Invalid, "webhook_url: %v; the operator can allow a range with --webhook-allow-cidr", err)
	}
	return nil
}

type message struct {
	Text      string    `json:"text"`
	NoticeID  string    `json:"notice_id"`
	State     string    `json:"state"`
	Type      string    `json:"type"`
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Project   string    `json:"project"`
	Value     float64   `json:"value"`
	Threshold float64   `json:"threshold"`
	At        time.Time `json:"at"`
}

// slackText keeps a name such as <!channel> from being markup.
var slackText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// Send implements ports.Webhooks.
func (s *Sender) Send(ctx context.Context, project tenancy.Project, a alert.Alert, n alert.Notice) error {
	if a.Webhook.Sealed != nil {
		return alert.ErrSealed
	}
	body, err := json.Marshal(message{slackText.Replace(n.Text), n.ID, n.State(), a.Type(), a.ID, a.Name, project.Name(), n.Value, n.Threshold, n.At})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, a.Webhook.URL, bytes.NewReader(body))
	if err != nil {
		return errors.New("the webhook's URL cannot be used")
	}
	sentAt := strconv.FormatInt(s.now().Unix(), 10)
	mac := hmac.New(sha256.New, []byte(cmp.Or(a.Webhook.Secret, a.Webhook.URL)))
	mac.Write(append([]byte(sentAt+"."), body...))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Mcpd-Timestamp", sentAt)
	request.Header.Set("X-Mcpd-Signature", "sha256="+hex.EncodeToString(mac.Sum(nil)))

	client := s.guarded
	if a.Configured {
		client = s.direct
	}
	response, err := client.Do(request)
	if err != nil {
		return failure(errors.Unwrap(err)) // the url.Error around it quotes the URL
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the webhook answered %d", response.StatusCode)
	}
	return nil
}

// failure passes on no error that could quote what the other side sent.
func failure(err error) error {
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return fmt.Errorf("the webhook cannot be reached: %w", network)
	}
	_, noName := errors.AsType[*net.DNSError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("the webhook did not answer within %v", timeout)
	case noName, badCertificate, errors.Is(err, netguard.ErrRefused):
		return err
	}
	return errors.New("the webhook's answer was cut off, or is not HTTP")
}
