package alert

import (
	"fmt"
	"strconv"
	"time"

	"github.com/mcpd/mcpd/domain/document"
)

// The documents.
const (
	NoticeKind document.Kind = "notice"
	ClaimKind  document.Kind = "notice_claim"
)

// Reading is what one look at an alert found.
type Reading struct {
	Firing           bool
	Value, Threshold float64
	Detail           string
}

// Delivery is how far a notice has got.
type Delivery string

// The deliveries.
const (
	Nowhere   Delivery = "none"
	Pending   Delivery = "pending"
	Delivered Delivery = "delivered"
	Abandoned Delivery = "abandoned"
)

// The waits between attempts double from the first to the longest, until patience is out.
const (
	firstWait   = 15 * time.Second
	longestWait = time.Hour
	patience    = day
)

// Notice says that an alert fired or recovered. It holds no payload.
type Notice struct {
	ID        string    `json:"id"`
	AlertID   string    `json:"alert_id"`
	Number    int64     `json:"number"` // among its alert's, from 1
	Firing    bool      `json:"firing"`
	At        time.Time `json:"at"`
	Value     float64   `json:"value"`
	Threshold float64   `json:"threshold"`
	Text      string    `json:"text"`

	Delivery Delivery  `json:"delivery"`
	Attempts int64     `json:"attempts,omitempty"`
	NextAt   time.Time `json:"next_at,omitzero"`
	Error    string    `json:"error,omitempty"`
}

// Key implements document.Storable.
func (n Notice) Key() document.Key {
	return document.Key{Kind: NoticeKind, ID: n.ID, Parent: n.AlertID, Rank: n.Number}
}

// State is "firing" or "recovered".
func (n Notice) State() string {
	if n.Firing {
		return "firing"
	}
	return "recovered"
}

// Next returns the notice that a reading calls for after the last one, which is the zero Notice if there is none.
// Replicas that see the same change work out the same id, so only one notice is kept.
func (a Alert) Next(project string, last Notice, r *Reading, now time.Time) (_ Notice, due bool) {
	if r == nil || r.Firing == last.Firing || !now.After(last.At) {
		return Notice{}, false
	}
	n := Notice{AlertID: a.ID, Number: last.Number + 1, Firing: r.Firing, At: now.UTC(), Value: r.Value, Threshold: r.Threshold, Delivery: Nowhere}
	n.ID = document.DerivedID(project, a.ID, strconv.FormatInt(n.Number, 10))
	n.Text = fmt.Sprintf("%s: %s in %s: %s.", map[bool]string{true: "Firing", false: "Recovered"}[n.Firing], a.Name, project, r.Detail)
	if a.Webhook.URL != "" || last.Delivery == Pending { // so that those that are pending are always the newest
		n.Delivery = Pending
	}
	return n, true
}

// Attempting is the notice as it is stored before it is sent, so that a crash leads to another attempt.
func (n Notice) Attempting(now time.Time) Notice {
	n.NextAt = now.Add(min(firstWait<<min(n.Attempts, 16), longestWait)).UTC()
	n.Attempts++
	return n
}

// Attempted is the notice once it was sent, or could not be.
func (n Notice) Attempted(failure error, now time.Time) Notice {
	if failure == nil {
		n.Delivery, n.Error = Delivered, ""
	} else if n.Error = failure.Error(); now.Sub(n.At) >= patience {
		n.Delivery = Abandoned
	}
	return n
}

const claimTime = 5 * time.Second

// Claim gives one attempt at a notice to the replica that adds it first.
type Claim struct {
	ID      string    `json:"id"`
	AlertID string    `json:"alert_id"`
	At      time.Time `json:"at"`
}

// Key implements document.Storable.
func (c Claim) Key() document.Key {
	return document.Key{Kind: ClaimKind, ID: c.ID, Parent: c.AlertID, Rank: c.At.UnixNano()}
}

// Claim lapses within seconds, in case its holder dies or two that raced both lost.
func (n Notice) Claim(now time.Time) Claim {
	return Claim{ID: fmt.Sprint(n.ID, "/", n.Attempts, "/", now.Truncate(claimTime).Unix()), AlertID: n.AlertID, At: now.UTC()}
}
