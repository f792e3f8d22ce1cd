// Command mcpd records what LLM agents do, and redacts before it writes.
package main

import (
	"github.com/mcpd/mcpd/adapters/cli"
	"github.com/mcpd/mcpd/bootstrap"
)

func main() {
	var commands struct {
		Daemon  bootstrap.Commands `embed:""`
		Clients cli.Commands       `embed:""`
	}
	cli.Main(&commands)
}
