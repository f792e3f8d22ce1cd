package httpapi

import (
	"cmp"
	"encoding/base64"
	"strconv"
	"strings"
	"time"

	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/search"
	"github.com/mcpd/mcpd/domain/signal"
)

// reading turns parameters into the domain's filters. A handler reads all that it needs, and then looks at err.
type reading struct {
	params
	userID string
	err    error
}

func (s *Server) read(r *request) *reading { return &reading{params: r.params, userID: s.userID(r)} }

func (in *reading) note(err error) {
	if in.err == nil && err != nil {
		in.err = fault.New(fault.Invalid, "%v", err)
	}
}

func (in *reading) window() filter.Window {
	return filter.Window{From: get[time.Time](in.params, "from"), To: get[time.Time](in.params, "to")}
}

func (in *reading) correlation() (c signal.Correlation) {
	for field := range signal.FieldCount {
		c[field] = in.text(field.String())
	}
	c[signal.UserID] = in.userID
	return c
}

func (in *reading) traceID() string { return in.id("trace_id", signal.TraceID) }

func (in *reading) id(name string, canonical func(string) (string, error)) string {
	id, err := canonical(in.text(name))
	in.note(err)
	return cmp.Or(id, in.text(name)) // all zeros is no id, but as a filter it must still match nothing
}

func (in *reading) traces() filter.Traces {
	f := filter.Traces{
		Window: in.window(), Correlation: in.correlation(), Name: in.text("name"), Model: in.text("model"),
		TraceID: in.traceID(), Tool: in.text("tool"), Tag: in.text("tag"),
		Score: filter.Score{Name: in.text("score_name")}, Text: search.Parse(in.text("q")),
	}
	for name, given := range in.params {
		if n, isNumber := given.(float64); isNumber {
			f.SetBound(name, n)
		}
	}
	if status := in.text("status"); status != "" {
		f.Failed = new(status == "error")
	}
	return f
}

func (in *reading) records(kind signal.Kind, labelParameter string) filter.Records {
	f := filter.Records{
		Kind: kind, Window: in.window(), Correlation: in.correlation(), Label: in.text(labelParameter),
		TraceID: in.traceID(), SpanID: in.id("span_id", signal.SpanID), Text: search.Parse(in.text("q")),
	}
	if kind == signal.KindLog && f.Label != "" {
		var known bool
		if f.Label, known = signal.Level(f.Label); !known {
			in.note(fault.New(fault.Invalid, "level must be one of %s", strings.Join(signal.Levels, ", ")))
		}
	}
	return f
}

func (in *reading) limit() int { return int(get[float64](in.params, "limit")) }

func (in *reading) paging() filter.Paging {
	paging := filter.Paging{Limit: in.limit()}
	if cursor := in.text("cursor"); cursor != "" {
		decoded, err := base64.RawURLEncoding.DecodeString(cursor)
		keyText, id, found := strings.Cut(string(decoded), ":")
		key, keyErr := strconv.ParseInt(keyText, 10, 64)
		if err != nil || keyErr != nil || !found || id != signal.CleanText(id) {
			in.note(fault.New(fault.Invalid, "cursor must be the next_cursor of an earlier page"))
		}
		paging.After = &filter.Position{Key: key, ID: id}
	}
	return paging
}

func paged(next *filter.Position) wire.Paged {
	if next == nil {
		return wire.Paged{}
	}
	return wire.Paged{NextCursor: new(base64.RawURLEncoding.EncodeToString([]byte(strconv.FormatInt(next.Key, 10) + ":" + next.ID)))}
}
