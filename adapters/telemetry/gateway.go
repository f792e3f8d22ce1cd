package telemetry

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// GatewayMeter implements ports.GatewayMeter.
type GatewayMeter struct {
	calls   *prometheus.CounterVec
	streams prometheus.Gauge
}

// Gateway adds the gateway's metrics. It may be called once.
func (m *Meter) Gateway() GatewayMeter {
	add := promauto.With(m.registry)
	return GatewayMeter{
		calls: add.NewCounterVec(prometheus.CounterOpts{
			Name: "mcpd_gateway_calls_total", Help: "Tool calls, by what became of them. The system is empty unless it has a server.",
		}, []string{"system", "outcome"}),
		streams: add.NewGauge(prometheus.GaugeOpts{Name: "mcpd_gateway_open_streams", Help: "Streams on which clients listen."}),
	}
}

// CountCall implements ports.GatewayMeter.
func (m GatewayMeter) CountCall(system, outcome string) {
	m.calls.WithLabelValues(system, outcome).Inc()
}

// AddStreams implements ports.GatewayMeter.
func (m GatewayMeter) AddStreams(n int) { m.streams.Add(float64(n)) }
