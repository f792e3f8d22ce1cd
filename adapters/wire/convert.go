package wire

import (
	"time"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/trace"
	"github.com/mcpd/mcpd/domain/value"
)

// Each converts a list. It never returns nil, which JSON would show as null.
func Each[T, W any](items []T, convert func(T) W) []W {
	converted := make([]W, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Optional returns nil for a zero value.
func Optional[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}

// FromValue encodes a value; an absent one is null.
func FromValue(v value.Value) JSON { return value.Append(nil, v) }

func unlessEmpty[T value.Object | value.Array](v T) JSON {
	if len(v) == 0 {
		return nil
	}
	return FromValue(value.Value(v))
}

func list[T any](items []T) []T { return append([]T{}, items...) }

func millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func dollars(cost *signal.Money) *float64 { return unlessNil(cost, signal.Money.USD) }

func status(failed bool) string {
	if failed {
		return "error"
	}
	return "ok"
}

func fromCorrelation(project string, c signal.Correlation, receivedAt time.Time) Correlation {
	return Correlation{
		Project: project, ReceivedAt: receivedAt,
		Environment: Optional(c[signal.Environment]), ServiceName: Optional(c[signal.ServiceName]),
		ServiceVersion: Optional(c[signal.ServiceVersion]), SessionID: Optional(c[signal.SessionID]),
		ThreadID: Optional(c[signal.ThreadID]), UserID: Optional(c[signal.UserID]), ResourceID: Optional(c[signal.ResourceID]),
		RunID: Optional(c[signal.RunID]), RequestID: Optional(c[signal.RequestID]),
		ExperimentID: Optional(c[signal.ExperimentID]), Release: Optional(c[signal.Release]),
	}
}

func fromOrigin(o *signal.Origin) Origin {
	if o == nil {
		return Origin{}
	}
	return Origin{Resource: unlessEmpty(o.Resource), Scope: unlessEmpty(o.Scope)}
}

func fromUsage(u signal.Usage) Usage {
	return Usage{InputTokens: u.Input, OutputTokens: u.Output, CachedInputTokens: u.CachedInput, CacheWriteTokens: u.CacheWrite, ReasoningTokens: u.Reasoning}
}

func fromTotals(t trace.Totals) Totals {
	return Totals{ModelCalls: t.ModelCalls, ToolCalls: t.ToolCalls, UnpricedCalls: t.UnpricedCalls, Usage: fromUsage(t.Usage), CostUSD: dollars(t.KnownCost())}
}

func unlessNil[T, W any](thing *T, convert func(T) W) *W {
	if thing == nil {
		return nil
	}
	return new(convert(*thing))
}
