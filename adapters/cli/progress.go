package cli

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// Progress returns a bar of bytes on standard error, which is silent unless that is a terminal.
// totalBytes is -1 when it is unknown. Write to the bar to advance it; Finish takes it off the screen.
func Progress(what string, totalBytes int64) *progressbar.ProgressBar {
	if totalBytes <= 0 {
		totalBytes = -1 // a bar of no length refuses every write
	}
	if !isTerminal(os.Stderr) {
		return progressbar.NewOptions64(totalBytes, progressbar.OptionSetVisibility(false), progressbar.OptionSetWriter(io.Discard), progressbar.OptionSetSpinnerChangeInterval(0))
	}
	return progressbar.NewOptions64(totalBytes,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetDescription(what),
		progressbar.OptionShowBytes(true),
		progressbar.OptionUseIECUnits(true),
		progressbar.OptionShowCount(),
		progressbar.OptionShowTotalBytes(totalBytes > 0),
		progressbar.OptionSetWidth(20),
		progressbar.OptionSpinnerType(14),
		progressbar.OptionSetSpinnerChangeInterval(0), // no goroutine that draws over other output
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)
}

// countingBar is Progress for a known number of things.
func countingBar(what string, total int) *progressbar.ProgressBar {
	return progressbar.NewOptions(total,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetVisibility(isTerminal(os.Stderr)),
		progressbar.OptionSetDescription(what),
		progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(20),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish(),
	)
}

// advancing lets a file grow past the size that its bar was given.
type advancing struct{ bar *progressbar.ProgressBar }

func (a advancing) Write(p []byte) (int, error) {
	_ = a.bar.Add(len(p))
	return len(p), nil
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// spin shows that a single request is under way, until it is stopped.
func spin(what string) (stop func()) {
	if !isTerminal(os.Stderr) {
		return func() {}
	}
	spinner := progressbar.NewOptions(-1,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetDescription(what),
		progressbar.OptionSpinnerType(14),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish(),
	)
	return func() { _ = spinner.Finish() }
}
