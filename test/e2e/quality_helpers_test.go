package e2e

import (
	"fmt"
	"maps"
	"time"
)

// made posts to a route under /v1/api that must create something.
func (d *daemon) made(path string, body any, headers ...string) object {
	d.t.Helper()
	return d.call("POST", "/v1/api"+path, body, headers...).want(201).json()
}

func (d *daemon) madeID(path string, body any, headers ...string) string {
	d.t.Helper()
	return fmt.Sprint(d.made(path, body, headers...)["id"])
}

// exchange is a trace of one span that began just now.
func exchange(trace int, question, answer string, fields object) object {
	s := span(trace, 1, object{"type": "agent_run", "input": question, "output": answer, "started_at": time.Now().Add(-time.Second)})
	maps.Copy(s, fields)
	return s
}

func note(trace int, aspect, text string) object {
	return object{"id": fmt.Sprint(aspect, trace), "trace_id": traceID(trace), "aspect": aspect, "text": text}
}

func scorers(names ...string) (chosen []object) {
	for _, name := range names {
		chosen = append(chosen, object{"name": name})
	}
	return chosen
}
