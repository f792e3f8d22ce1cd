package mcpd

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

const longestRetryAfter = time.Hour

// Connection names a daemon. What is empty comes from the environment.
type Connection struct {
	Endpoint string // by default MCPD_ENDPOINT, else http://127.0.0.1:4318
	APIKey   string // a key, or file:PATH; by default MCPD_API_KEY
	Project  string // by default MCPD_PROJECT, else the key's or the daemon's
}

// DaemonError is a request that failed.
type DaemonError struct {
	Status     int    // 0 if there was no answer
	Code       string // the API's, such as not_found
	Message    string
	RetryAfter time.Duration
}

func (e *DaemonError) Error() string { return e.Message }

// Transient reports whether the same request may succeed later.
func (e *DaemonError) Transient() bool {
	return slices.Contains([]int{0, 429, 502, 503, 504}, e.Status)
}

func hasStatus(err error, statuses ...int) bool {
	failure, ok := errors.AsType[*DaemonError](err)
	return ok && slices.Contains(statuses, failure.Status)
}

// Not the default transport, which an application may have instrumented. A redirect would take the key along.
var httpClient = &http.Client{
	Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: 16, IdleConnTimeout: 30 * time.Second},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	Timeout:       30 * time.Second,
}

type daemon struct {
	base, project string
	header        http.Header
}

func newDaemon(given Connection) (*daemon, error) {
	address, err := url.Parse(cmp.Or(given.Endpoint, os.Getenv("MCPD_ENDPOINT"), "http://127.0.0.1:4318"))
	if err != nil || address.Host == "" || address.User != nil || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("the endpoint (MCPD_ENDPOINT) must be a URL such as http://127.0.0.1:4318")
	}
	d := &daemon{
		project: cmp.Or(given.Project, os.Getenv("MCPD_PROJECT")),
		base:    address.Scheme + "://" + address.Host + strings.TrimRight(address.EscapedPath(), "/"),
		header:  http.Header{"Content-Type": {"application/json"}},
	}
	key, err := readKey(cmp.Or(given.APIKey, os.Getenv("MCPD_API_KEY")))
	if key != "" {
		d.header.Set("Authorization", "Bearer "+key)
	}
	return d, err
}

func readKey(given string) (string, error) {
	key := strings.TrimSpace(given)
	if path, inFile := strings.CutPrefix(key, "file:"); inFile {
		text, err := os.ReadFile(path)
		if err != nil {
			return "", fmt.Errorf("the API key: %w", err)
		}
		keys := strings.Fields(strings.TrimPrefix(string(text), "\ufeff"))
		if len(keys) == 0 {
			return "", fmt.Errorf("the API key's %s is empty", key)
		}
		key = keys[0]
	}
	if strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' }) {
		return "", errors.New("the API key (MCPD_API_KEY) has a character that cannot be sent in a header")
	}
	return key, nil
}

// inProject is the path of a route that works in one project. If none was set, a task stays in its own run's.
func (d *daemon) inProject(ctx context.Context, path string) string {
	if project := cmp.Or(d.project, idsIn(ctx)["project"]); project != "" {
		return path + "?project=" + url.QueryEscape(project)
	}
	return path
}

type request struct {
	method, path string // POST unless named
	body         []byte
	header       http.Header
}

// send reads a successful answer into answer.
func (d *daemon) send(ctx context.Context, r request, answer any) *DaemonError {
	response, text, err := d.exchange(ctx, r) //nolint:bodyclose // exchange has closed it
	if err != nil {
		return &DaemonError{Message: fmt.Sprintf("no answer from %s (is mcpd running there?): %v", d.base, err)}
	}
	if response.StatusCode/100 == 2 && (len(text) == 0 || json.Unmarshal(text, answer) == nil) {
		return nil
	}
	var problem struct{ Error, Message, Code any }
	_ = json.Unmarshal(text, &problem) // a proxy's page leaves it empty
	code, _ := problem.Code.(string)
	return &DaemonError{
		Status:     response.StatusCode,
		Code:       code,
		Message:    fmt.Sprintf("%s answered %d: %v", d.base, response.StatusCode, cmp.Or[any](problem.Error, problem.Message, "not an answer of mcpd's")),
		RetryAfter: retryAfter(response.Header.Get("Retry-After")),
	}
}

func (d *daemon) exchange(ctx context.Context, r request) (*http.Response, []byte, error) {
	outgoing, err := http.NewRequestWithContext(ctx, cmp.Or(r.method, "POST"), d.base+r.path, bytes.NewReader(r.body))
	if err != nil {
		return nil, nil, err
	}
	maps.Copy(outgoing.Header, d.header)
	maps.Copy(outgoing.Header, r.header)
	response, err := httpClient.Do(outgoing)
	if err != nil {
		return nil, nil, errors.Unwrap(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return response, text, err
}

// insist is send for a request that is safe to repeat: it outlasts a busy or restarting daemon for so long.
func (d *daemon) insist(ctx context.Context, patience time.Duration, r request, answer any) error {
	until := time.Now().Add(patience)
	for failures := 0; ; failures++ {
		failure := d.send(ctx, r, answer)
		if failure == nil {
			return nil
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		wait := cmp.Or(failure.RetryAfter, min(backoff(failures), 2*time.Second))
		if !failure.Transient() || time.Until(until) < wait {
			return failure
		}
		pause(ctx, wait)
	}
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return min(time.Duration(seconds)*time.Second, longestRetryAfter)
	}
	if at, err := http.ParseTime(header); err == nil {
		return min(max(time.Until(at), 0), longestRetryAfter)
	}
	return 0
}
