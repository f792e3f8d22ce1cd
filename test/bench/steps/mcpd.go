package main

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"
)

type object = map[string]any

var web = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 4 * runsInFlight}}

// own names this process's workflow and queue, so that an earlier measurement's claims take none of its tasks.
var own = "bench-" + rand.Text()

// call makes a request that must succeed, and decodes its answer unless answer is nil.
func call(method, path string, body, answer any) {
	var text []byte
	if body != nil {
		text = must(json.Marshal(body))
	}
	response, err := web.Do(must(http.NewRequest(method, "http://"+*address+"/v1/api"+path, bytes.NewReader(text))))
	check(err)
	defer response.Body.Close()
	if text = must(io.ReadAll(response.Body)); response.StatusCode/100 != 2 {
		panic(fmt.Sprintf("%s %s: %s: %.300s", method, path, response.Status, text))
	}
	if answer != nil {
		check(json.Unmarshal(text, answer))
	}
}

func define(steps ...object) { call("POST", "/definitions", object{"name": own, "steps": steps}, nil) }

func task(id, input string) object {
	return object{"id": id, "kind": "task", "task": "count", "queue": own, "input": input}
}

func startRun(input, answer any) {
	call("POST", "/runs", object{"definition": own, "input": input}, answer)
}

type lease struct {
	ID    string `json:"lease_id"`
	Input job
}

func claim(most int) []lease {
	var answer struct{ Leases []lease }
	call("POST", "/steps/claim", object{"queue": own, "max": most, "wait_ms": 30_000}, &answer)
	return answer.Leases
}

func (l lease) complete(output job) {
	call("POST", "/leases/"+l.ID+"/complete", object{"output": output}, nil)
}

// serve is a worker with two pollers.
func serve(work func(job) job) {
	for range 2 {
		go func() {
			for {
				for _, l := range claim(runsInFlight / 2) {
					go func() { l.complete(work(l.Input)) }()
				}
			}
		}()
	}
}

type mcpd struct{}

func connectMcpd(work func(job) job) engine {
	define(task("a", "input"), task("b", "steps.a"), task("c", "steps.b"))
	serve(work)
	return mcpd{}
}

func (mcpd) start(run int) { startRun(job{Run: run}, nil) }

// confirm also waits for each run's trace, with all its spans.
func (mcpd) confirm(runs int) {
	type item struct {
		Output job
		Spans  int `json:"span_count"`
	}
	count := func(list string, holds func(item) bool) (n int) {
		for cursor := ""; ; {
			var page struct {
				Items []item
				Next  string `json:"next_cursor"`
			}
			call("GET", list+"&limit=1000"+cursor, nil, &page)
			for _, listed := range page.Items {
				if holds(listed) {
					n++
				}
			}
			if cursor = "&cursor=" + page.Next; page.Next == "" {
				return n
			}
		}
	}
	await(func() bool {
		return count("/traces?name="+own, func(i item) bool { return i.Spans == 1+stepsInARun }) == runs &&
			count("/runs?status=succeeded&definition="+own, func(i item) bool { return i.Output.Step == stepsInARun }) == runs
	})
}

func await(holds func() bool) {
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			panic("the runs did not all end as they should")
		}
	}
}

// timeClaims times claims of a task that is already queued.
func timeClaims(n int) (times []time.Duration) {
	define(task("a", "input"))
	for range n {
		startRun(job{}, nil)
		began := time.Now()
		taken := claim(1)
		times = append(times, time.Since(began))
		taken[0].complete(job{})
	}
	return times
}

// timeMap times one run that has a task for each of n items.
func timeMap(n int) time.Duration {
	define(object{"id": "each", "kind": "map", "items": "input", "concurrency": runsInFlight, "steps": []object{task("a", "item")}})
	worked := make(chan struct{}, n)
	serve(func(j job) job {
		worked <- struct{}{}
		return j
	})
	var run struct {
		ID     string
		Output []job
	}
	began := time.Now()
	startRun(make([]job, n), &run)
	for range n {
		<-worked
	}
	await(func() bool {
		call("GET", "/runs/"+run.ID, nil, &run)
		return len(run.Output) == n
	})
	return time.Since(began)
}

func startSleepers(n int) time.Duration {
	define(object{"id": "rest", "kind": "sleep", "duration": "3d"}, task("a", "input"))
	return each(n, runsInFlight, func(run int) { startRun(job{Run: run}, nil) })
}
