package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/mcpd/mcpd/adapters/netguard"
	"github.com/mcpd/mcpd/adapters/retryafter"
	"github.com/mcpd/mcpd/adapters/secrets"
	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/domain/tenancy"
)

const (
	jsonType     = "application/json"
	linesType    = "application/x-ndjson"
	protobufType = "application/x-protobuf"
)

// client is the flags that reach a running daemon.
type client struct {
	Endpoint string `default:"http://127.0.0.1:4318" placeholder:"URL" help:"The daemon's address (default: ${default})."`
	APIKey   string `name:"api-key" placeholder:"KEY" help:"A key for it, or file:PATH."`
	Project  string `placeholder:"NAME" help:"The project; by default the key's, else the daemon's."`
}

// refusal is an answer other than a success.
type refusal struct {
	status     int
	message    string
	retryAfter time.Duration // 0 if the answer names none
}

// refusedWith reports whether err is an answer with one of the statuses.
func refusedWith(err error, statuses ...int) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && slices.Contains(statuses, r.status)
}

func (r *refusal) Error() string {
	return fmt.Sprintf("the daemon answered %d: %s", r.status, r.message)
}

// A redirect is not followed, since the key would go with it.
var httpClient = netguard.Client(http.DefaultTransport)

// send returns the body of a successful answer, for the caller to close. path is already percent-encoded.
func (c *client) send(ctx context.Context, method, path string, query url.Values, header http.Header, body io.Reader) (io.ReadCloser, error) {
	base, err := url.Parse(strings.TrimSuffix(c.Endpoint, "/"))
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, method, base.String()+path+"?"+query.Encode(), body)
	if err != nil {
		return nil, err
	}
	keys, err := secrets.Keys(c.APIKey)
	if err != nil {
		return nil, fmt.Errorf("--api-key: %w", err)
	}
	if header != nil {
		request.Header = header.Clone()
	}
	if len(keys) > 0 { // the daemon may not have reloaded since a later one was added
		request.Header.Set("Authorization", "Bearer "+keys[0])
	}
	if c.Project != "" { // not as the header, which would trim the name's spaces
		named := request.URL.Query()
		named.Set("project", c.Project)
		request.URL.RawQuery = named.Encode()
	}
	response, err := httpClient.Do(request)
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		// The url.Error around it quotes the path, which can hold a person's id.
		return nil, fmt.Errorf("no answer from %s (is mcpd running there? see --endpoint): %w", base.Redacted(), errors.Unwrap(err))
	}
	if response.StatusCode/100 == 2 {
		return response.Body, nil
	}
	defer response.Body.Close()
	return nil, readRefusal(response)
}

func readRefusal(response *http.Response) *refusal {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 1<<16))
	failure := wire.Error{Error: http.StatusText(response.StatusCode)}
	if response.Header.Get("Content-Type") == protobufType {
		_, message, _ := numberAndText(body)
		failure.Error = cmp.Or(message, failure.Error)
	} else {
		_ = json.Unmarshal(body, &failure) // a proxy's page keeps the status text
	}
	wait, _ := retryafter.Of(response.Header)
	return &refusal{status: response.StatusCode, message: failure.Error, retryAfter: wait}
}

// in returns the client of another project.
func (c client) in(project string) *client {
	c.Project = project
	return &c
}

// check finds what is wrong with the flags whatever the daemon says. A command calls it from kong's Validate hook.
func (c *client) check(command *kong.Context) error {
	if base, err := url.Parse(c.Endpoint); err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return errors.New("--endpoint must be a URL such as http://127.0.0.1:4318")
	}
	if c.Project == "" {
		// An unset shell variable must not turn an erasure on the default project.
		if slices.ContainsFunc(command.Path, func(step *kong.Path) bool { return step.Flag != nil && step.Flag.Name == "project" }) {
			return errors.New("--project is empty")
		}
		return nil
	}
	if err := tenancy.CheckName(c.Project); err != nil {
		return fmt.Errorf("--project: %w", err)
	}
	return nil
}

// call sends a request with no body, and reads its JSON answer.
func (c *client) call(ctx context.Context, method, path string, query url.Values, answer any) error {
	body, err := c.send(ctx, method, path, query, nil, nil)
	if err != nil {
		return err
	}
	return readAnswer(body, answer)
}

func readAnswer(body io.ReadCloser, answer any) error {
	defer body.Close()
	if err := json.NewDecoder(body).Decode(answer); err != nil {
		return notMcpd(err)
	}
	return nil
}

func notMcpd(cause error) error {
	return fmt.Errorf("--endpoint does not answer as mcpd does: %w", cause)
}
