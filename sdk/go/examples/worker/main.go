package main

import (
	"context"
	"errors"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"

	mcpd "github.com/mcpd/mcpd/sdk/go"
)

func checkOrder(ctx context.Context, input map[string]string, _ mcpd.Step) (map[string]int, error) {
	if !strings.HasPrefix(input["order"], "A-") {
		return nil, mcpd.Permanent(errors.New("no such order"))
	}
	_, span := mcpd.Tool(ctx, "find_order", mcpd.Fields{Input: input})
	found := map[string]int{"amount": 40}
	span.End(found, nil)
	return found, nil
}

func sendRefund(ctx context.Context, input map[string]int, step mcpd.Step) (map[string]any, error) {
	_, span := mcpd.Tool(ctx, "pay", mcpd.Fields{Input: input})
	receipt := map[string]any{"paid": input["amount"], "reference": step.IdempotencyKey}
	span.End(receipt, nil)
	return receipt, nil
}

func main() {
	if err := mcpd.Init(mcpd.Settings{ServiceName: "refunds"}); err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	tasks := map[string]mcpd.Task{"check_order": mcpd.TaskOf(checkOrder), "send_refund": mcpd.TaskOf(sendRefund)}
	if err := (mcpd.Worker{Tasks: tasks}).Run(ctx); err != nil {
		log.Fatal(err)
	}
}
