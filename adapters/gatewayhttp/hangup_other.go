//go:build !linux

package gatewayhttp

import "net"

// hasHungUp cannot tell here, so a client's going shows only when a heartbeat fails.
func hasHungUp(net.Conn) bool { return false }
