package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/spec"
)

// isolationIDs is how many traces, users and records the two projects share the ids of.
const isolationIDs = 4

// isolationBatch draws all six signals from a few ids and words, so that two projects collide on each.
func isolationBatch(random *rand.Rand) object {
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	word := func() string { return pick("sample", "red", "green") }
	some := func() int { return 1 + random.IntN(isolationIDs) }
	moment := func() string { return fmt.Sprintf("2026-03-01T%02d:%02d:00Z", 9+random.IntN(3), random.IntN(60)) }
	batch := map[string][]object{}
	for range 4 {
		s := span(some(), some(), object{
			"name": word(), "type": pick("agent_run", "model_generation", "tool_call"), "status": pick("ok", "error"), "started_at": moment(),
			"duration_ms": random.IntN(5000), "input": word() + " " + word(), "output": word(), "tags": []string{word()}, "model": pick("gpt-4o", "sample"),
			"usage": object{"input_tokens": random.IntN(900)}, "session_id": word(), "environment": word(), "user_id": accessSample(some()).user(),
		})
		if s["span_id"] != spanID(1) {
			s["parent_span_id"] = spanID(1)
		}
		batch["spans"] = append(batch["spans"], s)
		for _, record := range []struct {
			kind   string
			fields object
		}{
			{"logs", object{"level": pick("info", "error"), "message": word(), "span_id": spanID(some())}},
			{"metrics", object{"name": word(), "kind": "gauge", "value": random.IntN(100)}},
			{"scores", object{"name": word(), "value": random.IntN(3), "reason": word()}},
			{"feedback", object{"name": word(), "comment": word(), "author_id": accessSample(some()).user()}},
			{"aspect_notes", object{"aspect": pick("goal", "outcome"), "text": word()}},
		} {
			maps.Copy(record.fields, object{"id": fmt.Sprint("record-", random.IntN(12)), "trace_id": traceID(some()), "timestamp": moment()})
			batch[record.kind] = append(batch[record.kind], record.fields)
		}
	}
	signals := object{}
	for kind, list := range batch {
		signals[kind] = list
	}
	return signals
}

// isolationAddresses asks an operation about each shared id, and with each of its parameters in turn.
func isolationAddresses(op spec.Operation) (addresses []string) {
	for n := accessSample(1); n <= isolationIDs; n++ {
		addresses = append(addresses, n.address(op, nil))
		for _, p := range op.Parameters {
			if p.Name == "project" || p.Name == "cursor" {
				continue
			}
			for _, value := range append([]string{""}, p.Schema.Enum...) {
				addresses = append(addresses, n.address(op, map[string]string{p.Name: value}))
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(addresses)))
}

var (
	isolationTime = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z`)
	// An audit row's hash and position are made from the time of its request and the store's random name.
	isolationAuditStamp = regexp.MustCompile(`"(hash|writer|next_cursor)":"[^"]+"`)
	isolationHash       = regexp.MustCompile(`"(hash|writer)":"[^"]+"`)
)

// withoutTheClock blanks what two daemons differ in because they did the same thing at two moments.
func withoutTheClock(a answer, address string, since time.Time) string {
	text := isolationTime.ReplaceAllStringFunc(string(a.body), func(found string) string {
		if at, _ := time.Parse(time.RFC3339, found); at.After(since) {
			return "now"
		}
		return found
	})
	stamp := isolationHash
	if strings.HasPrefix(address, "/v1/api/audit") {
		stamp = isolationAuditStamp
	}
	return fmt.Sprint(a.status, " ", stamp.ReplaceAllString(text, `"$1"`))
}

// Two daemons get the same requests for acme. One also serves beta, which writes, reads and deletes under the same ids.
func TestNoAnswerForOneProjectDependsOnAnother(t *testing.T) {
	t.Parallel()
	operations := sampledOperations(t)
	keys := func(key string) object { return object{"ingest_keys": []string{key}, "read_keys": []string{key}} }
	config := configFile(t, object{"projects": object{"acme": keys("acme-key"), "beta": keys("beta-key")}})
	acme, beta := keyHeader("acme-key"), keyHeader("beta-key")
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random, since := rand.New(rand.NewPCG(seed, 1)), time.Now().Add(-time.Minute)
			alone, shared := start(t, "--config", config), start(t, "--config", config)
			compare := func(method, address string, body any) answer {
				want, got := alone.call(method, address, body, acme...), shared.call(method, address, body, acme...)
				if got, want := withoutTheClock(got, address, since), withoutTheClock(want, address, since); got != want {
					t.Fatalf("%s %s\nbeside beta: %.2000s\nalone:       %.2000s", method, address, got, want)
				}
				return want
			}
			for round := range 4 {
				shared.call("POST", "/v1/ingest", isolationBatch(random), beta...).want(200)
				compare("POST", "/v1/ingest", isolationBatch(random)).want(200)
				shared.call("POST", "/v1/ingest", isolationBatch(random), beta...).want(200)
				for _, op := range operations {
					if op.Scope != spec.None && (op.Method == "GET" || op.Method == "DELETE" && round == 1) {
						shared.call(op.Method, accessSample(1+random.IntN(isolationIDs)).address(op, nil), nil, beta...)
					}
				}
			}
			for _, op := range operations {
				if op.Method != "GET" || op.Scope == spec.None {
					continue
				}
				served := false
				for _, address := range isolationAddresses(op) {
					served = compare("GET", address, nil).status == 200 || served
				}
				if !served {
					t.Errorf("%s was never served, so nothing was compared", op.ID)
				}
			}
			for i, op := range operations {
				if op.Method != "DELETE" {
					continue
				}
				fresh := accessSample(100 + i) // an earlier deletion may have left nothing under the other ids
				shared.ingest(fresh.batch(), beta...)
				compare("POST", "/v1/ingest", fresh.batch()).want(200)
				before := fmt.Sprint(shared.list("/spans?limit=1000", beta...), shared.list("/feedback?limit=1000", beta...))
				compare("DELETE", fresh.address(op, nil), nil).want(200)
				for _, address := range isolationAddresses(op) {
					compare("DELETE", address, nil)
				}
				if fmt.Sprint(shared.list("/spans?limit=1000", beta...), shared.list("/feedback?limit=1000", beta...)) != before {
					t.Errorf("%s for acme changed what beta holds", op.ID)
				}
			}
		})
	}
}
