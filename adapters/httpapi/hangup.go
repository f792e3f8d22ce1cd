package httpapi

import (
	"crypto/tls"
	"net"
	"time"
)

// watchForHangUp calls ended when the client closes the connection or sends more, which is how TLS closes, and at the
// latest when stop is called. Fiber itself does not look at a connection while a handler runs.
func watchForHangUp(conn net.Conn, ended func()) (stop func()) {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	c, ok := conn.(*lingeringConn)
	if !ok || c.SetReadDeadline(time.Time{}) != nil {
		return ended
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer ended()
		next := make([]byte, 1)
		n, _ := c.Read(next)
		c.unread = next[:n]
	}()
	return func() {
		_ = c.SetReadDeadline(time.Now()) // fails only on a closed connection, whose read has ended
		<-done
		_ = c.SetReadDeadline(time.Time{})
	}
}
