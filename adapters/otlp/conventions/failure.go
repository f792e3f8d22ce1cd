package conventions

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// Status is a span's OTLP status. Most spans leave it unset: neither OK nor Error.
type Status struct {
	OK, Error bool
	Message   string
}

// failure sets Failed and Error. On a span that says it is OK, an exception was handled.
func (r *reading) failure(status Status) {
	exception, thrown := r.lastException()
	thrown = thrown || slices.ContainsFunc(r.slots[errorType], func(c candidate) bool {
		_, ok := asLabel(r.value(c))
		return ok
	})
	atErrorLevel := slices.ContainsFunc(r.slots[level], func(c candidate) bool {
		return strings.EqualFold(value.Text(r.value(c)), "error")
	})
	if r.span.Failed = status.Error || atErrorLevel || thrown && !status.OK; !r.span.Failed {
		return
	}
	described := signal.Error{
		Type:    cmp.Or(r.text(errorType), value.Text(exception.Get("exception.type"))),
		Message: cmp.Or(r.textOr(status.Message, errorMessage), value.Text(exception.Get("exception.message"))),
		Stack:   cmp.Or(r.text(errorStack), value.Text(exception.Get("exception.stacktrace"))),
	}
	if described != (signal.Error{}) {
		r.span.Error = &described
	}
}

func (r *reading) lastException() (value.Object, bool) {
	for _, event := range slices.Backward(r.span.Events) {
		if event.Name == "exception" {
			return event.Attributes, true
		}
	}
	return nil, false
}
