package e2e

import (
	"slices"
	"strings"
	"testing"
)

func TestForwardingOutlastsATargetInTrouble(t *testing.T) {
	t.Parallel()
	for name, trouble := range map[string]forwardTrouble{"down": forwardTargetDown, "slow": forwardTargetSlow, "429": forwardTargetBusy} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			target := startForwardTarget(t, trouble)
			d := start(t, "--forward-url", target.url+"/hidden-path?key=hidden-query", "--forward-header", "X-Key: hidden-header", "--log-level=debug")
			d.ingest(object{"spans": []any{span(1, 1, object{"name": "the first span"})}})
			eventually(t, "the target is tried", func() bool { return target.attempts.Load() > 0 })
			d.ingest(object{"spans": []any{span(2, 1, object{"name": "the second span"})}})
			if len(d.list("/traces")) != 2 || len(target.received()) > 0 {
				t.Fatal("both traces should be stored, and neither forwarded yet")
			}

			target.mend()
			d.awaitForwarded("sent", 2)
			if !target.holds("the first span") || !target.holds("the second span") {
				t.Errorf("the target has %q", target.received())
			}
			if strings.Contains(d.log(), "hidden") {
				t.Errorf("the log shows a secret:\n%s", d.log())
			}
		})
	}
}

func TestErasureReachesSignalsThatWaitToBeForwarded(t *testing.T) {
	t.Parallel()
	for name, trouble := range map[string]forwardTrouble{"in flight": forwardTargetSlow, "between attempts": forwardTargetBusy} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			target := startForwardTarget(t, trouble)
			d := start(t, "--forward-url", target.url)
			d.ingest(object{"spans": []any{
				span(1, 1, object{"user_id": "customer-17", "input": "doomed question"}), span(2, 1, object{"user_id": "customer-18", "input": "another's question"}),
			}})
			eventually(t, "the target is tried", func() bool { return target.attempts.Load() > 0 })
			d.ingest(object{"spans": []any{span(1, 2, object{"input": "doomed step"}), span(3, 1, object{"input": "doomed trace"})}})

			d.call("DELETE", "/v1/api/subjects/customer-17", nil).want(200)
			if a := d.call("DELETE", "/v1/api/traces/"+traceID(3), nil); a.status/100 != 2 {
				t.Fatalf("status %d: %s", a.status, a.body)
			}
			d.awaitForwarded("dropped_erased", 3)
			eventually(t, "the first attempt is over", func() bool { return target.ended.Load() > 0 })
			target.mend()
			d.awaitForwarded("sent", 1)
			if target.holds("doomed") || !target.holds("another's question") {
				t.Errorf("the target has %q", target.received())
			}
		})
	}
}

func TestNoPlantedSecretIsForwarded(t *testing.T) {
	t.Parallel()
	forwarded := func(flags ...string) (places map[string]string, found map[string]bool) {
		target := startForwardTarget(t, nil)
		d := start(t, append(flags, "--forward-url", target.url)...)
		places = plantEverywhere(d)
		d.stop()
		return places, plantedIn(target.received())
	}
	places, found := forwarded()
	for secret := range found {
		t.Errorf("forwarded the secret in %s", places[secret])
	}

	// The control: with redaction off, the same search finds each one, but for the kinds that have no OTLP form.
	staying := []string{"score", "reason", "feedback", "comment", "author_id", "note"}
	places, found = forwarded("--no-redact")
	for secret, place := range places {
		if stays := slices.ContainsFunc(staying, func(word string) bool { return strings.HasPrefix(place, word) }); found[secret] == stays {
			t.Errorf("with redaction off, forwarded is %v for the secret in %s", found[secret], place)
		}
	}
}
