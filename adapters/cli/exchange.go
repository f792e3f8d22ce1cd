package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/mcpd/mcpd/adapters/wire"
)

// exchange sends a request as JSON, unless it is nil, and reads the answer. It waits for a daemon that is busy.
func (c *client) exchange(ctx context.Context, method, path string, query url.Values, request, answer any) error {
	var text []byte
	if request != nil {
		var err error
		if text, err = json.Marshal(request); err != nil {
			return err
		}
	}
	return whileBusy(ctx, func(time.Duration) {}, func() error {
		body, err := c.send(ctx, method, path, query, http.Header{"Content-Type": {jsonType}}, bytes.NewReader(text))
		if err != nil {
			return err
		}
		return readAnswer(body, answer)
	})
}

// first pages through a list until an item is wanted. It returns nil if none is.
func first[T any](ctx context.Context, c *client, path string, query url.Values, wanted func(T) bool) (*T, error) {
	for {
		var page struct {
			Items []T
			wire.Paged
		}
		if err := c.exchange(ctx, http.MethodGet, path, query, nil, &page); err != nil {
			return nil, err
		}
		if at := slices.IndexFunc(page.Items, wanted); at >= 0 {
			return &page.Items[at], nil
		}
		if page.NextCursor == nil {
			return nil, nil
		}
		query.Set("cursor", *page.NextCursor)
	}
}
