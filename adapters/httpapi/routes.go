package httpapi

import (
	"github.com/mcpd/mcpd/adapters/otlp"
	"github.com/mcpd/mcpd/domain/signal"
)

// handler does one operation's work. It returns what to send as JSON, or nil if it has written the answer itself.
type handler func(*request) (any, error)

// handlers are named by the spec's operation ids.
func (s *Server) handlers() map[string]handler {
	return map[string]handler{
		"exportTraces":         s.receive(otlp.Traces),
		"exportLangfuseTraces": s.receive(otlp.Traces),
		"exportLogs":           s.receive(otlp.Logs),
		"exportMetrics":        s.receive(otlp.Metrics),
		"ingest":               s.ingest,

		"listTraces": s.listTraces,
		"getTrace":   s.getTrace,
		"listSpans":  s.listSpans,

		"listLogs":         s.listRecords(signal.KindLog, "level"),
		"listMetrics":      s.listRecords(signal.KindMetric, "name"),
		"listMetricNames":  s.listMetricNames,
		"getMetricSeries":  s.getMetricSeries,
		"listScores":       s.listRecords(signal.KindScore, "name"),
		"createScore":      s.create(signal.KindScore),
		"listFeedback":     s.listRecords(signal.KindFeedback, "name"),
		"createFeedback":   s.create(signal.KindFeedback),
		"listAspectNotes":  s.listRecords(signal.KindNote, "aspect"),
		"createAspectNote": s.create(signal.KindNote),

		"listSessions": s.listSessions,
		"listUsers":    s.listUsers,
		"getAnalytics": s.getAnalytics,

		"getPrivacy":       s.getPrivacy,
		"previewRedaction": s.previewRedaction,
		"eraseSubject":     s.eraseSubject,
		"exportSubject":    s.exportSubject,
		"deleteTrace":      s.deleteTrace,
		"scrub":            s.scrub,

		"export":    s.exportSignals,
		"exportAll": s.exportProject,
		"import":    s.importLines,

		"listAudit":   s.listAudit,
		"verifyAudit": s.verifyAudit,

		"listProjects":         s.listProjects,
		"getCapabilities":      s.getCapabilities,
		"getHealth":            s.getHealth,
		"getReadiness":         s.getReadiness,
		"getPrometheusMetrics": s.getPrometheusMetrics,
		"getOpenAPI":           s.getOpenAPI,
	}
}
