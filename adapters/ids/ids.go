// Package ids makes ids that cannot be guessed.
package ids

import (
	"crypto/rand"
	"encoding/hex"
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/run"
)

// Text is 26 lower-case letters and digits.
func Text() string { return strings.ToLower(rand.Text()) }

// Hex is that many random bytes, in hex.
func Hex(bytes int) string { return hex.EncodeToString(random(bytes)) }

// Run is the id of a run that begins now.
func Run() string { return run.NewID(time.Now(), [10]byte(random(10))) }

func random(n int) []byte {
	bytes := make([]byte, n)
	_, _ = rand.Read(bytes) // it never fails
	return bytes
}
