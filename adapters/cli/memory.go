package cli

import (
	"os"
	"runtime/debug"
)

// limitMemory keeps the garbage of large records from doubling what a streaming command holds.
func limitMemory() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(112 << 20)
	}
}
