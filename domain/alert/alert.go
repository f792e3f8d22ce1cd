// Package alert holds monitors and objectives: when they fire, and the notices that say so.
package alert

import (
	"cmp"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/redaction"
)

// Kind is the document of an Alert.
const Kind document.Kind = "alert"

// The types of alert.
const (
	MonitorType   = "monitor"
	ObjectiveType = "objective"
)

// Alert is a monitor or an objective. Its state is that of its last notice.
type Alert struct {
	ID         string          `json:"id"`
	Name       string          `json:"name"`
	Filter     json.RawMessage `json:"filter,omitempty"`
	Monitor    *Monitor        `json:"monitor,omitempty"`
	Objective  *Objective      `json:"objective,omitempty"`
	Webhook    Webhook         `json:"webhook,omitzero"`
	CreatedAt  time.Time       `json:"created_at"`
	Configured bool            `json:"-"` // it is the operator's, from the config file, and is not stored
}

// Webhook is where notices go; with no URL, nowhere.
type Webhook struct {
	URL    string `json:"url"`
	Secret string `json:"secret,omitempty"`
	Sealed []byte `json:"sealed,omitempty"` // both, encrypted; URL then has only the host. Once read, it means that no key opens them
}

// ErrSealed is why such a webhook can be neither used nor changed in part.
var ErrSealed = fault.New(fault.Conflict, "the webhook is encrypted under a redaction key that this daemon lacks; list that key in --redact-key-previous, or send webhook_url again")

// Host is all of a webhook that may be shown.
func (w Webhook) Host() string {
	parsed, err := url.Parse(w.URL)
	if err != nil {
		return ""
	}
	return parsed.Host
}

// Draft is an alert as it was sent. What it leaves out of its webhook stays as it was.
type Draft struct {
	Alert
	Project            string
	WebhookURL, Secret *string
}

// Over returns the alert with an earlier webhook under its own. A secret never follows a new URL unasked.
func (d Draft) Over(earlier Webhook) Alert {
	if d.WebhookURL != nil && (*d.WebhookURL != earlier.URL || earlier.Sealed != nil) {
		earlier = Webhook{URL: *d.WebhookURL}
	}
	if d.Secret != nil && earlier.URL != "" {
		earlier.Secret = *d.Secret
	}
	d.Webhook = earlier
	return d.Alert
}

// Key implements document.Storable.
func (a Alert) Key() document.Key {
	return document.Key{Kind: Kind, ID: a.ID, Rank: a.CreatedAt.UnixNano()}
}

// Type is MonitorType or ObjectiveType.
func (a Alert) Type() string {
	if a.Monitor != nil {
		return MonitorType
	}
	return ObjectiveType
}

// Check says what is wrong with an alert, its webhook apart.
func (a Alert) Check() error {
	f, err := filter.ParseSaved(a.Filter)
	switch err = cmp.Or(document.CheckName("name", a.Name), err); {
	case err != nil:
		return err
	case (a.Monitor == nil) == (a.Objective == nil):
		return invalid("an alert is either a monitor or an objective")
	case a.Monitor != nil:
		return a.Monitor.check()
	case f.Failed != nil || f.Duration.IsSet():
		return invalid("an objective's filter takes no status or duration, which are what it judges traces by")
	}
	return a.Objective.check()
}

// Restored checks an alert from an export, which carries no webhook.
func (a Alert) Restored(*redaction.Redactor) (Alert, error) {
	a.Webhook = Webhook{}
	return a, a.Check()
}

func invalid(format string, args ...any) error { return fault.New(fault.Invalid, format, args...) }

// Span is a length of time as people write it, such as 5m, 1h30m or 30d.
type Span string

const day = 24 * time.Hour

// Duration is 0 for a span that cannot be read.
func (s Span) Duration() time.Duration {
	if days, found := strings.CutSuffix(string(s), "d"); found {
		n, _ := strconv.ParseUint(days, 10, 12)
		return time.Duration(n) * day
	}
	d, _ := time.ParseDuration(string(s))
	return d
}

func (s Span) check(field string, least, most Span) error {
	if s.Duration() < least.Duration() || s.Duration() > most.Duration() {
		return invalid("%s must be from %s to %s, written as those are", field, least, most)
	}
	return nil
}

// Before is the window of this length that ends at a time.
func (s Span) Before(end time.Time) filter.Window {
	return filter.Window{From: end.Add(-s.Duration()), To: end}
}
