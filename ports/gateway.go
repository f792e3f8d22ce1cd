package ports

import (
	"context"
	"time"

	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/credential"
	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/journal"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/upstream"
	"github.com/mcpd/mcpd/domain/value"
)

// Registry keeps what administrators approved. Each write that changes something raises one revision,
// which it returns; a write that changes nothing returns the current one.
type Registry interface {
	// Changes returns, from one snapshot, all that changed after a revision. After 0, that is everything.
	Changes(ctx context.Context, after int64) (upstream.Changes, error)
	// UpdateServer stores what change returns, atomically. change owns its argument, and nil is no
	// server on either side. If it fails, nothing is stored and its error comes back. It may run twice.
	UpdateServer(ctx context.Context, system string, change func(*upstream.Server) (*upstream.Server, error)) (revision int64, err error)
	// UpdateOverride is the same for an override.
	UpdateOverride(ctx context.Context, id string, change func(*policy.Override) (*policy.Override, error)) (revision int64, err error)
	// MarkOffboarded keeps the latest time of a user's offboarding, and not their id.
	MarkOffboarded(ctx context.Context, sub string, at time.Time) (revision int64, err error)
	Offboardings
}

// Offboardings tells whose earlier tokens are refused.
type Offboardings interface {
	// OffboardedAt is the zero time for a user who never was.
	OffboardedAt(ctx context.Context, sub string) (time.Time, error)
}

// TokenVerifier checks the identity provider's tokens.
type TokenVerifier interface {
	// Verify refuses a bad token with refusal.InvalidToken. Any other error means that it could not tell.
	Verify(ctx context.Context, token string, audience identity.Audience) (identity.User, error)
}

// TokenSigner makes internal tokens.
type TokenSigner interface {
	// Sign returns a new token, with an id of its own, each time.
	Sign(grant identity.Grant) (string, error)
}

// PolicyCompiler reads Cedar.
type PolicyCompiler interface {
	// Compile refuses a bad text with refusal.InvalidPolicy, and its line and column. A policy is named by
	// its @id, else its position. Those of an override follow its id and a slash, and may only forbid.
	Compile(text, overrideID string) (PolicySet, error)
}

// PolicySet is one compiled text.
type PolicySet interface {
	// Match adds the policies that hold or fail. Those about other groups or tools cost it no time.
	Match(q policy.Question, into *policy.Matches)
}

// Upstreams reaches MCP servers, through the address guard.
type Upstreams interface {
	// Inspect checks a URL and connects, to read the certificate. It sends no request. Plain HTTP gives nil.
	Inspect(ctx context.Context, url string) (*upstream.Certificate, error)
	// Send makes one request if the endpoint's trust admits the connection, and never repeats it or follows a
	// redirect. Its error is an *upstream.WrongCertificate or a refusal. The end of ctx ends the answer too.
	Send(ctx context.Context, request UpstreamRequest) (UpstreamAnswer, error)
}

// UpstreamRequest gets no header besides its own and HTTP's.
type UpstreamRequest struct {
	Endpoint upstream.Endpoint
	Method   string
	Path     string // at the endpoint's origin; "" for its URL
	Headers  []mcp.Header
	Body     []byte
}

// UpstreamAnswer must be closed.
type UpstreamAnswer interface {
	Status() int
	Session() string
	// Next returns the body, or the next event of a stream, and then io.EOF.
	Next() (value.Value, error)
	Close()
}

// Broker is what the gateway asks of the credential broker, in memory or over the internal port.
type Broker interface {
	// Resolve gives credential.ErrRequired or credential.ErrUnavailable rather than no credential.
	Resolve(ctx context.Context, sub, system string) (credential.Credential, error)
	// VerifyCode accepts an Authenticator's code once. With no code, it only tells whether one could be accepted.
	VerifyCode(ctx context.Context, sub, code string) error
	// SpendCodes uses up the codes that were valid at a moment.
	SpendCodes(ctx context.Context, sub string, at time.Time) error
}

// Journal records what the gateway and the broker do.
type Journal interface {
	// Room waits a moment at most. After an error, nothing that would need recording may begin.
	Room(ctx context.Context) error
	// Note never waits and never drops.
	Note(event journal.Event)
	// Flush returns once all that was noted before is stored.
	Flush(ctx context.Context) error
}

// Recordings is the gateway's way into the daemon's own modules.
type Recordings interface {
	// StoreSpans takes the ordinary ingest path, without sampling or a limit.
	StoreSpans(ctx context.Context, project string, spans []signal.Signal) error
	// StoreAudit adds rows to the daemon's audit log.
	StoreAudit(ctx context.Context, project string, entries []audit.Entry) error
	// EraseSubject erases a person, and leaves the audit row of an erasure.
	EraseSubject(ctx context.Context, project, sub string) (erasure.Report, error)
}

// GatewayMeter counts for the daemon's own metrics.
type GatewayMeter interface {
	CountCall(system, outcome string)
	AddStreams(n int)
}
