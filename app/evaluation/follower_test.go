package evaluation

import (
	"context"
	"encoding/json"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/adapters/shelf"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/prompt"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/scoring"
	"github.com/mcpd/mcpd/domain/signal"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

var acme = fx.Project("acme")

// world is a store, a clock, and a model that gives one reply.
type world struct {
	Library
	t       *testing.T
	store   *memory.Store
	elapsed time.Duration
	asked   atomic.Int64
	away    bool
	onAsk   func()
	log     *zap.Logger
}

func newWorld(t *testing.T) *world {
	redactor, err := redaction.New(redaction.Config{})
	fx.NoError(t, err)
	w := &world{t: t, store: &memory.Store{}, onAsk: func() {}, log: zap.NewNop()}
	w.Library = Library{
		Rules: shelf.Of[scoring.Rule]{Store: w.store}, Progress: shelf.Of[document.Progress]{Store: w.store}, Traces: w.store, Redactor: redactor,
		Now: func() time.Time { return fx.At(w.elapsed) }, NewID: func() string { return "id" },
	}
	return w
}

func (*world) Name() string { return "local" }

func (w *world) Ask(context.Context, prompt.Prompt) (string, error) {
	w.asked.Add(1)
	if w.onAsk(); w.away {
		return "", fault.New(fault.Unavailable, "away")
	}
	return `{"score": 1, "goal": "The model's goal.", "outcome": "The model's outcome."}`, nil
}

func (w *world) arrive(from, to int, options ...fx.Option) {
	for n := from; n <= to; n++ {
		fx.Write(w.t, w.store, acme, fx.Arrived(w.Now(), fx.Span(n, 1, append(options, fx.Saying("hello"))...)))
	}
}

func (w *world) follower(replica string) Follower {
	return Follower{Library: w.Library, Quiet: time.Minute, Replica: replica, Log: w.log}
}

func (w *world) saveRule(sampleRate float64, saved, scorer string) {
	rule := scoring.Rule{Name: "rule", SampleRate: sampleRate, Filter: json.RawMessage(saved), Scorers: scoring.Choices{json.RawMessage(scorer)}}
	_, err := SaveRule{w.Library, Grader{w}}.Run(w.t.Context(), acme, rule)
	fx.NoError(w.t, err)
}

func (w *world) apply(replica string) {
	ApplyRules{w.follower(replica), EvaluateTraces{w.Library, Grader{w}, w.store}}.Run(w.t.Context())
}

func (w *world) applyAfter(wait time.Duration) {
	w.elapsed += wait
	w.apply("a")
	w.apply("b")
}

func (w *world) stored(kind signal.Kind) []signal.Record {
	return fx.Collect(w.t, w.store.EachRecord(w.t.Context(), acme, filter.Records{Kind: kind}))
}

func (w *world) want(scores int, asked int64) {
	w.t.Helper()
	fx.Equal(w.t, "scores", len(w.stored(signal.KindScore)), scores)
	fx.Equal(w.t, "questions", w.asked.Load(), asked)
}

const relevance = `{"name":"judge","rubric":"relevance"}`

func TestARuleScoresEachNewTraceOnceItGoesQuiet(t *testing.T) {
	w, live := newWorld(t), fx.With(signal.Environment, "live")
	w.arrive(100, 100, live)
	w.applyAfter(time.Hour)
	w.saveRule(1, `{"environment":"live"}`, relevance)
	w.arrive(1, 40, live)
	w.arrive(41, 45)
	w.applyAfter(59 * time.Second)
	w.want(0, 0)
	w.arrive(40, 40, live)
	w.applyAfter(2 * time.Second)
	w.want(39, 39)
	w.applyAfter(time.Hour)
	w.want(40, 40)

	w.arrive(1, 1, live) // it wakes, and its score is replaced
	w.applyAfter(time.Hour)
	w.want(40, 41)
}

func TestARuleSamples(t *testing.T) {
	w := newWorld(t)
	w.saveRule(0.25, "", `"no_error"`)
	w.arrive(1, 600)
	w.applyAfter(time.Hour)
	if n := len(w.stored(signal.KindScore)); n < 110 || n > 190 {
		t.Errorf("%d of 600 were scored", n)
	}
}

func TestAReplicaLeavesAJobToTheOneAtWork(t *testing.T) {
	w := newWorld(t)
	w.saveRule(1, "", relevance)
	w.arrive(1, 1)
	w.onAsk = func() {
		w.onAsk = func() {}
		w.apply("b")
	}
	w.applyAfter(time.Hour)
	w.want(1, 1)
}

func TestTracesWaitForAJudgeThatIsAwayButNotForEver(t *testing.T) {
	w := newWorld(t)
	w.saveRule(1, "", relevance)
	w.arrive(1, 1)
	w.away = true
	w.applyAfter(time.Hour)
	w.away = false
	w.applyAfter(time.Minute)
	w.want(1, 3)

	core, logged := observer.New(zap.WarnLevel)
	w.log = zap.New(core)
	w.arrive(2, 2)
	w.away = true
	for range mostFailures {
		w.applyAfter(2 * time.Minute)
	}
	w.want(1, 3+mostFailures)
	fx.Equal(t, "warnings", logged.FilterMessageSnippet("passed over").Len(), 1)
}

func TestTheModelWritesOnlyTheNotesThatNoClientSent(t *testing.T) {
	w := newWorld(t)
	since := w.Now()
	w.arrive(1, 2)
	fx.Write(t, w.store, acme, fx.Arrived(since, fx.Span(3, 1)), &signal.Note{Header: fx.Header("sent", 1, 0, 0), Aspect: "goal", Text: "The client's goal."})
	w.elapsed += time.Hour
	for _, replica := range []string{"a", "b"} {
		WriteNotes{Follower: w.follower(replica), Model: w, Since: since, Catalog: w.store, Records: w.store, Signals: w.store}.Run(t.Context())
	}
	notes := map[string]int{}
	for _, record := range w.stored(signal.KindNote) {
		notes[record.(*signal.Note).Text]++
	}
	fx.Equal(t, "notes", notes, map[string]int{"The client's goal.": 1, "The model's goal.": 1, "The model's outcome.": 2})
	w.want(0, 2)
}
