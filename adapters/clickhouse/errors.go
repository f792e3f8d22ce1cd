package clickhouse

import (
	"context"
	"errors"
	"fmt"

	ch "github.com/ClickHouse/clickhouse-go/v2"

	"github.com/mcpd/mcpd/adapters/watchdog"
	"github.com/mcpd/mcpd/domain/fault"
)

// outages are the server's errors that pass by themselves.
var outages = map[int32]string{
	32: "ATTEMPT_TO_READ_AFTER_EOF", 202: "TOO_MANY_SIMULTANEOUS_QUERIES", 209: "SOCKET_TIMEOUT", 210: "NETWORK_ERROR", 236: "ABORTED",
	241: "MEMORY_LIMIT_EXCEEDED", 242: "TABLE_IS_READ_ONLY", 243: "NOT_ENOUGH_SPACE", 252: "TOO_MANY_PARTS",
	279: "ALL_CONNECTION_TRIES_FAILED", 285: "TOO_FEW_LIVE_REPLICAS", 319: "UNKNOWN_STATUS_OF_INSERT",
	394: "QUERY_WAS_CANCELLED", 999: "KEEPER_EXCEPTION",
}

// refusal gives a server's error by its code alone, since its message can quote a row or a filter.
type refusal struct{ cause *ch.Exception }

func (r refusal) Error() string {
	return fmt.Sprintf("ClickHouse answered with error %d %s", r.cause.Code, outages[r.cause.Code])
}

func (r refusal) Unwrap() error { return r.cause }

// explain turns an error of the driver into one that is safe to log, and marks an outage.
func explain(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	if exception, ok := errors.AsType[*ch.Exception](err); ok {
		if outages[exception.Code] == "" {
			return refusal{exception}
		}
		return fault.Busy("the database cannot answer now", refusal{exception})
	}
	if watchdog.IsLostConnection(err, ch.ErrAcquireConnTimeout, ch.ErrConnectionClosed) {
		return fault.Busy("the database cannot be reached", err)
	}
	return err
}
