package mcpserver

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const (
	leastRowBytes  = contentBytes/maxItems - 1 // so that a page is shown whole, and its cursor skips nothing
	leastSpanBytes = 1500
	headBytes      = 3000 // for a trace's own fields, and again for its scores
)

// response is what any of the tools' routes answers.
type response struct {
	Items, Totals, Spans, Scores []row
	Trace                        row
	NextCursor                   string `json:"next_cursor"`
	StepSeconds                  int    `json:"step_seconds"`
	GroupsOmitted                int    `json:"groups_omitted"`
}

type answer map[string]any

func (a answer) leaveOut(when bool, format string, values ...any) {
	if when {
		notes, _ := a["left_out"].([]string)
		a["left_out"] = append(notes, fmt.Sprintf(format, values...))
	}
}

func showPage(served response, _ arguments) (answer, error) {
	f := filling{room: contentBytes}
	items := f.take(served.Items, leastRowBytes)
	shown := answer{"items": items}
	if served.NextCursor != "" {
		shown["next_cursor"] = served.NextCursor
	}
	shown.leaveOut(served.NextCursor != "", "Further items; pass next_cursor as cursor, with the same filters.")
	shown.leaveOut(len(items) < len(served.Items), "The last %d items.", len(served.Items)-len(items))
	shown.leaveOut(f.cut, "The ends of values marked as cut; a lower limit shows more of each.")
	return shown, nil
}

func showTrace(served response, given arguments) (answer, error) {
	first := offsetIn(given)
	if first > len(served.Spans) {
		return nil, fmt.Errorf("the offset is past the trace's %d spans", len(served.Spans))
	}
	for _, r := range slices.Concat(served.Spans[first:], served.Scores) {
		dropShared(r, served.Trace)
	}
	trace, _ := served.Trace.fit(headBytes)
	forScores := filling{room: headBytes}
	scores := forScores.take(served.Scores, headBytes/6)
	f := filling{room: contentBytes - 2*headBytes + forScores.room}
	spans := f.take(served.Spans[first:], leastSpanBytes)

	shown := answer{"trace": trace, "scores": scores, "spans": spans}
	shown.leaveOut(true, "Each span's resource, scope and times of end and receipt, and the ids that it shares with the trace.")
	if next := first + len(spans); next < len(served.Spans) {
		shown["next_offset"] = next
		shown.leaveOut(true, "%d later spans; pass next_offset as offset.", len(served.Spans)-next)
	}
	shown.leaveOut(f.cut, "The ends of values marked as cut; get_span gives a span whole.")
	shown.leaveOut(len(scores) < len(served.Scores), "%d scores.", len(served.Scores)-len(scores))
	return shown, nil
}

var sharedFields = strings.Fields("trace_id project environment service_name service_version session_id thread_id user_id resource_id run_id request_id experiment_id release")

func dropShared(r, trace row) {
	maps.DeleteFunc(r, func(name string, value json.RawMessage) bool {
		return slices.Contains([]string{"resource", "scope", "ended_at", "received_at"}, name) ||
			slices.Contains(sharedFields, name) && bytes.Equal(value, trace[name])
	})
}

func showSpan(served response, given arguments) (answer, error) {
	id, _ := given["span_id"].(string)
	i := slices.IndexFunc(served.Spans, func(r row) bool { return strings.EqualFold(r.text("span_id"), id) })
	if i < 0 {
		return nil, errors.New("the trace has no such span")
	}
	whole, first := served.Spans[i].cutAt(-1), offsetIn(given)
	if first == 0 && len(whole) <= contentBytes {
		return answer{"span": whole}, nil
	}
	if first >= len(whole) {
		return nil, fmt.Errorf("the offset is past the span's %d bytes", len(whole))
	}
	part := startOf(whole[first:], contentBytes)
	for len(encode(string(part))) > contentBytes { // quoting makes it longer
		part = startOf(part, len(part)*7/8)
	}
	shown := answer{"part": string(part)}
	if next := first + len(part); next < len(whole) {
		shown["next_offset"] = next
		shown.leaveOut(true, "%d more bytes of the span's JSON; pass next_offset as offset.", len(whole)-next)
	}
	return shown, nil
}

func showAnalytics(served response, _ arguments) (answer, error) {
	f := filling{room: contentBytes}
	totals := f.take(served.Totals, leastRowBytes)
	slices.Reverse(served.Items)
	latest := f.take(served.Items, leastRowBytes)
	slices.Reverse(latest)

	shown := answer{"step_seconds": served.StepSeconds, "totals": totals, "items": latest}
	groups := served.GroupsOmitted + len(served.Totals) - len(totals)
	shown.leaveOut(groups > 0, "The %d least frequent groups.", groups)
	shown.leaveOut(len(latest) < len(served.Items), "The %d oldest items, which the totals still count; ask for a longer step or a shorter window.", len(served.Items)-len(latest))
	shown.leaveOut(f.cut, "The ends of values marked as cut.")
	return shown, nil
}
