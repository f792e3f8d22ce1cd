package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/alecthomas/kong"

	"github.com/mcpd/mcpd/adapters/signalfile"
	"github.com/mcpd/mcpd/domain/tenancy"
)

type importFiles struct {
	Daemon client   `embed:""`
	Files  []string `arg:"" name:"file" help:"OTLP (JSON or protobuf), native batches or exports; plain, gzip or zstd. - is standard input."`
}

func (c *importFiles) Validate(command *kong.Context) error { return c.Daemon.check(command) }

func (c *importFiles) Run(ctx context.Context) error {
	limitMemory()
	im := &importer{daemon: &c.Daemon, files: newInputs("importing", c.Files...)}
	err := im.files.each(ctx, func(file io.Reader) error { return im.importFile(ctx, file) })
	fmt.Println(im.summary())
	return im.files.outcome(err)
}

// importer sends files in their order, one request at a time. Its methods return only errors that end the import.
type importer struct {
	daemon  *client
	files   *inputs
	batch   batch
	renamed bool // a whole-project export is going to a project of another name

	stored, sampledOut, rejected int
	otlpRequests                 int // OTLP's answers count only what they reject
}

func (im *importer) importFile(ctx context.Context, file io.Reader) error {
	im.batch, im.renamed = batch{}, false
	empty := true
	for record, err := range im.files.Records(file) {
		switch empty = false; {
		case ctx.Err() != nil:
			return im.files.stoppedAt(im.batch.firstPlaceOr(record.Place), context.Cause(ctx))
		case err != nil:
			im.files.report(record.Place, err)
		default:
			if err := im.take(ctx, record); err != nil {
				return err
			}
		}
	}
	if empty {
		im.files.remark(signalfile.Place{}, "it holds no signals")
	}
	return im.flush(ctx)
}

func (im *importer) take(ctx context.Context, record signalfile.Record) error {
	beginsProject := record.Form == signalfile.ExportLine && record.Signal == "project"
	if beginsProject || record.Form == signalfile.OTLPRequest || !im.batch.hasRoomFor(record) {
		if err := im.flush(ctx); err != nil {
			return err
		}
	}
	switch {
	case record.Form == signalfile.OTLPRequest:
		return im.sendOTLP(ctx, record)
	case beginsProject:
		return im.beginProject(record)
	case record.Signal == "audit" && im.renamed: // reported once, by beginProject
	default:
		if err := im.batch.add(record, im.daemon.Project != ""); err != nil {
			im.files.report(record.Place, err)
		}
	}
	return nil
}

func (im *importer) beginProject(header signalfile.Record) error {
	exported := header.Text("project")
	if err := tenancy.CheckName(exported); err != nil {
		return im.files.stoppedAt(header.Place, err)
	}
	im.batch.wholeProject = cmp.Or(im.daemon.Project, exported)
	if im.renamed = im.batch.wholeProject != exported; im.renamed {
		im.files.report(header.Place, fmt.Sprintf("the audit log is left out: its hashes hold only in a project named %q", exported))
	}
	return nil
}

// post returns the body of a successful answer.
func (im *importer) post(ctx context.Context, path string, query url.Values, contentType string, body []byte) (answer []byte, err error) {
	err = im.files.patiently(ctx, func() error {
		response, err := im.daemon.send(ctx, http.MethodPost, path, query, http.Header{"Content-Type": {contentType}}, bytes.NewReader(body))
		if err != nil {
			return err
		}
		defer response.Close()
		answer, err = io.ReadAll(response)
		return err
	})
	return answer, err
}

func (im *importer) summary() string {
	var sent []string
	if im.stored > 0 || im.otlpRequests == 0 {
		sent = append(sent, counted(im.stored, "record"))
	}
	if im.otlpRequests > 0 {
		sent = append(sent, counted(im.otlpRequests, "OTLP request"))
	}
	summary := "Imported " + listed(sent...)
	if im.sampledOut > 0 {
		summary += "; " + counted(im.sampledOut, "signal") + " sampled out"
	}
	if im.rejected > 0 {
		summary += "; " + counted(im.rejected, "record") + " rejected"
	}
	return summary + "."
}
