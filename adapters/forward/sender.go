package forward

import (
	"context"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"
)

const (
	requestBytes = 2 << 20 // estimated; half of what OTLP receivers commonly accept
	firstPause   = 500 * time.Millisecond
	longestPause = 30 * time.Second
	retryWindow  = 5 * time.Minute
)

// sender empties one lane, a request at a time.
type sender struct {
	service  service
	queue    *queue
	lane     *lane
	target   *target
	warnings *warnings
	packer   packer
	backoff  *backoff.ExponentialBackOff
	limit    int             // of a request's bytes: falls at a 413, and creeps back
	hurry    <-chan struct{} // cuts one pause short when the queue closes
}

func newSender(service service, queue *queue, target *target, warnings *warnings) *sender {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval, pauses.Multiplier = firstPause, longestPause, 2
	return &sender{
		service: service, queue: queue, lane: queue.lanes[service.kind], target: target, warnings: warnings,
		backoff: pauses, limit: requestBytes, hurry: queue.closed,
	}
}

func (s *sender) run(ctx context.Context) {
	for ctx.Err() == nil && s.queue.await(s.lane) {
		if retry, notBefore := s.attempt(ctx); retry {
			s.pause(ctx, notBefore)
			if n := s.queue.expire(s.lane, retryWindow); n > 0 {
				s.warn("gave up forwarding signals whose retries ran out", zap.Int("signals", n))
			}
		}
		if n := s.queue.takeOverflow(); n > 0 {
			s.warnings.warn("the forwarding queue is full, so signals are dropped", zap.Int("signals", n))
		}
	}
}

// attempt encodes afresh each time, so that what was erased since the last attempt is left out.
func (s *sender) attempt(ctx context.Context) (retry bool, notBefore time.Duration) {
	ctx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	entries := s.queue.take(s.lane, s.limit, interrupt)
	if len(entries) == 0 {
		return false, 0
	}
	body, err := s.packer.pack(s.service.encode(entries))
	if err != nil {
		s.settle(len(entries), zap.Error(err))
		return false, 0
	}

	answer, err := s.target.post(ctx, s.service, body)
	switch {
	case err != nil && ctx.Err() != nil: // erased or stopped, which is no fault of the target
	case err != nil:
		s.warn("cannot reach the forwarding target; retrying", zap.String("reason", describe(err)))
		return true, 0
	case answer.isRetryable():
		s.warn("the forwarding target is busy; retrying", zap.Int("status", answer.status))
		return true, answer.retryAfter
	case answer.status == http.StatusRequestEntityTooLarge && len(entries) > 1:
		s.limit = totalSize(entries) / 2
		s.queue.putBack(s.lane)
	case answer.isSuccess():
		s.limit = min(s.limit+s.limit/8, requestBytes)
		s.settle(answer.rejected, zap.Int("status", answer.status))
	default:
		s.settle(len(entries), zap.Int("status", answer.status))
	}
	return false, 0
}

// settle ends the request, of which refused signals are lost for good.
func (s *sender) settle(refused int, why zap.Field) {
	s.backoff.Reset()
	s.queue.settle(s.lane, refused)
	if refused > 0 {
		s.warn("the forwarding target refused signals", zap.Int("signals", refused), why)
	}
}

// pause waits out the backoff, and in any case for as long as the target asked.
func (s *sender) pause(ctx context.Context, notBefore time.Duration) {
	asked := time.After(notBefore)
	select {
	case <-time.After(s.backoff.NextBackOff()):
	case <-s.hurry:
		s.hurry = nil
		s.backoff.Reset()
	case <-ctx.Done():
	}
	select {
	case <-asked:
	case <-ctx.Done():
	}
}

func (s *sender) warn(message string, fields ...zap.Field) {
	s.warnings.warn(message, append(fields, zap.String("kind", string(s.service.kind)))...)
}
