package run_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
	"github.com/mcpd/mcpd/test/contract/runstore"
)

// held is a run that waits for a signal, so that what follows reads its payloads from the store.
type held struct {
	*runstore.Client
	t  *testing.T
	id string
}

// hold gives each of the tasks t0, t1 and so on an output, and stops before the steps.
func hold(t *testing.T, input string, outputs []value.Value, steps string) held {
	c := runstore.NewClient(t, &memory.RunStore{})
	var tasks strings.Builder
	for i := range outputs {
		fmt.Fprintf(&tasks, `{"id": "t%d", "kind": "task", "task": "work", "input": "1"},`, i)
	}
	c.Define("w", tasks.String()+`{"id": "hold", "kind": "wait", "signal": "go"},`+steps)
	id, claim := c.Start("w", input), c.NewClaim(1)
	claim.OmitOutputs = true
	for _, output := range outputs {
		c.Do(run.Complete{LeaseID: c.Do(claim).Grants[0].LeaseID(), Output: output})
	}
	return held{c, t, id}
}

type countingBlobs struct {
	run.Stored
	read *int
}

func (c countingBlobs) Blob(root, ref string) (value.Value, error) {
	*c.read++
	return c.Stored.Blob(root, ref)
}

// release sends the signal, and counts the blobs that this one command reads.
func (h held) release() (out run.Outcome, blobs int) {
	out, err := h.Store.UpdateRuns(h.t.Context(), func(stored run.Stored) (run.Outcome, error) {
		return run.Apply(countingBlobs{stored, &blobs}, tenancy.Everything(), h.Now, run.Signal{RunID: h.id, Name: "go"})
	})
	fx.NoError(h.t, err)
	return out, blobs
}

func (h held) wantSuccess() {
	h.t.Helper()
	h.Pass(0)
	if r := h.Get(h.id).Run; r.Status != run.Succeeded {
		h.t.Errorf("the run is %s with %+v", r.Status, r.Error)
	}
}

func wantLimit(t *testing.T, out run.Outcome, part string) {
	t.Helper()
	if f := out.Run.Error; f == nil || f.Code != run.OverLimit || !strings.Contains(f.Message, part) {
		t.Errorf("the run is %s with %+v, want the code limit and %q", out.Run.Status, f, part)
	}
}

// times joins n copies of a text, with its number for each #.
func times(n int, text string) string {
	copies := make([]string, n)
	for i := range copies {
		copies[i] = strings.ReplaceAll(text, "#", fmt.Sprint(i))
	}
	return strings.Join(copies, ",")
}

func set(n int, expression string) string {
	return `{"id": "write", "kind": "set", "values": {` + times(n, `"k#": "`+expression+`"`) + `}}`
}

func each(n int, step string) string {
	return `{"id": "each", "kind": "map", "items": "` + runstore.Numbers(n) + `", "steps": [` + step + `]}`
}

// texts are n that differ, each of a size as JSON.
func texts(n, size int) (outputs []value.Value) {
	for i := range n {
		outputs = append(outputs, value.String(strings.Repeat(string(rune('a'+i)), size-2)))
	}
	return outputs
}

func ended(out run.Outcome, id string) (n int) {
	for _, s := range append(out.Steps, out.NewSteps...) {
		if s.ID() == id && s.Status.Ended() {
			n++
		}
	}
	return n
}

// costly is true, and costs 900,000 operations but little time, with longText as the input.
const costly = "input.contains(input)"

var longText = `"` + strings.Repeat("a", 9500) + `"`

func TestTheValuesOfASetShareOnePayload(t *testing.T) {
	h := hold(t, `"`+strings.Repeat("a", 300_000)+`"`, nil, set(100, "bytes(input)"))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	out, _ := h.release()
	runtime.ReadMemStats(&after)
	wantLimit(t, out, "the state is over 2 MiB")
	if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 20 {
		t.Errorf("it took %d MiB", allocated)
	}
}

func TestAResultThatIsTooLargeIsOverALimit(t *testing.T) {
	out, _ := hold(t, "1", texts(1, run.MaxPayload), set(1, "[steps.t0, steps.t0]")).release()
	wantLimit(t, out, "the result of values.k0 is over 2 MiB")
}

func TestTheExpressionsOfAStepShareACost(t *testing.T) {
	branch := func(n int) string {
		return `{"id": "pick", "kind": "branch", "cases": [` + times(n, `{"when": "!`+costly+`", "steps": [{"id": "c#", "kind": "sleep", "duration": "0s"}]}`) + `]}`
	}
	for _, step := range []string{set(5, costly), branch(5)} {
		out, _ := hold(t, longText, nil, step).release()
		wantLimit(t, out, "together cost over 4000000 operations")
	}
	for _, step := range []string{set(4, costly), branch(4), each(6, set(1, costly)),
		`{"id": "again", "kind": "loop", "max": 6, "while": "` + costly + `", "steps": [` + set(1, "1") + `]}`} {
		h := hold(t, longText, nil, step)
		h.release()
		h.wantSuccess()
	}
}

func TestOutputsAreMeasuredBeforeTheyAreRead(t *testing.T) {
	outputs := texts(9, run.MaxPayload)
	for _, c := range []struct {
		step  string
		blobs int
	}{
		{set(1, "size(steps)"), 0},
		{set(1, "steps[input]"), 0},
		{set(1, "size(["+times(9, "steps.t#")+"])"), 0},
		{set(9, "has(steps.t#)"), 8},
	} {
		out, blobs := hold(t, `"t0"`, outputs, c.step).release()
		wantLimit(t, out, "over 16 MiB")
		fx.Equal(t, "blobs read", blobs, c.blobs)
	}
}

func TestACommandReadsABlobOnce(t *testing.T) {
	for _, step := range []string{set(50, "has(steps.t0)"), each(50, set(1, "has(steps.t0)"))} {
		out, blobs := hold(t, "1", texts(1, 1<<20), step).release()
		fx.Equal(t, "blobs read", blobs, 1)
		fx.Equal(t, "status", out.Run.Status, run.Succeeded)
	}
}

func TestMuchWorkIsPostponedAndFailsNothing(t *testing.T) {
	const recovers = `, "on_error": [{"id": "mend", "kind": "sleep", "duration": "0s"}]}`
	for name, c := range map[string]struct {
		outputs []value.Value
		items   int
		step    string
	}{
		"large reads":            {texts(8, run.MaxPayload), 2, set(1, "size(["+times(8, "steps.t#")+"])")},
		"many cheap expressions": {nil, 40, set(50, "size(["+times(7, "[]")+"])")},
		"refused payloads": {[]value.Value{value.Array(texts(1, 1<<20))}, 12,
			strings.TrimSuffix(set(1, "[steps.t0, steps.t0]"), "}") + recovers},
	} {
		t.Run(name, func(t *testing.T) {
			h := hold(t, "1", c.outputs, each(c.items, c.step))
			if out, _ := h.release(); out.Run.Status != run.Running || ended(out, "write") == c.items {
				t.Errorf("one command did it all, and the run is %s with %+v", out.Run.Status, out.Run.Error)
			}
			h.wantSuccess()
		})
	}
}

func TestATickLeavesDueWhatItHasNoBudgetFor(t *testing.T) {
	h := hold(t, longText, nil, each(3, `{"id": "again", "kind": "loop", "max": 2, "while": "index == 0 || !`+costly+`", "steps": [
		{"id": "nap", "kind": "sleep", "duration": "1s"}]}`))
	h.release()
	h.Now = h.Now.Add(time.Second)
	fx.Equal(t, "sleeps ended", ended(h.Do(run.Tick{RunID: h.id, Keys: []string{"nap.0.0", "nap.1.0", "nap.2.0"}}), "nap"), 1)
	h.wantSuccess()
}
