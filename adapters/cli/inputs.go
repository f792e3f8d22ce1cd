package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/mcpd/mcpd/adapters/signalfile"
)

// maxRecord is the daemon's default --max-body, and the most of a file that is in memory at once.
const maxRecord = 32 << 20

// inputs takes a command through its files under one progress bar, and names their problems as it meets them.
type inputs struct {
	*signalfile.Reader
	names    []string
	activity string
	bar      *progressbar.ProgressBar
	current  string
	problems int
}

func newInputs(activity string, names ...string) *inputs {
	return &inputs{Reader: signalfile.NewReader(maxRecord), names: names, activity: activity, bar: Progress(activity, totalSize(names))}
}

// totalSize is -1 if any of the files is a stream.
func totalSize(names []string) (total int64) {
	for _, name := range names {
		info, err := os.Stat(name)
		if name == "-" {
			info, err = os.Stdin.Stat()
		}
		if err != nil || info.IsDir() {
			continue
		}
		if !info.Mode().IsRegular() {
			return -1
		}
		total += info.Size()
	}
	return total + 1 // a full bar leaves the screen, and the last bytes are read well before they are stored
}

// each stops at the first error of read. A file that cannot be opened is only a problem.
func (in *inputs) each(ctx context.Context, read func(io.Reader) error) error {
	defer func() { _ = in.bar.Finish() }()
	for _, name := range in.names {
		file, err := os.Stdin, error(nil)
		if in.current = "stdin"; name != "-" {
			in.current = name
			file, err = openInput(name)
		}
		if err != nil {
			in.report(signalfile.Place{}, err)
			continue
		}
		content, stop := in.watch(ctx, file)
		err = read(content)
		stop()
		_ = file.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

func openInput(name string) (*os.File, error) {
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return nil, errors.New("it is a folder; name the files in it")
	}
	file, err := os.Open(name)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, failure.Err
	}
	return file, err
}

// watch reads through a pipe, since an interrupt cannot otherwise end a read of standard input that waits.
func (in *inputs) watch(ctx context.Context, file *os.File) (content io.Reader, stop func()) {
	reader, writer := io.Pipe()
	go func() {
		_, err := io.Copy(writer, file)
		writer.CloseWithError(err)
	}()
	release := context.AfterFunc(ctx, func() { writer.CloseWithError(context.Cause(ctx)) })
	return io.TeeReader(reader, advancing{in.bar}), func() {
		release()
		_ = reader.Close()
	}
}

// report names a problem of the current file.
func (in *inputs) report(place signalfile.Place, problem any) {
	in.problems++
	in.remark(place, problem)
}

func (in *inputs) remark(place signalfile.Place, remark any) {
	_ = in.bar.Clear()
	fmt.Fprintf(os.Stderr, "%s: %v\n", place.In(in.current), remark)
}

// patiently repeats a request while the daemon is busy, and shows the wait on the bar.
func (in *inputs) patiently(ctx context.Context, request func() error) error {
	defer in.bar.Describe(in.activity)
	return whileBusy(ctx, func(wait time.Duration) {
		in.bar.Describe(fmt.Sprintf("busy, waiting %v", wait.Round(100*time.Millisecond)))
	}, request)
}

func (in *inputs) stoppedAt(place signalfile.Place, cause error) error {
	return fmt.Errorf("stopped at %s: %w", place.In(in.current), cause)
}

// outcome is the command's error once it has been through its files.
func (in *inputs) outcome(stopped error) error {
	if stopped == nil && in.problems > 0 {
		return fmt.Errorf("%s, named above", counted(in.problems, "problem"))
	}
	return stopped
}
