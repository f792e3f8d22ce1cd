package cli

import (
	"context"
	"fmt"
	"net/http"

	"github.com/mcpd/mcpd/adapters/otlp"
	"github.com/mcpd/mcpd/adapters/signalfile"
)

var otlpPaths = [...]string{otlp.Traces: "/v1/traces", otlp.Logs: "/v1/logs", otlp.Metrics: "/v1/metrics"}

// sendOTLP sends a request as it is in the file, since the ids of its logs and points derive from its bytes.
func (im *importer) sendOTLP(ctx context.Context, request signalfile.Record) error {
	contentType := jsonType
	if request.Protobuf {
		contentType = protobufType
	}
	answer, err := im.post(ctx, otlpPaths[request.Service], nil, contentType, request.Body)
	switch {
	case refusedWith(err, http.StatusRequestEntityTooLarge):
		return im.sendOTLPHalves(ctx, request, err)
	case refusedWith(err, http.StatusBadRequest):
		im.files.report(request.Place, err)
		return nil
	case err != nil:
		return im.files.stoppedAt(request.Place, err)
	}
	rejected, reason, err := partialSuccess(answer, request.Protobuf)
	if err != nil {
		return im.files.stoppedAt(request.Place, notMcpd(err))
	}
	if im.otlpRequests++; rejected > 0 {
		im.rejected += rejected
		im.files.report(request.Place, "rejected: "+reason)
	}
	return nil
}

func (im *importer) sendOTLPHalves(ctx context.Context, request signalfile.Record, tooLarge error) error {
	halves := request.Halves()
	if len(halves) == 0 {
		im.rejected++
		im.files.report(request.Place, fmt.Errorf("one of its signals is too large by itself: %w", tooLarge))
	}
	for _, half := range halves {
		if err := im.sendOTLP(ctx, half); err != nil {
			return err
		}
	}
	return nil
}
