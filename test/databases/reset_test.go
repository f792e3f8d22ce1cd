package databases_test

import (
	"context"
	"net"
	"testing"

	"github.com/ClickHouse/clickhouse-go/v2"

	"github.com/mcpd/mcpd/test/databases"
)

// cutOff resets its connection after a number of writes, as a killed client does.
type cutOff struct {
	*net.TCPConn
	left int
}

func (c *cutOff) Write(bytes []byte) (int, error) {
	if c.left--; c.left >= 0 {
		return c.TCPConn.Write(bytes)
	}
	_ = c.SetLinger(0)
	_ = c.Close()
	return 0, net.ErrClosed
}

// Every other test shares this server, so one that cancels a query must not take it down.
func TestClickHouseOutlivesAClientThatVanishesAtAnyPoint(t *testing.T) {
	address := databases.ClickHouse(t)
	witness := databases.Connect(t, address)
	if _, err := witness.ExecContext(t.Context(), "CREATE TABLE numbers (n UInt64) ENGINE Memory"); err != nil {
		t.Fatal(err)
	}
	options, err := clickhouse.ParseDSN(address)
	if err != nil {
		t.Fatal(err)
	}
	for writes := 0; insertWithin(t.Context(), *options, writes) != nil; writes++ {
		if err := witness.PingContext(t.Context()); err != nil || writes > 100 {
			t.Fatalf("after a reset at write %d: %v", writes, err)
		}
	}
}

func insertWithin(ctx context.Context, options clickhouse.Options, writes int) error {
	options.DialContext = func(ctx context.Context, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err != nil {
			return nil, err
		}
		return &cutOff{conn.(*net.TCPConn), writes}, nil
	}
	conn, err := clickhouse.Open(&options)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	batch, err := conn.PrepareBatch(ctx, "INSERT INTO numbers")
	if err != nil {
		return err
	}
	if err := batch.Append(uint64(1)); err != nil {
		return err
	}
	return batch.Send()
}
