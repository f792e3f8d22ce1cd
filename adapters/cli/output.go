package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// output is a file that only its owner can read, and that gets its name only once it is whole.
// Standard output, a pipe and a device are written as they are.
type output struct {
	*os.File
	shownAs   string
	finalPath string // empty if it is not to be renamed
}

func createOutput(name string) (*output, error) {
	if name == "-" {
		return &output{File: os.Stdout, shownAs: "standard output"}, nil
	}
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		file, err := os.OpenFile(name, os.O_WRONLY, 0)
		return &output{File: file, shownAs: name}, err
	}
	path, err := filepath.EvalSymlinks(name) // a link is written through, not replaced
	if err != nil {
		path = name
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*.partial")
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", name, errors.Unwrap(err))
	}
	return &output{File: file, shownAs: name, finalPath: path}, nil
}

func (o *output) keep() error {
	if o.finalPath == "" {
		return o.Close()
	}
	if err := errors.Join(o.Sync(), o.Close()); err != nil {
		return err
	}
	return os.Rename(o.Name(), o.finalPath)
}

// discard does nothing after keep has succeeded.
func (o *output) discard() {
	if _ = o.Close(); o.finalPath != "" {
		_ = os.Remove(o.Name())
	}
}
