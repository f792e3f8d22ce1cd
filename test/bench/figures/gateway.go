package main

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

var gatewayCalls = flag.Int("calls", 40_000, "how many calls each route takes in a round of the part named gateway")

const callers, streams = 32, 1000

var mcpClient = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: callers}}

// route is one way to the same tool.
type route struct {
	name, url, tool string
	front           *server // whose CPU time is counted
	rounds          []routeRound
}

type routeRound struct{ median, p99, rate, cpu float64 } // in ms, calls a second, and µs a call

func measureGateway(scratch string) {
	tools := start(filepath.Join(scratch, "tools"), "toolserver", nil)
	proxy := start(filepath.Join(scratch, "proxy"), "toolserver", []string{"-proxy=" + tools.url})
	g := startGateway(filepath.Join(scratch, "mcpd"))
	defer stopAll()
	defer g.provider.Close()
	g.admit("few", tools.url, 10)
	g.admit("many", tools.url, 1000)
	g.measureStreams()

	direct, bare := &route{name: "direct", url: tools.url + "/10/mcp", tool: "tool7", front: tools}, &route{name: "bare proxy", url: proxy.url + "/10/mcp", tool: "tool7", front: proxy}
	few := &route{name: "gateway, 10 tools and policies", url: "http://" + g.public + "/mcp", tool: "few__tool7", front: g.server}
	many := &route{name: "gateway, 1,000 tools and policies", url: few.url, tool: "many__tool997", front: g.server}
	routes, tokens := []*route{direct, bare, few, many}, make([]string, callers)
	for i := range tokens {
		tokens[i] = g.userToken(i)
	}
	made := 0
	for range *rounds {
		for _, r := range routes {
			r.measure(tokens, func(calls int) {
				if r.front == g.server {
					made += calls
					g.awaitSpans(made)
				}
			})
		}
	}
	for _, r := range routes {
		m := r.medians()
		fmt.Printf("%s: median %.3f ms, p99 %.2f ms, %.0f calls a second, %.0f µs of its CPU a call\n", r.name, m.median, m.p99, m.rate, m.cpu)
	}
	fmt.Printf("added at the median: %.3f ms (the bare proxy adds %.3f)\n", few.medians().median-direct.medians().median, bare.medians().median-direct.medians().median)
	fmt.Printf("share of the bare proxy's calls a second: %.2f\n", few.medians().rate/bare.medians().rate)
	fmt.Printf("with 1,000 tools and policies, a call takes %.2f times as long\n", many.medians().median/few.medians().median)
	fmt.Printf("%d calls, each with its span stored; peak memory %d MiB\n", made, g.memoryMiB("VmHWM"))
}

// measure times one caller's calls, and then counts many callers' a second. That time runs until settle returns.
func (r *route) measure(tokens []string, settle func(calls int)) {
	times := make([]float64, *gatewayCalls/10)
	for i := range times {
		times[i] = timed(func() { r.call(tokens[0], i) }).Seconds() * 1000
	}
	settle(len(times))
	var next atomic.Int64
	cpuBefore := r.front.cpuSeconds()
	took := timed(func() {
		var calling sync.WaitGroup
		for _, token := range tokens {
			calling.Go(func() {
				for n := int(next.Add(1)); n <= *gatewayCalls; n = int(next.Add(1)) {
					r.call(token, n)
				}
			})
		}
		calling.Wait()
		settle(*gatewayCalls)
	})
	calls := float64(*gatewayCalls)
	r.rounds = append(r.rounds, routeRound{percentile(times, 0.5), percentile(times, 0.99), calls / took.Seconds(), (r.front.cpuSeconds() - cpuBefore) * 1e6 / calls})
}

func (r *route) medians() routeRound {
	return routeRound{
		medianOf(r.rounds, func(r routeRound) float64 { return r.median }), medianOf(r.rounds, func(r routeRound) float64 { return r.p99 }),
		medianOf(r.rounds, func(r routeRound) float64 { return r.rate }), medianOf(r.rounds, func(r routeRound) float64 { return r.cpu }),
	}
}

func mcpRequest(url, token, method, params string) *http.Request {
	request := must(http.NewRequest("POST", url, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"`+method+`","params":{`+params+
		`,"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`)))
	request.Header = http.Header{
		"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		"Mcp-Protocol-Version": {"2026-07-28"}, "Mcp-Method": {method},
	}
	return request
}

func (r *route) call(token string, n int) {
	request := mcpRequest(r.url, token, "tools/call", fmt.Sprintf(`"name":%q,"arguments":{"project":"SHOP","query":"open bugs about order %d"}`, r.tool, n))
	request.Header.Set("Mcp-Name", r.tool)
	response, err := mcpClient.Do(request)
	check(err)
	defer response.Body.Close()
	if text := must(io.ReadAll(response.Body)); !bytes.Contains(text, []byte("Found 3 issues")) {
		panic(fmt.Sprintf("%s: %s", r.name, text))
	}
}

// awaitSpans waits until the daemon has stored a span for each call, so that recording is part of what is measured.
func (g *gateway) awaitSpans(calls int) {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		var answer struct{ Totals [1]struct{ Traces int } }
		if g.call("GET", "/v1/api/analytics", "", &answer); answer.Totals[0].Traces == calls {
			return
		}
		if time.Now().After(deadline) {
			panic(fmt.Sprintf("%d calls left %d traces", calls, answer.Totals[0].Traces))
		}
	}
}

func (g *gateway) measureStreams() {
	before := g.memoryMiB("VmRSS")
	for i := range streams {
		response, err := mcpClient.Do(mcpRequest("http://"+g.public+"/mcp", g.userToken(i), "subscriptions/listen", `"notifications":{"toolsListChanged":true}`))
		check(err)
		defer response.Body.Close()
		if response.Header.Get("Content-Type") != "text/event-stream" {
			panic("no stream: " + response.Status)
		}
	}
	time.Sleep(2 * time.Second)
	fmt.Printf("memory with %d open streams: %d MiB (%d before)\n", streams, g.memoryMiB("VmRSS"), before)
}

// cpuSeconds reads user and system time, which Linux gives in hundredths.
func (s *server) cpuSeconds() float64 {
	fields := strings.Fields(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.process.Process.Pid)))))
	return float64(must(strconv.Atoi(fields[13]))+must(strconv.Atoi(fields[14]))) / 100
}
