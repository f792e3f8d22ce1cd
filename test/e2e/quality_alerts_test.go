package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	fx "github.com/mcpd/mcpd/test/contract/fixture"
	"github.com/mcpd/mcpd/test/topics"
)

// hook collects what is posted to it.
type hook struct {
	url     string
	mu      sync.Mutex
	notices []object
}

func startHook(t *testing.T) *hook {
	h := &hook{}
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var notice object
		_ = json.NewDecoder(r.Body).Decode(&notice)
		h.mu.Lock()
		defer h.mu.Unlock()
		h.notices = append(h.notices, notice)
	}))
	t.Cleanup(server.Close)
	h.url = server.URL + "/private-path"
	return h
}

// heard lists each notice's id once, as a receiver should.
func (h *hook) heard() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Compact(columnOf(h.notices, "notice_id"))
}

func TestTwoReplicasAndARestartMakeOneNoticeEachWay(t *testing.T) {
	onEachBackend(t, func(t *testing.T, flags ...string) {
		h, dir := startHook(t), t.TempDir()
		config := configFile(t, object{"monitors": []object{{"name": "failing", "metric": "error_rate", "window": "1h", "threshold": 0.4, "webhook_url": h.url}}})
		flags = append(flags, "--config", config, "--check-interval=250ms")
		d := startIn(t, dir, nil, flags...)
		if len(flags) > 3 { // a SQLite file has one daemon
			start(t, flags...)
		}
		monitor := "/monitors/" + columnOf(d.list("/monitors"), "id")[0]
		d.ingest(object{"spans": []object{exchange(1, annsWord, "", object{"status": "error"})}})
		eventually(t, "it fires", func() bool { return len(d.list(monitor+"/history")) > 0 })

		d.stop()
		d = startIn(t, dir, nil, flags...)
		wantValues(t, d.get(monitor), object{"state": "firing", "value": 1, "source": "config", "webhook_host": strings.Split(h.url, "/")[2]})
		d.ingest(object{"spans": []object{exchange(2, "", "", nil), exchange(3, "", "", nil)}})
		eventuallyWithin(t, 3*patience, "both are heard", func() bool { return len(h.heard()) >= 2 })

		history := d.list(monitor + "/history")
		slices.Reverse(history)
		fx.Equal(t, "the history", columnOf(history, "state"), []string{"firing", "recovered"})
		fx.Equal(t, "what was heard", h.heard(), columnOf(history, "notice_id"))
		fx.Equal(t, "the URL is shown", strings.Contains(asJSONText(d.get(monitor))+d.log(), "private-path"), false)
		d.call("DELETE", "/v1/api"+monitor, nil).wantRefusal(409, "config file")
	})
}

func TestAReloadChangesAMonitorAndKeepsItsHistory(t *testing.T) {
	t.Parallel()
	const config = `{"monitors": [{"name": "quiet", "metric": "trace_count", "condition": "below", "threshold": %s}]}`
	file := writeFile(t, t.TempDir(), "config.json", fmt.Sprintf(config, "1"))
	d := start(t, "--config", file, "--check-interval=50ms")
	monitor := "/monitors/" + columnOf(d.list("/monitors"), "id")[0]
	eventually(t, "it fires", func() bool { return d.get(monitor)["state"] == "firing" })
	d.reloadWith(file, fmt.Sprintf(config, `"none"`), reloadRefused)
	wantValues(t, d.get(monitor), object{"threshold": 1})
	d.reloadWith(file, fmt.Sprintf(config, "0"), reloadDone)
	eventually(t, "it recovers", func() bool { return d.get(monitor)["state"] == "ok" })
	fx.Equal(t, "the history", columnOf(d.list(monitor+"/history"), "state"), []string{"recovered", "firing"})
}

func TestAWebhookOfTheAPINeedsTheOperatorsLeaveForLoopback(t *testing.T) {
	t.Parallel()
	monitor := object{"name": "quiet", "metric": "trace_count", "condition": "below", "threshold": 1, "webhook_url": startHook(t).url}
	start(t).call("POST", "/v1/api/monitors", monitor).wantRefusal(400, "--webhook-allow-cidr")

	d := start(t, "--webhook-allow-cidr=127.0.0.1/32", "--check-interval=50ms")
	history := "/monitors/" + d.madeID("/monitors", monitor) + "/history"
	eventually(t, "it is delivered", func() bool { return slices.Equal(columnOf(d.list(history), "delivery"), []string{"delivered"}) })
}

func TestBadSettingsOfScoringAndAlertsNameTheirFault(t *testing.T) {
	t.Parallel()
	cost := object{"name": "cost", "metric": "cost", "threshold": 1}
	for want, config := range map[string]object{
		"--judge-url and --judge-model go together": {"judge_model": "m"},
		"--notes-url: the URL must begin":           {"notes_model": "m", "notes_url": "localhost"},
		"--webhook-allow-cidr must be a range":      {"webhook_allow_cidr": []string{"all"}},
		"monitors[0]: threshold is required":        {"monitors": []object{{"name": "cost", "metric": "cost"}}},
		"monitors[1]: an earlier one":               {"monitors": []object{cost, cost}},
		`objectives[0]: unknown field "days"`:       {"objectives": []object{{"name": "up", "target": 0.9, "days": 7}}},
	} {
		run(t, t.TempDir(), nil, "config", "--config", configFile(t, config)).wantExit(t, 1, want)
	}
	run(t, t.TempDir(), nil, "config", "--judge-url=https://models.test/v1", "--judge-model=m").wantExit(t, 0, "calls out to  models.test (judge)")
}

func TestThemesKeepTheirIDsAcrossNewNotesAndARestart(t *testing.T) {
	onEachBackend(t, func(t *testing.T, flags ...string) {
		dir := t.TempDir()
		d := startIn(t, dir, nil, flags...)
		texts, _ := topics.Notes("shop", 1, 2600)
		send := func(from, to int) {
			var notes []object
			for n := from; n < to; n++ {
				notes = append(notes, note(n+1, "goal", texts[n]))
			}
			d.ingest(object{"aspect_notes": notes})
		}
		send(0, 2000)
		largest := "/themes/" + columnOf(d.list("/themes"), "id")[0]
		size := d.get(largest)["size"].(float64)
		d.stop()
		d = startIn(t, dir, nil, flags...)
		wantValues(t, d.get("/themes"), object{"notes": 2000})
		send(2000, 2600)
		fx.Equal(t, "it grew", d.get(largest)["size"].(float64) > size, true)

		// This many notes are kept in memory once they are grouped, which must not outlast one of them.
		typical := d.list(largest + "/examples")[0]
		d.call("DELETE", fmt.Sprint("/v1/api/traces/", typical["trace_id"]), nil).want(200)
		fx.Equal(t, "the example is left", slices.Contains(columnOf(d.list(largest+"/examples?limit=1000"), "note_id"), fmt.Sprint(typical["note_id"])), false)
	})
}

func TestDemoHasExperimentsAlertsAndThemes(t *testing.T) {
	t.Parallel()
	d := launch(t, t.TempDir(), []string{"TMPDIR=" + t.TempDir()}, "demo", "--listen=127.0.0.1:0", "--grpc-listen=off")
	runs := columnOf(d.list("/experiments"), "id")
	wantValues(t, d.get("/experiments/compare?baseline="+runs[1]+"&candidate="+runs[0]), object{"worse": 3, "better": 1, "cost_usd.better": 10})
	for _, monitor := range columnOf(d.list("/monitors"), "id") {
		wantText(t, fmt.Sprint(columnOf(d.list("/monitors/"+monitor+"/history"), "state")), "recovered firing")
	}
	objective := columnOf(d.list("/objectives"), "id")[0]
	wantText(t, fmt.Sprint(columnOf(d.list("/objectives/"+objective+"/history"), "state")), "recovered firing")
	wantText(t, fmt.Sprint(columnOf(d.list("/scoring-rules"), "name")), "Answers hold no secret")
	flow := d.get("/themes/flow")
	wantText(t, fmt.Sprint(slices.Compact(columnOf(objects(flow["nodes"]), "aspect"))), "[goal behavior outcome]")
	fx.Equal(t, "the flow has links", len(objects(flow["links"])) > 10, true)
}
