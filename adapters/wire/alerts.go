package wire

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/mcpd/mcpd/domain/alert"
	"github.com/mcpd/mcpd/domain/value"
)

// ReadAlert reads a MonitorRequest or an ObjectiveRequest, by the alert's type.
func ReadAlert(of string, body value.Value) (alert.Draft, error) {
	return readObject(body, func(f *fields) alert.Draft {
		d := alert.Draft{Alert: alert.Alert{Name: f.text("name"), Filter: f.raw("filter")}, Project: f.text("project")}
		for key, into := range map[string]**string{"webhook_url": &d.WebhookURL, "webhook_secret": &d.Secret} {
			if f.any(key) != nil {
				*into = new(strings.TrimSpace(f.text(key)))
			}
		}
		if of == alert.ObjectiveType {
			f.needs("target")
			d.Objective = &alert.Objective{Target: f.finiteOr("target", 0), Period: alert.Span(cmp.Or(f.text("period"), "30d")), MaxDurationMS: f.finite("max_duration_ms")}
			return d
		}
		f.needs("metric", "threshold")
		d.Monitor = alert.Monitor{
			Metric: alert.Metric(f.text("metric")), Percentile: f.finiteOr("percentile", 0), ScoreName: f.text("score_name"),
			Window: alert.Span(f.text("window")), Condition: f.text("condition"), Threshold: f.finiteOr("threshold", 0), MinCount: f.count("min_count"),
		}.WithDefaults()
		return d
	})
}

func fromFilter(saved json.RawMessage) TraceFilter {
	if len(saved) == 0 {
		return TraceFilter("{}")
	}
	return saved
}

// FromAlert converts what monitors and objectives share.
func FromAlert(project string, a alert.Alert, last alert.Notice) Alert {
	converted := Alert{
		ID: a.ID, Name: a.Name, Project: project, Filter: fromFilter(a.Filter), WebhookHost: Optional(a.Webhook.Host()),
		Source: "api", State: "ok", Since: Optional(last.At),
	}
	if a.Configured {
		converted.Source = "config"
	}
	if last.Firing {
		converted.State = "firing"
	}
	return converted
}

// FromMonitor converts a monitor with its present value.
func FromMonitor(shared Alert, m *alert.Monitor, v *float64) Monitor {
	return Monitor{
		Alert: shared, Metric: string(m.Metric), Percentile: Optional(m.Percentile), ScoreName: Optional(m.ScoreName),
		Window: string(m.Window), Condition: m.Condition, Threshold: m.Threshold, MinCount: m.MinCount, Value: v,
	}
}

// FromObjective converts an objective with its present counts.
func FromObjective(shared Alert, o *alert.Objective, period alert.Count, rates []alert.BurnRate) Objective {
	return Objective{
		Alert: shared, Target: o.Target, Period: string(o.Period), MaxDurationMs: o.MaxDurationMS,
		Traces: period.Traces, BadTraces: period.Bad, Attained: period.Attained(), BudgetLeft: o.BudgetLeft(period),
		BurnRates: Each(rates, func(r alert.BurnRate) BurnRate {
			return BurnRate{ShortWindow: string(r.ShortWindow), LongWindow: string(r.LongWindow), Short: r.Short, Long: r.Long, Limit: r.Limit}
		}),
	}
}

// FromNotice converts a notice.
func FromNotice(n alert.Notice) Notice {
	return Notice{
		NoticeID: n.ID, State: n.State(), At: n.At, Value: n.Value, Threshold: n.Threshold, Text: n.Text,
		Delivery: string(n.Delivery), Attempts: n.Attempts, DeliveryError: Optional(n.Error),
	}
}
