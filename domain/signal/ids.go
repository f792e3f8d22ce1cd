package signal

import (
	"fmt"
	"strings"
)

// TraceID returns id as 32 lower-case hex digits. It accepts upper case and a UUID's hyphens.
// No id, or one of all zeros, gives "".
func TraceID(id string) (string, error) { return hexID("trace_id", id, 32) }

// SpanID is TraceID for the 16 digits of a span's id.
func SpanID(id string) (string, error) { return hexID("span_id", id, 16) }

func hexID(field, id string, digits int) (string, error) {
	id = strings.ToLower(strings.ReplaceAll(id, "-", ""))
	if strings.TrimLeft(id, "0") == "" {
		return "", nil
	}
	if len(id) != digits || strings.TrimLeft(id, "0123456789abcdef") != "" {
		return "", fmt.Errorf("%s must be %d hex digits", field, digits)
	}
	return id, nil
}
