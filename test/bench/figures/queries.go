package main

import (
	"encoding/json"
	"fmt"
	"net/url"
	"sync"
	"time"
)

type query struct{ name, path string }

// everydayQuery must cost the same in a store of any size. Its paths are asked for in turn, so that no one answer is cached.
type everydayQuery struct {
	name  string
	paths []string
}

func (s *server) everydayQueries(filled loadReport) []everydayQuery {
	var listed struct {
		Items []struct {
			UserID  string `json:"user_id"`
			TraceID string `json:"trace_id"`
		}
	}
	list, open, user, word := everydayQuery{name: "list traces"}, everydayQuery{name: "open a trace"}, everydayQuery{name: "a user's traces"}, everydayQuery{name: "a rare word"}
	for day := range 28 {
		before := "traces?to=" + stamp(time.Now().AddDate(0, 0, -1-day))
		s.call("GET", "/v1/api/"+before+"&limit=1", "", &listed)
		list.paths = append(list.paths, before)
		open.paths, user.paths = append(open.paths, "traces/"+listed.Items[0].TraceID), append(user.paths, "traces?user_id="+listed.Items[0].UserID)
	}
	for _, planted := range filled.Sample.Words {
		word.paths = append(word.paths, "traces?q="+planted)
	}
	return []everydayQuery{list, open, user, word}
}

func (q everydayQuery) path(n int) string { return q.paths[n%len(q.paths)] }

func otherQueries(filled loadReport) []query {
	const common = "raay" // the workload's most frequent word
	rare, from := filled.Sample.Words[0], "from="+stamp(monthBegan())
	return []query{
		{"a rare word, in spans", "spans?q=" + rare},
		{"a common word", "traces?q=" + common},
		{"a common word, in spans", "spans?q=" + common},
		{"a rare and a common word", "traces?q=" + rare + "+" + common},
		{"list with previews", "traces?previews=true"},
		{"failed traces", "traces?status=error"},
		{"most costly traces", "traces?sort=cost"},
		{"list spans", "spans"},
		{"list sessions", "sessions"},
		{"list users", "users"},
		{"30-day chart by model, hourly", "analytics?step=1h&group_by=model&" + from},
		{"30-day chart of failed traces", "analytics?step=1d&status=error&" + from},
		{"30-day chart by user", "analytics?step=1d&group_by=user_id&" + from},
	}
}

func monthBegan() time.Time { return time.Now().Add(-month).Truncate(12 * time.Hour) }

func stamp(t time.Time) string { return url.QueryEscape(t.Format(time.RFC3339)) }

func (s *server) timeRead(path string) time.Duration {
	var answer struct{ Items, Spans []struct{} }
	var text json.RawMessage
	took := timed(func() { s.call("GET", "/v1/api/"+path, "", &text) })
	if check(json.Unmarshal(text, &answer)); len(answer.Items)+len(answer.Spans) == 0 {
		panic(path + " found nothing")
	}
	return took
}

// readOverview makes the requests of the UI's first page, side by side as a browser does.
func (s *server) readOverview() {
	start := monthBegan()
	from := "from=" + stamp(start)
	s.timeRead("analytics?step=12h&" + from)
	var reads sync.WaitGroup
	reads.Go(func() {
		s.call("GET", "/v1/api/analytics?step=1d&from="+stamp(start.Add(-time.Since(start)))+"&to="+stamp(start), "", nil)
	})
	for _, group := range []string{"model", "tool", "name", "release"} {
		reads.Go(func() { s.timeRead("analytics?step=30d&limit=8&group_by=" + group + "&" + from) })
	}
	reads.Wait()
}

func (s *server) measureQueries(filled loadReport) {
	report := func(name string, times int, read func(n int) time.Duration) {
		took := make([]time.Duration, times)
		for i := range took {
			took[i] = read(i)
		}
		fmt.Printf("%-30s first %9s, median %9s\n", name, millis(took[0]), millis(percentile(took, 0.5)))
	}
	for _, q := range s.everydayQueries(filled) {
		report(q.name, 21, func(n int) time.Duration { return s.timeRead(q.path(n)) })
	}
	report("30-day overview", 7, func(int) time.Duration { return timed(s.readOverview) })
	for _, q := range otherQueries(filled) {
		report(q.name, 3, func(int) time.Duration { return s.timeRead(q.path) })
	}
}

const busySpans = 100_000

// measureBusyReads times the everyday queries at one pace, first alone and then beside a full load.
func (s *server) measureBusyReads(filled loadReport, seed string) {
	queries := s.everydayQueries(filled)
	sample := func(goOn func(rounds int) bool) [][]time.Duration {
		took := make([][]time.Duration, len(queries))
		for rounds := 0; goOn(rounds); rounds++ {
			for i, q := range queries {
				time.Sleep(10 * time.Millisecond)
				took[i] = append(took[i], s.timeRead(q.path(rounds)))
			}
		}
		return took
	}
	idle := sample(func(rounds int) bool { return rounds < 50 })
	loaded := s.beginLoad(seed, fmt.Sprint("-spans=", busySpans))
	busy := sample(func(int) bool { return len(loaded) == 0 })
	fmt.Printf("during ingest of %.0f spans a second:\n", (<-loaded).PerSecond)
	for i, q := range queries {
		alone, beside := percentile(idle[i], 0.5), percentile(busy[i], 0.5)
		fmt.Printf("  %-16s median %9s against %9s idle (%.1f times), 95%% %9s\n", q.name,
			millis(beside), millis(alone), beside.Seconds()/alone.Seconds(), millis(percentile(busy[i], 0.95)))
	}
}

// measureErasure takes the user whose number of traces is nearest to 100.
func (s *server) measureErasure() {
	var users, traces struct {
		Items []struct {
			UserID  string `json:"user_id"`
			TraceID string `json:"trace_id"`
			Traces  int
		}
	}
	s.call("GET", "/v1/api/users?limit=1000", "", &users)
	user := users.Items[0]
	for _, other := range users.Items {
		if max(other.Traces-100, 100-other.Traces) < max(user.Traces-100, 100-user.Traces) {
			user = other
		}
	}
	s.call("GET", "/v1/api/traces?limit=1000&user_id="+user.UserID, "", &traces)
	opening := timed(func() {
		for _, trace := range traces.Items {
			s.call("GET", "/v1/api/traces/"+trace.TraceID, "", nil)
		}
	})
	var report struct{ Traces int }
	erasing := timed(func() { s.call("DELETE", "/v1/api/subjects/"+user.UserID, "", &report) })
	fmt.Printf("a person's %d traces: opened in %s, erased in %s\n", report.Traces, millis(opening), millis(erasing))
}
