package scoring

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

var errNoTrace = errors.New("this scorer reads a trace, and the result names none that is stored")

// ofTrace makes a check that cannot do without a trace.
func ofTrace(c check) (check, error) {
	return func(s Subject) (Verdict, error) {
		if s.Trace == nil {
			return Verdict{}, errNoTrace
		}
		return c(s)
	}, nil
}

func noError(s Subject) (Verdict, error) {
	return passIf(s.Trace == nil || !s.Trace.Failed, "Nothing failed.", "A span of the trace failed.")
}

// toolCalls are in the order in which they began.
func (s Subject) toolCalls() []*signal.Span {
	calls := slices.DeleteFunc(slices.Clone(s.Spans), func(span *signal.Span) bool { return span.Type != signal.ToolCall })
	slices.SortStableFunc(calls, func(a, b *signal.Span) int { return a.StartedAt.Compare(b.StartedAt) })
	return calls
}

func toolCalled(given arguments) (check, error) {
	tool := argument(given, "tool", "")
	return ofTrace(func(s Subject) (Verdict, error) {
		called := slices.ContainsFunc(s.toolCalls(), func(call *signal.Span) bool { return call.Tool == tool })
		return passIf(called, tool+" was called.", tool+" was not called.")
	})
}

func toolOrder(given arguments) (check, error) {
	tools := argument[[]string](given, "tools", nil)
	return ofTrace(func(s Subject) (Verdict, error) {
		next := 0
		for _, call := range s.toolCalls() {
			if next < len(tools) && call.Tool == tools[next] {
				next++
			}
		}
		switch next {
		case len(tools):
			return Verdict{1, "The tools were called in order."}, nil
		case 0:
			return Verdict{0, tools[0] + " was not called."}, nil
		}
		return Verdict{0, tools[next] + " was not called after " + tools[next-1] + "."}, nil
	})
}

func noToolLoop(given arguments) (check, error) {
	const longestCycle = 8
	allowed := int(argument(given, "max_repeats", 2.0))
	if allowed < 1 {
		return nil, errors.New("max_repeats must be 1 or more")
	}
	return ofTrace(func(s Subject) (Verdict, error) {
		calls := s.toolCalls()
		forms := make([]string, len(calls))
		for i, call := range calls {
			forms[i] = string(value.Append([]byte(call.Tool), call.Input))
		}
		for cycle := 1; cycle <= longestCycle; cycle++ {
			echoes := 0
			for i := cycle; i < len(forms); i++ {
				if echoes++; forms[i] != forms[i-cycle] {
					echoes = 0
				} else if echoes >= allowed*cycle {
					return Verdict{0, fmt.Sprintf("%s was called with the same arguments %d times in a loop.", calls[i].Tool, allowed+1)}, nil
				}
			}
		}
		return Verdict{1, "No tool was called in a loop."}, nil
	})
}

func withinBudget(used, limit float64, format string) (Verdict, error) {
	amounts := fmt.Sprintf(format+", and the budget is "+format+".", used, limit)
	return passIf(used <= limit, "Within budget: "+amounts, "Over budget: "+amounts)
}

func latencyBudget(given arguments) (check, error) {
	return func(s Subject) (Verdict, error) {
		if s.Duration == nil {
			return Verdict{}, errors.New("the duration is unknown")
		}
		return withinBudget(float64(*s.Duration)/float64(time.Millisecond), argument(given, "max_ms", 0.0), "%.10g ms")
	}, nil
}

func costBudget(given arguments) (check, error) {
	limit := argument(given, "max_usd", 0.0)
	return func(s Subject) (Verdict, error) {
		var used float64
		if s.Cost != nil {
			used = s.Cost.USD()
		}
		// What is known can show that a budget was passed, but not that it was kept.
		if used <= limit && (s.Cost == nil && s.Trace == nil || s.Trace != nil && s.Trace.UnpricedCalls > 0) {
			return Verdict{}, errors.New("the cost is unknown: there is no trace, or a model call in it has no price")
		}
		return withinBudget(used, limit, "$%.6g")
	}, nil
}

func tokenBudget(given arguments) (check, error) {
	return ofTrace(func(s Subject) (Verdict, error) {
		if s.Trace.ModelCalls > 0 && s.Trace.Usage.IsZero() {
			return Verdict{}, errors.New("the trace's model calls have no token counts")
		}
		return withinBudget(float64(s.Trace.Usage.Input+s.Trace.Usage.Output), argument(given, "max_tokens", 0.0), "%.0f tokens")
	})
}
