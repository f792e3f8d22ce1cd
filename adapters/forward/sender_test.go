package forward

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/ports"
)

func TestOnlyRetryableStatusesAreRetried(t *testing.T) {
	for _, status := range []int{429, 502, 503, 504, 307, 400, 401, 404, 413, 500} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			inRig(t, atFirst(2, status), func(t *testing.T, r *rig) {
				r.Forward(shop, stored(spanOf(1)))
				r.pass(time.Minute)
				if status == 429 || status > 500 {
					r.wantRequests(t, "1, 1, 1")
					r.want(t, outcomes{ports.Forwarded: 1})
				} else {
					r.wantRequests(t, "1")
					r.want(t, outcomes{ports.DroppedRefused: 1})
				}
			})
		})
	}
}

func TestRetryAfterIsHonoured(t *testing.T) {
	for name, header := range map[string]string{"seconds": "90", "a date": "Sat, 01 Jan 2000 00:01:30 GMT"} {
		t.Run(name, func(t *testing.T) {
			inRig(t, atFirst(1, 429, "Retry-After", header), func(t *testing.T, r *rig) {
				r.Forward(shop, stored(spanOf(1)))
				r.pass(89 * time.Second)
				r.wantRequests(t, "1")
				r.closeWithin(time.Minute)
				if len(r.requests) != 2 || r.requests[1].at.Sub(r.requests[0].at) != 90*time.Second {
					t.Errorf("the requests were %v", r.requests)
				}
			})
		})
	}
}

func TestARetryRepeatsTheBytesAndNewSignalsFollow(t *testing.T) {
	inRig(t, hangAtFirst, func(t *testing.T, r *rig) {
		r.Forward(shop, stored(spanOf(1), spanOf(2)))
		r.pass(time.Second)
		r.Forward(shop, stored(spanOf(3)))
		r.Forward(other, stored(spanOf(4)))
		r.pass(time.Minute)
		r.wantRequests(t, "1 2, 1 2, 3 4")
		r.want(t, outcomes{ports.Forwarded: 4})
		if !bytes.Equal(r.requests[0].body, r.requests[1].body) {
			t.Error("the retry differs")
		}
	})
}

func TestRetriesBackOffEndAndKeepTheLogQuiet(t *testing.T) {
	down := func(_ http.ResponseWriter, r received) error { return errors.New("no way to " + r.URL.String()) }
	inRig(t, down, func(t *testing.T, r *rig) {
		r.Forward(shop, stored(spanOf(1)))
		r.pass(retryWindow - time.Second)
		r.want(t, outcomes{})
		r.Forward(shop, stored(spanOf(2)))
		r.pass(time.Minute)
		r.want(t, outcomes{ports.DroppedExpired: 1})
		r.pass(time.Hour)
		r.want(t, outcomes{ports.DroppedExpired: 2})
		if len(r.requests) < 10 || len(r.requests) > 50 || r.logs.Len() < 2 || r.logs.Len() > 13 {
			t.Errorf("%d attempts and %d lines of log", len(r.requests), r.logs.Len())
		}
	})
}

func TestATooLargeRequestIsSplitUntilOnlyTheCulpritIsLost(t *testing.T) {
	limited := func(w http.ResponseWriter, r received) error {
		if len(r.body) > 2000 {
			w.WriteHeader(http.StatusRequestEntityTooLarge)
		}
		return nil
	}
	inRig(t, limited, func(t *testing.T, r *rig) {
		var spans []signal.Signal
		for n := range 100 {
			spans = append(spans, spanOf(n+1))
		}
		spans[40].(*signal.Span).Input = value.String(strings.Repeat("long ", 1000))
		r.Forward(shop, stored(spans...))
		r.pass(0)
		r.want(t, outcomes{ports.Forwarded: 99, ports.DroppedRefused: 1})
	})
}

func TestPartialSuccessIsCountedAndNotRetried(t *testing.T) {
	rejecting := func(n int64) ptraceotlp.ExportResponse {
		response := ptraceotlp.NewExportResponse()
		response.PartialSuccess().SetRejectedSpans(n)
		response.PartialSuccess().SetErrorMessage("hidden")
		return response
	}
	for name, tc := range map[string]struct {
		media string
		body  []byte
		want  outcomes
	}{
		"protobuf":           {"application/x-protobuf", must(rejecting(1).MarshalProto()), outcomes{ports.Forwarded: 2, ports.DroppedRefused: 1}},
		"JSON":               {"application/json", must(rejecting(2).MarshalJSON()), outcomes{ports.Forwarded: 1, ports.DroppedRefused: 2}},
		"more than was sent": {"", must(rejecting(math.MaxInt64).MarshalProto()), outcomes{ports.DroppedRefused: 3}},
		"a negative count":   {"", must(rejecting(-4).MarshalProto()), outcomes{ports.Forwarded: 3}},
		"not OTLP":           {"text/plain", []byte("thanks"), outcomes{ports.Forwarded: 3}},
	} {
		t.Run(name, func(t *testing.T) {
			inRig(t, func(w http.ResponseWriter, _ received) error {
				w.Header().Set("Content-Type", tc.media)
				_, err := w.Write(tc.body)
				return err
			}, func(t *testing.T, r *rig) {
				r.Forward(shop, stored(spanOf(1), spanOf(2), spanOf(3)))
				r.pass(time.Minute)
				r.wantRequests(t, "1 2 3")
				r.want(t, tc.want)
			})
		})
	}
}

func TestTroubleWithLogsHoldsUpNoSpan(t *testing.T) {
	inRig(t, func(w http.ResponseWriter, r received) error {
		if strings.HasSuffix(r.URL.Path, "/v1/logs") {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		return nil
	}, func(t *testing.T, r *rig) {
		r.Forward(shop, stored(&signal.Log{Message: "hello"}))
		r.pass(time.Minute)
		r.Forward(shop, stored(spanOf(1), &signal.Score{Name: "has no OTLP form"}))
		r.pass(0)
		r.want(t, outcomes{ports.Forwarded: 1})
	})
}

func TestAFullQueueDropsCountsAndRecovers(t *testing.T) {
	inRig(t, hangAtFirst, func(t *testing.T, r *rig) {
		large := spanOf(1)
		large.Input = slices.Repeat(value.Array{value.String(strings.Repeat("x", 1<<16))}, 16)
		mebibyte := stored(large)
		for range 40 {
			r.Forward(shop, mebibyte)
		}
		r.want(t, outcomes{ports.DroppedFull: 9})
		r.pass(time.Minute)
		r.Forward(shop, mebibyte)
		r.pass(0)
		r.want(t, outcomes{ports.DroppedFull: 9, ports.Forwarded: 32})
		if r.logs.FilterMessageSnippet("queue is full").Len() != 1 {
			t.Errorf("the log is %v", r.logs.All())
		}
	})
}

func TestCloseCutsABackoffShort(t *testing.T) {
	inRig(t, func(w http.ResponseWriter, r received) error {
		if r.at.UTC().Minute() < 2 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		return nil
	}, func(t *testing.T, r *rig) {
		r.Forward(shop, stored(spanOf(1)))
		r.pass(2 * time.Minute)
		r.closeWithin(time.Millisecond)
		r.want(t, outcomes{ports.Forwarded: 1})
	})
}

func TestCloseCountsWhatItCouldNotSend(t *testing.T) {
	inRig(t, hangAtFirst, func(t *testing.T, r *rig) {
		r.Forward(shop, stored(spanOf(1)))
		r.pass(0)
		r.Forward(shop, stored(spanOf(2)))
		began := time.Now()
		if r.closeWithin(3 * time.Second); time.Since(began) != 3*time.Second {
			t.Errorf("Close took %v", time.Since(began))
		}
		r.Forward(shop, stored(spanOf(3)))
		r.want(t, outcomes{ports.DroppedExpired: 3})
	})
}
