package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"
)

type exportSignals struct {
	Daemon  client        `embed:""`
	Output  string        `short:"o" env:"-" default:"-" placeholder:"FILE" help:"Where to write; by default standard output. A name that ends in .gz or .zst is compressed."`
	Format  *string       `env:"-" enum:"jsonl,parquet" placeholder:"jsonl|parquet" help:"By default parquet for a FILE that ends in .parquet, else jsonl. Only jsonl can be imported."`
	All     bool          `env:"-" help:"The whole project with its audit log, to move it to another store. Needs an admin key."`
	Filters exportFilters `embed:"" group:"Filters"`
}

func (c *exportSignals) isParquet() bool {
	if c.Format != nil {
		return *c.Format == "parquet"
	}
	name := strings.ToLower(c.Output)
	if compressors[filepath.Ext(name)] != nil {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return filepath.Ext(name) == ".parquet"
}

func (c *exportSignals) Validate(command *kong.Context) error {
	filters, err := c.Filters.query()
	switch {
	case err != nil:
		return err
	case c.Output == "":
		return errors.New("--output is empty")
	case c.All && len(filters) > 0:
		return errors.New("--all is the whole project, and takes no filter")
	case c.All && c.isParquet():
		return errors.New("--all is for importing again, so it is written only as JSON Lines")
	case c.isParquet() && compressorFor(c.Output) != nil:
		return errors.New("a Parquet file is compressed within; end its name in .parquet")
	case c.isParquet() && c.Output == "-" && isTerminal(os.Stdout):
		return errors.New("a terminal cannot show Parquet; give -o FILE.parquet")
	}
	return c.Daemon.check(command)
}

func (c *exportSignals) Run(ctx context.Context) error {
	limitMemory()
	output, err := createOutput(c.Output)
	if err != nil {
		return err
	}
	defer output.discard()
	lines, err := c.download(ctx, output.File)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	if err := output.keep(); err != nil {
		return err
	}
	noun := "signal"
	if c.All {
		noun, lines = "record", lines-1 // the first line only names the project
	}
	fmt.Fprintf(os.Stderr, "Exported %s to %s.\n", counted(lines, noun), output.shownAs)
	return nil
}

func (c *exportSignals) download(ctx context.Context, output *os.File) (lines int, err error) {
	route := "/v1/api/export"
	if c.All {
		route += "/all"
	}
	filters, _ := c.Filters.query()
	stream, err := c.Daemon.send(ctx, http.MethodGet, route, filters, nil, nil)
	if err != nil {
		return 0, err
	}
	defer stream.Close()
	source := io.Reader(stream)
	if !isTerminal(output) { // there the lines themselves are the progress
		bar := Progress("exporting", -1)
		defer func() { _ = bar.Finish() }()
		source = io.TeeReader(stream, advancing{bar})
	}
	encoder := newLineEncoder(output, c.isParquet(), compressorFor(c.Output))
	if lines, err = copyLines(encoder, source); err != nil {
		return 0, err
	}
	return lines, encoder.Close()
}

func copyLines(to lineEncoder, stream io.Reader) (lines int, err error) {
	for source := bufio.NewReaderSize(stream, 64<<10); ; lines++ {
		line, err := source.ReadBytes('\n')
		switch {
		case errors.Is(err, io.EOF) && len(line) == 0:
			return lines, nil
		case err != nil:
			return lines, fmt.Errorf("the export was cut off after %s (if the daemon failed, its log says why): %w", counted(lines, "line"), err)
		case line[0] != '{':
			return lines, notMcpd(errors.New("its export is not JSON Lines"))
		}
		if err := to.WriteLine(line); err != nil {
			return lines, err
		}
	}
}
