package main

import (
	"context"
	"log"

	mcpd "github.com/mcpd/mcpd/sdk/go"
)

func main() {
	if err := mcpd.Init(mcpd.Settings{}); err != nil {
		log.Fatal(err)
	}
	defer mcpd.Shutdown(context.Background())

	_, run := mcpd.Agent(context.Background(), "hello", mcpd.Fields{Input: "Where is my order?"})
	run.End("It arrives on Tuesday.", nil)
}
