// Package retryafter reads how long a server asks its client to wait.
package retryafter

import (
	"math"
	"net/http"
	"strconv"
	"time"
)

// Of reads Retry-After in both of its forms, seconds and a date, and reports whether it is either.
func Of(header http.Header) (wait time.Duration, named bool) {
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(text, 10, 64); err == nil {
		return time.Duration(min(seconds, math.MaxInt32)) * time.Second, true
	}
	if at, err := http.ParseTime(text); err == nil {
		return max(time.Until(at), 0), true
	}
	return 0, false
}
