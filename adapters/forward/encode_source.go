package forward

import (
	"slices"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/mcpd/mcpd/adapters/otlp/conventions"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// source is what the signals under one OTLP resource and scope have in common.
type source struct {
	project     string
	origin      *signal.Origin
	correlation signal.Correlation // what the resource must say
}

// resourceNames are OpenTelemetry's names for the fields that describe a whole process.
var resourceNames = signal.Correlation{
	signal.Environment: "deployment.environment.name", signal.ServiceName: "service.name", signal.ServiceVersion: "service.version",
}

// spanSource leaves the other fields to the span's own attributes.
func spanSource(e entry) source {
	s := source{project: e.project.Name(), origin: e.Base().Origin}
	for field, name := range resourceNames {
		if name != "" {
			s.correlation[field] = e.Base().Correlation[field]
		}
	}
	return s
}

// recordSource carries the fields that a record's attributes do not, since adding a label would change a metric's series.
func recordSource(e entry, attributes value.Object) source {
	s := source{e.project.Name(), e.Base().Origin, e.Base().Correlation}
	for field, text := range conventions.Correlation(attributes) {
		if text == s.correlation[field] {
			s.correlation[field] = ""
		}
	}
	return s
}

func (s source) describe(resource pcommon.Resource, scope pcommon.InstrumentationScope) {
	var origin signal.Origin
	if s.origin != nil {
		origin = *s.origin
	}
	attributes, stated := slices.Clone(origin.Resource), conventions.Correlation(origin.Resource)
	for field := range signal.FieldCount {
		text, name := s.correlation[field], resourceNames[field]
		if name == "" || origin.Resource.Get(name) != nil {
			name = "mcpd." + field.String()
		}
		if text != stated[field] {
			attributes = attributes.With(name, value.String(text))
		}
	}
	putObject(resource.Attributes(), attributes.With("mcpd.project", value.String(s.project)))

	scope.SetName(value.Text(origin.Scope.Get("name")))
	scope.SetVersion(value.Text(origin.Scope.Get("version")))
	scopeAttributes, _ := origin.Scope.Get("attributes").(value.Object)
	putObject(scope.Attributes(), scopeAttributes)
}

// groups opens a part of a request for each key, when it is first asked for.
type groups[Key comparable, Part any] struct {
	open   func(Key) Part
	opened map[Key]Part
}

func groupBy[Key comparable, Part any](open func(Key) Part) groups[Key, Part] {
	return groups[Key, Part]{open, map[Key]Part{}}
}

func (g groups[Key, Part]) of(key Key) Part {
	part, ok := g.opened[key]
	if !ok {
		part = g.open(key)
		g.opened[key] = part
	}
	return part
}
