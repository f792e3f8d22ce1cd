// Package e2e tests mcpd from outside: it builds the binary, starts it, and uses it as its clients do.
package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"
)

// binary is the mcpd that the tests run.
var binary string

func TestMain(m *testing.M) { os.Exit(buildAndRun(m)) }

func buildAndRun(m *testing.M) int {
	folder, err := os.MkdirTemp("", "mcpd-e2e-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(folder)
	binary = filepath.Join(folder, "mcpd")
	build := exec.Command("go", "build", "-pgo=off", fmt.Sprint("-race=", racing()), "-o", binary, "../../cmd/mcpd")
	if output, err := build.CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "building mcpd: %v\n%s", err, output)
		return 1
	}
	return m.Run()
}

// racing reports whether the tests run under the race detector, and so the daemon too.
func racing() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
