package watchdog

import (
	"errors"
	"io"
	"net"
	"slices"
)

// IsLostConnection reports whether err comes from the network, or is one of a driver's own errors for that.
func IsLostConnection(err error, drivers ...error) bool {
	_, network := errors.AsType[*net.OpError](err)
	is := func(lost error) bool { return errors.Is(err, lost) }
	return network || is(io.EOF) || is(io.ErrUnexpectedEOF) || slices.ContainsFunc(drivers, is)
}
