package httpapi

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/spec"
)

// params holds a request's path and query parameters, checked and typed as the spec declares them.
type params map[string]any

// readParams returns the parameters that could be read, and the first problem with any other.
func readParams(c *fiber.Ctx, op *spec.Operation) (p params, problem error) {
	p = params{}
	complain := func(format string, args ...any) {
		problem = cmp.Or(problem, error(fault.New(fault.Invalid, format, args...)))
	}
	// A URL may hold a bare semicolon, which ParseQuery alone refuses.
	query, err := url.ParseQuery(strings.ReplaceAll(string(c.Request().URI().QueryString()), ";", "%3B"))
	if err != nil {
		complain("the query string is not properly percent-encoded")
	}
	for _, declared := range op.Parameters {
		name, text := declared.Name, query.Get(declared.Name)
		if declared.In == "path" {
			if text, err = url.PathUnescape(c.Params(name)); err != nil {
				complain("%s is not properly percent-encoded", name)
			}
		} else {
			if len(query[name]) > 1 {
				complain("the parameter %s is given more than once", name)
			}
			delete(query, name)
		}
		if text == "" && declared.Schema.Default != nil {
			text = fmt.Sprint(declared.Schema.Default)
		}
		if text == "" {
			if declared.Required {
				complain("the parameter %s is required", name)
			}
			continue
		}
		if v, err := parse(declared, text); err != nil {
			complain("%s must be %v", name, err)
		} else {
			p[name] = v
		}
	}
	for name := range query {
		complain("unknown parameter %q; this route takes: %s", signal.CleanLabel(name), cmp.Or(queryNames(op), "none"))
	}
	return p, problem
}

func queryNames(op *spec.Operation) string {
	var names []string
	for _, declared := range op.Parameters {
		if declared.In == "query" {
			names = append(names, declared.Name)
		}
	}
	return strings.Join(names, ", ")
}

// parse's error says what the text should have been.
func parse(declared spec.Parameter, text string) (any, error) {
	switch schema := declared.Schema; {
	case schema.Enum != nil && !slices.Contains(schema.Enum, text):
		return nil, errors.New("one of " + strings.Join(schema.Enum, ", "))
	case schema.Type == "boolean":
		if yes, err := strconv.ParseBool(text); err == nil {
			return yes, nil
		}
		return nil, errors.New("true or false")
	case schema.Type == "integer" || schema.Type == "number":
		return parseNumber(declared, text)
	case schema.Format == "date-time":
		return parseTime(text)
	case schema.Format == "step":
		return parseStep(text)
	case declared.Name == "project":
		return text, nil // a bad name is refused later; cleaned, it would be another project's
	}
	return signal.CleanText(text), nil
}

func parseNumber(declared spec.Parameter, text string) (float64, error) {
	least, most := *cmp.Or(declared.Schema.Minimum, new(-1e18)), *cmp.Or(declared.Schema.Maximum, new(1e18))
	n, err := strconv.ParseFloat(text, 64)
	whole := declared.Schema.Type == "integer"
	if err == nil && n >= least && n <= most && (!whole || n == math.Trunc(n)) {
		return n, nil
	}
	wanted := "a number"
	if whole {
		wanted = "a whole number"
	}
	if declared.Schema.Minimum != nil {
		wanted += fmt.Sprintf(" from %.0f", least)
	}
	if declared.Schema.Maximum != nil {
		wanted += fmt.Sprintf(" to %.0f", most)
	}
	return 0, errors.New(wanted)
}

func parseTime(text string) (time.Time, error) {
	if day := len(time.DateOnly); len(text) > day && text[day] == ' ' { // RFC 3339 allows a space for the T, and lower case
		text = text[:day] + "T" + text[day+1:]
	}
	text = strings.ReplaceAll(strings.ToUpper(text), " ", "+") // a zone's plus that was not percent-encoded
	if t, ok := filter.ParseTime(text); ok {
		return t, nil
	}
	return time.Time{}, errors.New("an RFC 3339 time or a date, such as 2026-01-31T09:30:00Z")
}

func parseStep(text string) (time.Duration, error) {
	const day = 24 * time.Hour
	step, _ := time.ParseDuration(text)
	if n, err := strconv.ParseInt(text, 10, 32); err == nil {
		step = time.Duration(n) * time.Second
	} else if n, err := strconv.ParseInt(strings.TrimSuffix(text, "d"), 10, 16); err == nil {
		step = time.Duration(n) * day
	}
	if step < time.Second || step > 366*day || step%time.Second != 0 {
		return 0, errors.New("whole seconds from 1s to 366d, such as 30s, 5m, 1h or 1d")
	}
	return step, nil
}

// get returns the zero value for a parameter that was not given.
func get[T any](p params, name string) T {
	v, _ := p[name].(T)
	return v
}

func (p params) text(name string) string { return get[string](p, name) }

// asked reports whether a parameter was given, other than as false.
func (p params) asked(name string) bool { return p[name] != nil && p[name] != false }
