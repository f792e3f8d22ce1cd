package cli

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// patience is how long one request is tried again before the command gives up.
const patience = 5 * time.Minute

// whileBusy repeats a request for as long as the daemon answers 429 or 503, and says so through waiting.
func whileBusy(ctx context.Context, waiting func(time.Duration), request func() error) error {
	var last error
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		if last = request(); !refusedWith(last, http.StatusTooManyRequests, http.StatusServiceUnavailable) {
			return struct{}{}, backoff.Permanent(last)
		}
		if busy, _ := errors.AsType[*refusal](last); busy.retryAfter > 0 {
			return struct{}{}, &backoff.RetryAfterError{Duration: busy.retryAfter}
		}
		return struct{}{}, last
	}, backoff.WithMaxElapsedTime(patience), backoff.WithNotify(func(_ error, wait time.Duration) { waiting(wait) }))
	if _, gaveUp := errors.AsType[*backoff.RetryAfterError](err); gaveUp {
		return last
	}
	return err
}
