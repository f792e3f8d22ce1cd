package cli

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"

	"github.com/mcpd/mcpd/adapters/wire"
)

func (im *importer) flush(ctx context.Context) error {
	waiting := im.batch
	if len(waiting.lines) == 0 {
		return nil
	}
	im.batch = batch{wholeProject: waiting.wholeProject}
	return im.sendBatch(ctx, waiting)
}

// sendBatch halves a batch that is refused for what it holds, until the line at fault stands alone.
func (im *importer) sendBatch(ctx context.Context, b batch) error {
	result, err := im.postBatch(ctx, b)
	switch {
	case err == nil:
		im.stored += result.Accepted
		im.sampledOut += result.SampledOut
		im.rejected += result.RejectedCount
		for _, rejection := range result.Rejected {
			im.files.report(b.placeOf(rejection), "rejected: "+rejection.Reason)
		}
		return nil
	case !refusedWith(err, http.StatusRequestEntityTooLarge, http.StatusBadRequest):
		return im.files.stoppedAt(b.lines[0].place, err)
	case len(b.lines) == 1:
		im.rejected++
		im.files.report(b.lines[0].place, err)
		return nil
	}
	first, second := b.halves()
	if err := im.sendBatch(ctx, first); err != nil {
		return err
	}
	return im.sendBatch(ctx, second)
}

func (im *importer) postBatch(ctx context.Context, b batch) (result wire.IngestResult, err error) {
	var answer []byte
	if b.wholeProject != "" {
		answer, err = im.post(ctx, "/v1/api/import", url.Values{"project": {b.wholeProject}}, linesType, b.asLines())
	} else {
		answer, err = im.post(ctx, "/v1/ingest", nil, jsonType, b.asNativeBatch())
	}
	if err != nil {
		return result, err
	}
	if err := json.Unmarshal(answer, &result); err != nil {
		return result, notMcpd(err)
	}
	return result, nil
}
