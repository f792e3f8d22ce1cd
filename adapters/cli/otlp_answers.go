package cli

import (
	"cmp"
	"encoding/json"
	"strconv"

	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// partialSuccess reads the answer of any of the three OTLP services.
func partialSuccess(answer []byte, protobuf bool) (rejected int, reason string, err error) {
	if protobuf {
		var firstField wrapperspb.BytesValue
		if err := proto.Unmarshal(answer, &firstField); err != nil {
			return 0, "", err
		}
		return numberAndText(firstField.GetValue())
	}
	var response struct {
		PartialSuccess struct {
			RejectedSpans, RejectedLogRecords, RejectedDataPoints json.Number
			ErrorMessage                                          string
		}
	}
	if err := json.Unmarshal(answer, &response); err != nil {
		return 0, "", err
	}
	partial := response.PartialSuccess
	rejected, err = strconv.Atoi(string(cmp.Or(partial.RejectedSpans, partial.RejectedLogRecords, partial.RejectedDataPoints, "0")))
	return rejected, partial.ErrorMessage, err
}

// numberAndText reads the layout that a google.rpc.Status and every partial success share.
func numberAndText(message []byte) (int, string, error) {
	var fields status.Status
	err := proto.Unmarshal(message, &fields)
	return int(fields.GetCode()), fields.GetMessage(), err
}
