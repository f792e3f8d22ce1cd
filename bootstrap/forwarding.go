package bootstrap

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"go.uber.org/fx"
	"go.uber.org/zap"

	"github.com/mcpd/mcpd/adapters/forward"
	"github.com/mcpd/mcpd/adapters/secrets"
	"github.com/mcpd/mcpd/adapters/telemetry"
	"github.com/mcpd/mcpd/ports"
)

// resolveForwarding's errors quote neither the URL nor a header, which both can hold a credential.
func (s *Settings) resolveForwarding() error {
	if s.ForwardURL == "" {
		if len(s.ForwardHeader) > 0 {
			return errors.New("--forward-header needs --forward-url")
		}
		return nil
	}
	address, err := secrets.Resolve(s.ForwardURL)
	if err != nil {
		return fmt.Errorf("--forward-url: %w", err)
	}
	if s.forwardURL, err = url.Parse(address); err != nil || s.forwardURL.Host == "" || s.forwardURL.Scheme != "http" && s.forwardURL.Scheme != "https" {
		return errors.New("--forward-url must be an http or https URL, such as https://collector.example.com:4318")
	}
	s.forwardHeader = http.Header{}
	for _, given := range s.ForwardHeader {
		if err := addHeader(s.forwardHeader, given); err != nil {
			return fmt.Errorf("--forward-header: %w", err)
		}
	}
	return nil
}

func addHeader(header http.Header, given string) error {
	text, err := secrets.Resolve(given)
	if err != nil {
		return err
	}
	name, content, found := strings.Cut(text, ":")
	if name = strings.TrimSpace(name); !found || name == "" || !headerName.MatchString(name) {
		return errors.New("want 'Name: value'")
	}
	if content, err = secrets.Resolve(strings.TrimSpace(content)); err != nil {
		return err
	}
	if strings.ContainsAny(content, "\r\n") {
		return fmt.Errorf("the value of %s has more than one line", name)
	}
	header.Add(name, content)
	return nil
}

// describeOutbound lists every place that the settings have the daemon call.
func (s *Settings) describeOutbound() string {
	places := s.qualityOutbound()
	if s.forwardURL != nil {
		places = append(places, s.forwardURL.Host+" (OTLP forwarding)")
	}
	return listOr(places, "nothing")
}

// forwarder is nil when nothing is forwarded.
type forwarder interface {
	ports.Forwarder
	ports.DerivedEraser
}

func newForwarder(life fx.Lifecycle, s *Settings, meter *telemetry.Meter, log *zap.Logger) (forwarder, error) {
	if s.forwardURL == nil {
		return nil, nil
	}
	f, err := forward.New(forward.Config{URL: s.forwardURL.String(), Header: s.forwardHeader, Meter: meter, Log: log})
	if err != nil {
		return nil, fmt.Errorf("--forward-url: %w", err)
	}
	life.Append(fx.StopHook(func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, stopTimeout/8)
		defer cancel()
		_ = f.Close(ctx) // what it could not send, it has counted and logged; all of it is stored
	}))
	return f, nil
}
