package series

import (
	"strconv"

	"github.com/mcpd/mcpd/domain/signal"
)

// Run names a cumulative metric's stream since its start.
func Run(m *signal.Metric) string {
	if m.StartedAt.IsZero() {
		return Stream(m)
	}
	return Stream(m) + "-" + strconv.FormatInt(m.StartedAt.UnixNano(), 36)
}
