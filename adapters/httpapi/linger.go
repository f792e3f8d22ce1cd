package httpapi

import (
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

const lingerFor = 5 * time.Second

// Lingering makes a listener's connections read on for a moment after they are closed. Without that, a
// client that is refused while it still sends its body sees a reset, and not the answer that says why.
func Lingering(listener net.Listener) net.Listener { return lingeringListener{listener} }

type lingeringListener struct{ net.Listener }

func (l lingeringListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if tcp, ok := conn.(*net.TCPConn); ok {
		return &lingeringConn{TCPConn: tcp}, nil
	}
	return conn, err
}

// lingeringConn is closed to the server at once. Shutdown counts on that to end the reads of idle connections.
type lingeringConn struct {
	*net.TCPConn
	reading sync.Mutex
	closed  atomic.Bool
	unread  []byte // what watchForHangUp took
}

func (c *lingeringConn) Read(p []byte) (int, error) {
	c.reading.Lock()
	defer c.reading.Unlock()
	if c.closed.Load() {
		return 0, net.ErrClosed
	}
	if n := copy(p, c.unread); n > 0 {
		c.unread = c.unread[n:]
		return n, nil
	}
	return c.TCPConn.Read(p)
}

func (c *lingeringConn) Close() error {
	if c.closed.Swap(true) {
		return nil
	}
	// The deadline ends a read that is under way, before the client can know of the close.
	if c.SetReadDeadline(time.Now()) != nil || c.CloseWrite() != nil {
		return c.TCPConn.Close()
	}
	go func() {
		defer c.TCPConn.Close()
		c.reading.Lock()
		err := c.SetReadDeadline(time.Now().Add(lingerFor))
		c.reading.Unlock()
		if err == nil {
			_, _ = io.Copy(io.Discard, c.TCPConn)
		}
	}()
	return nil
}
