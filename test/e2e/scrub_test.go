package e2e

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// fillerText is words of a vocabulary of some thousands, the same for each seed.
func fillerText(seed, words int) string {
	random, text := rand.New(rand.NewPCG(uint64(seed), 1)), make([]string, words)
	for i := range text {
		text[i] = fmt.Sprintf("w%x", random.IntN(4000))
	}
	return strings.Join(text, " ")
}

// scrubPlants is values that only the erased person's signals hold, each with the place where it was put.
type scrubPlants struct {
	random *rand.Rand
	places map[string]string
}

// plant makes a word that sorts among the filler's. It remembers only the tail, since an index leaves out the start.
func (p scrubPlants) plant(place string) string {
	tail := fmt.Sprintf("z%016x", p.random.Uint64())
	p.places[tail] = place
	return fmt.Sprintf("w%x%s", p.random.IntN(4000), tail)
}

// foundIn lists the places of the plants that content holds, and those of the plants that it lacks.
func (p scrubPlants) foundIn(content []byte) (found, missing []string) {
	for tail, place := range p.places {
		if bytes.Contains(content, []byte(tail)) {
			found = append(found, place)
		} else {
			missing = append(missing, place)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(found))), slices.Compact(slices.Sorted(slices.Values(missing)))
}

func (p scrubPlants) addTrace(batch map[string][]object, trace int, user string) {
	batch["spans"] = append(batch["spans"],
		span(trace, 1, object{
			"user_id": user, "name": p.plant("trace name"), "session_id": p.plant("session"), "thread_id": p.plant("thread"),
			"request_id": p.plant("request"), "release": p.plant("release"), "tags": []string{p.plant("tag")},
			"input": fillerText(trace, 30) + " " + p.plant("input"), "metadata": object{"k": p.plant("metadata")},
		}),
		span(trace, 2, object{
			"parent_span_id": spanID(1), "type": "tool_call", "tool_name": p.plant("tool"), "output": p.plant("output"),
			"error": object{"message": p.plant("error")},
		}))
	for list, fields := range map[string]object{
		"logs": {"message": p.plant("log")}, "metrics": {"name": p.plant("metric"), "value": 1},
		"scores": {"name": p.plant("score"), "value": 1, "reason": p.plant("reason")}, "feedback": {"comment": p.plant("comment")},
		"aspect_notes": {"aspect": "goal", "text": p.plant("note")},
	} {
		fields["trace_id"] = traceID(trace)
		batch[list] = append(batch[list], fields)
	}
}

// plantAmongOthers writes the person's traces between many others, in enough requests to split trees and indexes.
func plantAmongOthers(d *daemon, user string) scrubPlants {
	p := scrubPlants{rand.New(rand.NewPCG(1, 2)), map[string]string{digest(erasureKey, user)[len("sha256:")+4:]: "digest"}}
	for request := range 10 {
		// A request of many words reaches the index as a whole segment, and one of few row by row.
		batch, words := map[string][]object{}, []int{20, 150}[request%2]
		for trace := 100*request + 1; trace <= 100*request+80; trace++ {
			if trace%40 == 0 {
				p.addTrace(batch, trace, user)
				continue
			}
			batch["spans"] = append(batch["spans"], span(trace, 1, object{
				"user_id": fmt.Sprint("other ", trace%50), "name": fillerText(trace, 1), "session_id": fillerText(trace, 6), "input": "kept " + fillerText(trace, words),
			}))
			batch["logs"] = append(batch["logs"], object{"trace_id": traceID(trace), "message": fillerText(-trace, words)})
		}
		wantValues(d.t, d.call("POST", "/v1/ingest", batch).want(200).json(), object{"rejected_count": 0})
	}
	// A replaced log's words stay in the index too.
	for _, message := range []string{p.plant("replaced log"), "second thoughts"} {
		d.ingest(object{"logs": []object{{"id": "twice", "trace_id": traceID(40), "message": message}}})
	}
	return p
}

// rememberFrames adds a piece of each compressed payload of the person, which would not be opened if it lay in a free page.
func (p scrubPlants) rememberFrames(t *testing.T, dir, user string) {
	db := openDatabase(t, filepath.Join(dir, "mcpd.db"))
	defer db.Close()
	frames := cells(t, db, "SELECT substr(body, length(body) / 2, 32) FROM chunks JOIN traces ON traces.id = trace WHERE user_id = '"+digest(erasureKey, user)+"'")
	fx.Equal(t, "frames", len(frames), 20)
	for _, piece := range frames {
		p.places[string(piece)] = "compressed payload"
	}
}

// signalBytes is what written finds of the signal store alone: the audit log keeps the digest on purpose.
func (d *daemon) signalBytes() []byte {
	d.t.Helper()
	copied := *d
	copied.dir = d.t.TempDir()
	var raw []byte
	for _, name := range []string{"mcpd.db", "mcpd.db-wal"} {
		content, _ := os.ReadFile(filepath.Join(d.dir, name)) // a stopped daemon leaves no log
		writeFile(d.t, copied.dir, name, string(content))
		raw = append(raw, content...)
	}
	return append(raw, copied.written()...)
}

func TestNoPlantedValueSurvivesErasureAndScrub(t *testing.T) {
	t.Parallel()
	d := startErasing(t, t.TempDir())
	p := plantAmongOthers(d, "ann")
	p.rememberFrames(t, d.dir, "ann")
	for _, tree := range []string{"traces", "traces_by_user", "traces_by_conversation", "chunks", "records", "rollups"} {
		fx.Equal(t, tree+" has inner pages", storedRows(t, d.dir, "dbstat WHERE pagetype = 'internal' AND name = '"+tree+"'") > 0, true)
	}
	for _, index := range []string{"chunk_words", "log_words"} {
		fx.Equal(t, index+" has several segments", storedRows(t, d.dir, "(SELECT DISTINCT segid FROM "+index+"_idx)") > 2, true)
	}
	_, missing := p.foundIn(d.signalBytes())
	fx.Equal(t, "places that the search misses before", missing, nil)

	wantValues(t, d.eraseSubject("ann"), object{"traces": 20})
	left := d.streamedLines("/v1/api/export")
	wantValues(t, d.call("POST", "/v1/api/scrub", nil).want(200).json(), object{"complete": true})
	found, _ := p.foundIn(d.signalBytes())
	fx.Equal(t, "places that survive in the store", found, nil)
	found, _ = p.foundIn(d.written())
	fx.Equal(t, "places that survive in any file", found, []string{"digest"})

	fx.Equal(t, "the others' signals", sortedJSON(d.streamedLines("/v1/api/export")), sortedJSON(left))
	fx.Equal(t, "traces found by a word", len(d.list("/traces?q=kept&limit=50")), 50)
	fx.Equal(t, "audited", d.auditField("action=scrub", "outcome"), "served")
	wantSoundStore(t, d.dir)
	wantOnlyFiles(t, d.dir, "daemon.log", "mcpd.audit.db", "mcpd.audit.db-shm", "mcpd.audit.db-wal", "mcpd.db", "mcpd.db-shm", "mcpd.db-wal")
}

func TestASecondScrubReachesAnIndexOfOneSegment(t *testing.T) {
	t.Parallel()
	d := startErasing(t, t.TempDir())
	p, batch := scrubPlants{rand.New(rand.NewPCG(3, 4)), map[string]string{}}, map[string][]object{}
	p.addTrace(batch, 1, "ann")
	d.call("POST", "/v1/ingest", batch).want(200)
	d.ingest(personBatch(2, "bob"))
	d.call("POST", "/v1/api/scrub", nil).want(200)
	_, missing := p.foundIn(d.written())
	fx.Equal(t, "places that the search misses before", missing, nil)

	d.call("DELETE", "/v1/api/traces/"+traceID(1), nil).want(200)
	d.call("POST", "/v1/api/scrub", nil).want(200)
	found, _ := p.foundIn(d.written())
	fx.Equal(t, "places that survive", found, nil)
}

func TestErasureAloneZeroesPayloads(t *testing.T) {
	t.Parallel()
	d := startErasing(t, t.TempDir())
	plantAmongOthers(d, "ann")
	d.stop()
	frames := scrubPlants{places: map[string]string{}}
	frames.rememberFrames(t, d.dir, "ann")
	_, missing := frames.foundIn(d.signalBytes())
	fx.Equal(t, "missing before", missing, nil)

	d = startErasing(t, d.dir)
	d.eraseSubject("ann")
	d.stop()
	found, _ := frames.foundIn(d.signalBytes())
	fx.Equal(t, "found after", found, nil)
}
