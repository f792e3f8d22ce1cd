package demo

import (
	"time"

	"github.com/mcpd/mcpd/domain/signal"
)

const (
	production = "production"
	staging    = "staging"

	firstRelease   = "2.4.0"
	mendingRelease = "2.4.1"

	incidentLength  = 2*time.Hour + 15*time.Minute
	stagingLead     = 30 * time.Minute
	translationHour = 3
)

// calendar says when things happen.
type calendar struct {
	start, now       time.Time
	incident, mended time.Time
}

// newCalendar puts the incident in the afternoon of the day before yesterday.
func newCalendar(now time.Time) calendar {
	incident := time.Date(now.Year(), now.Month(), now.Day()-2, 14, 0, 0, 0, now.Location())
	return calendar{start: now.Add(-7 * day), now: now, incident: incident, mended: incident.Add(incidentLength)}
}

func (c calendar) inIncident(at time.Time) bool { return !at.Before(c.incident) && at.Before(c.mended) }

// deployment returns the fields that say what was running.
func (c calendar) deployment(service, environment string, at time.Time) signal.Correlation {
	if environment == staging {
		at = at.Add(stagingLead)
	}
	release := mendingRelease
	if at.Before(c.mended) {
		release = firstRelease
	}
	return signal.Correlation{
		signal.ServiceName: service, signal.Environment: environment, signal.Release: release, signal.ServiceVersion: release,
	}
}

// bustleByHour is the traffic of each hour of a weekday, as a share of the busiest.
var bustleByHour = [24]float64{
	.18, .12, .08, .08, .08, .12, .25, .45, .70, .90, 1, 1,
	.95, .95, 1, 1, .90, .85, .90, .95, .90, .70, .45, .30,
}

func bustleAt(t time.Time) float64 {
	const weekday, weekend = 1.25, 0.9
	if t.Weekday() == time.Saturday || t.Weekday() == time.Sunday {
		return weekend * bustleByHour[t.Hour()]
	}
	return weekday * bustleByHour[t.Hour()]
}
