package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	mcpd "github.com/mcpd/mcpd/sdk/go"
)

const workflow = `{"name": "refund", "steps": [
	{"id": "check", "kind": "task", "task": "check_order"},
	{"id": "approval", "kind": "wait", "signal": "approved"},
	{"id": "pay", "kind": "task", "task": "send_refund", "input": "steps.check"}]}`

func refund(ctx context.Context) (receipt json.RawMessage, err error) {
	runs, err := mcpd.NewRuns(mcpd.Connection{})
	if err != nil {
		return nil, err
	}
	if _, err := runs.Define(ctx, json.RawMessage(workflow)); err != nil {
		return nil, err
	}
	run, err := runs.Start(ctx, "refund", map[string]string{"order": "A-1042"}, "")
	if err != nil {
		return nil, err
	}
	if err := runs.Signal(ctx, run.ID, "approved", map[string]string{"by": "bo"}, ""); err != nil {
		return nil, err
	}
	err = runs.Wait(ctx, run.ID, &receipt)
	return receipt, err
}

func main() {
	receipt, err := refund(mcpd.Correlate(context.Background(), mcpd.Correlation{UserID: "ann@example.com"}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", receipt)
}
