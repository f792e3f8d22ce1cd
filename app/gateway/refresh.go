package gateway

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/journal"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/policy"
	"github.com/mcpd/mcpd/domain/refusal"
	"github.com/mcpd/mcpd/domain/tool"
	"github.com/mcpd/mcpd/domain/upstream"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/ports"
)

const readTimeout = 30 * time.Second

var (
	errMoved    = errors.New("the server's URL or trust changed while it was read")
	errUnstored = errors.New("what was last read of the server could not be stored")
)

// Refresh reads a server's certificate and, if its connection is approved, its manifest and tools. Where credentials
// are per user it reads with the reader's. A failed read is no error: it is stored as the server's LastError.
func (g *Gateway) Refresh(ctx context.Context, system string, reader identity.User) (*upstream.Server, error) {
	s, err := g.server(ctx, system)
	if err != nil {
		return nil, err
	}
	s.reading.Lock()
	defer s.reading.Unlock()
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	var reading upstream.Reading
	seen, err := g.Upstreams.Inspect(ctx, s.Endpoint.URL)
	if err == nil {
		err = g.sawCertificate(ctx, s, seen)
	}
	if err == nil && s.Endpoint.Trust == upstream.Pinned && seen.Fingerprint != s.Endpoint.Pin {
		err = upstream.ErrCertificateChanged
	}
	if err == nil && s.Endpoint.Trust != "" {
		reading, err = g.readServer(ctx, s, reader)
	}
	if err := g.storeReading(ctx, s, reading, err); err != nil {
		return nil, err
	}
	return g.Server(context.WithoutCancel(ctx), system)
}

func (g *Gateway) readServer(ctx context.Context, s *server, reader identity.User) (reading upstream.Reading, err error) {
	l := g.ownLine(s)
	if s.Manifest {
		if reading.Manifest, err = l.readManifest(ctx); err != nil {
			return reading, err
		}
		if err := l.postPolicyData(ctx); err != nil {
			return reading, err
		}
	}
	l.credential, err = g.Broker.Resolve(ctx, reader.Sub, s.System)
	if refusal.Is(err, refusal.CredentialRequired) && reader.Sub == identity.Itself.Sub {
		return reading, nil // the next caller's credential will do
	}
	if err != nil {
		return reading, err
	}
	return reading, l.readTools(ctx, &reading)
}

// readIfDue reads the tools with a caller's own credential, or waits for another caller who does.
func (g *Gateway) readIfDue(ctx context.Context, caller line) {
	s := caller.server
	isDue := func() bool {
		at := s.readAt.Load()
		return at == nil || g.Now().Sub(*at) >= g.RefreshInterval || s.mustBeRead()
	}
	if !isDue() && !s.callerReads.Load() {
		return
	}
	s.reading.Lock()
	defer s.reading.Unlock()
	if !isDue() {
		return
	}
	s.callerReads.Store(true)
	defer s.callerReads.Store(false)
	// A caller who hangs up must not be able to put off the read.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), readTimeout)
	defer cancel()
	l, reading := g.ownLine(s), upstream.Reading{Partial: true}
	l.credential = caller.credential
	// One user's dead credential is no fault of the server's, and leaves the read to the next caller.
	if err := l.readTools(ctx, &reading); refusal.Is(err, refusal.CredentialRequired) {
		s.readAt.Store(nil)
	} else {
		_ = g.storeReading(ctx, s, reading, err) // if that fails, unstored refuses the call
	}
}

func (l line) readManifest(ctx context.Context) (*upstream.Manifest, error) {
	a, err := l.request(ctx, identity.UsePolicyData, ports.UpstreamRequest{Method: "GET", Path: upstream.ManifestPath})
	if err != nil {
		return nil, err
	}
	defer a.Close()
	document, err := a.Next()
	if a.Status() != 200 || err != nil {
		return nil, refusal.New(refusal.ManifestInvalid, "%s must answer 200 with JSON; its status was %d", upstream.ManifestPath, a.Status())
	}
	manifest, err := upstream.ReadManifest(document, l.server.System)
	if err != nil {
		return nil, err
	}
	if _, err := l.Compiler.Compile(manifest.Policies, ""); err != nil {
		return nil, refusal.New(refusal.ManifestInvalid, "the manifest's policies: %v", err)
	}
	return manifest, nil
}

func (l line) readTools(ctx context.Context, into *upstream.Reading) error {
	l.verbatim = true
	l.server.toolsChanged.Store(false)
	defer l.server.readAt.Store(new(l.Now()))
	link := mcp.Link{Revision: mcp.Stateless}
	discovered, err := l.fetch(ctx, link, mcp.Discover, nil)
	offer := upstream.Offer{Revisions: mcp.Texts(discovered.Get("supportedVersions")), Capabilities: mcp.Object(discovered.Get("capabilities"))}
	if err != nil || !slices.Contains(offer.Revisions, mcp.Stateless) {
		if link, offer.Capabilities, err = l.initialize(ctx); err != nil {
			return err
		}
		defer l.hangUp(ctx, link)
		offer.Revisions = []string{link.Revision}
	}
	var tools []tool.Definition
	for page, cursor := 0, ""; offer.Capabilities.Get("tools") != nil && (page == 0 || cursor != ""); page++ {
		result, err := l.fetch(ctx, link, mcp.ListTools, value.Object{}.With("cursor", value.String(cursor)))
		if err != nil {
			return err
		}
		listed, isList := result.Get("tools").(value.Array)
		if !isList || len(tools)+len(listed) > upstream.MaxTools || page > upstream.MaxTools {
			return unavailable("the server must answer tools/list with a list, of %d tools at most in all", upstream.MaxTools)
		}
		for _, definition := range listed {
			tools = append(tools, l.define(mcp.Object(definition)))
		}
		cursor = mcp.Text(result.Get("nextCursor"))
	}
	into.Offer, into.Tools = &offer, tools
	return nil
}

// define keeps the credential out of the registry. A definition that is known already stays as it is,
// or one user whose secret is a word of it would change its hash, and hide the tool from everyone.
func (l line) define(listed value.Object) tool.Definition {
	d := tool.Define(listed)
	known := l.server.Tools[d.Name]
	if l.credential.Secret == "" || known != nil && (d.Hash == known.Pinned.Hash || d.Hash == known.Seen.Hash) {
		return d
	}
	concealed := tool.Define(mcp.Message{Result: listed}.Conceal(l.credential.Secret).Result)
	if known != nil {
		concealed.Name = d.Name
	}
	return concealed
}

func (g *Gateway) storeReading(ctx context.Context, s *server, reading upstream.Reading, failure error) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err() // the reader gave up, which says nothing of the server
	}
	err := g.observe(ctx, s, func(record *upstream.Server) []upstream.Drift {
		if failure != nil {
			record.LastError = upstream.Failure{Code: refusal.From(failure).Code, Message: refusal.From(failure).Message}
			return nil
		}
		return record.Take(reading)
	})
	if reading.Offer != nil || reading.Manifest != nil && failure == nil && err != nil {
		s.unstored.Store(err != nil)
	}
	return err
}

func (g *Gateway) sawCertificate(ctx context.Context, s *server, seen *upstream.Certificate) error {
	if seen == nil || s.Certificate != nil && s.Certificate.Fingerprint == seen.Fingerprint && s.Certificate.CAValid == seen.CAValid {
		return nil
	}
	return g.observe(ctx, s, func(record *upstream.Server) []upstream.Drift { return record.See(seen) })
}

// observe stores what was seen of a server, if it is still the same server, and records what had drifted from its approval.
func (g *Gateway) observe(ctx context.Context, s *server, take func(*upstream.Server) []upstream.Drift) error {
	var drifts []upstream.Drift
	_, err := g.change(context.WithoutCancel(ctx), s.System, func(record *upstream.Server) error {
		if record.Endpoint != s.Endpoint {
			return errMoved
		}
		drifts = take(record)
		return nil
	})
	if errors.Is(err, errMoved) {
		return nil
	}
	for i := 0; i < len(drifts) && err == nil; i++ {
		drift, target := drifts[i], s.System
		if drift.Tool != "" {
			target = policy.Prefixed(s.System, drift.Tool)
		}
		g.Journal.Note(journal.Event{
			At: g.Now(), Principal: string(identity.GatewayRole), Action: journal.Drifted, Target: target, Reason: drift.What,
			Detail: value.Object{}.With("old", value.String(drift.Old)).With("new", value.String(drift.New)),
		})
	}
	return err
}
