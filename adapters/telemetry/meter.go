// Package telemetry keeps the daemon's own Prometheus metrics. Anyone may read
// them, so no label holds a project's name or anything that a sender chose.
package telemetry

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/ports"
)

// Meter implements the meter ports, and serves /metrics.
type Meter struct {
	http.Handler
	signals       *prometheus.CounterVec
	requests      *prometheus.CounterVec
	durations     *prometheus.HistogramVec
	forwarded     *prometheus.CounterVec
	auditFailures prometheus.Counter
	registry      *prometheus.Registry
}

// NewMeter takes what describes the daemon, and a way to read the bytes of request bodies in flight.
func NewMeter(version, backend string, bytesInFlight func() int64) *Meter {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	add.NewGauge(prometheus.GaugeOpts{
		Name: "mcpd_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": version, "backend": backend},
	}).Set(1)
	add.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "mcpd_body_bytes_in_flight", Help: "Bytes of request bodies being worked on; the limit is three times --max-body, and twice for one project.",
	}, func() float64 { return float64(bytesInFlight()) })

	m := &Meter{
		registry: registry,
		Handler:  promhttp.HandlerFor(registry, promhttp.HandlerOpts{DisableCompression: true}),
		signals: add.NewCounterVec(prometheus.CounterOpts{
			Name: "mcpd_signals_total", Help: "Signals received, by what became of them.",
		}, []string{"signal", "outcome"}),
		requests: add.NewCounterVec(prometheus.CounterOpts{
			Name: "mcpd_http_requests_total", Help: "HTTP requests answered.",
		}, []string{"operation", "status"}),
		durations: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "mcpd_http_request_duration_seconds", Help: "Time taken to answer an HTTP request.",
		}, []string{"operation"}),
		forwarded: add.NewCounterVec(prometheus.CounterOpts{
			Name: "mcpd_forwarded_signals_total", Help: "Signals that were to be forwarded, by what became of them.",
		}, []string{"outcome"}),
		auditFailures: add.NewCounter(prometheus.CounterOpts{
			Name: "mcpd_audit_write_failures_total", Help: "Audit rows that went to the log because they could not be stored.",
		}),
	}
	for _, kind := range signal.Kinds {
		for _, outcome := range []ports.Outcome{ports.Accepted, ports.SampledOut, ports.Rejected} {
			m.CountSignals(kind, outcome, 0) // a series that starts at 0 lets rate() see its first rise
		}
	}
	return m
}

// CountSignals implements ports.IngestMeter.
func (m *Meter) CountSignals(kind signal.Kind, outcome ports.Outcome, n int) {
	m.signals.WithLabelValues(string(kind), string(outcome)).Add(float64(n))
}

// CountRequest counts one answered HTTP request.
func (m *Meter) CountRequest(operation string, status int, took time.Duration) {
	m.requests.WithLabelValues(operation, strconv.Itoa(status)).Inc()
	m.durations.WithLabelValues(operation).Observe(took.Seconds())
}

// CountForwarded implements ports.ForwardMeter.
func (m *Meter) CountForwarded(outcome ports.ForwardOutcome, n int) {
	m.forwarded.WithLabelValues(string(outcome)).Add(float64(n))
}

// CountAuditFailure implements ports.AuditMeter.
func (m *Meter) CountAuditFailure() { m.auditFailures.Inc() }
