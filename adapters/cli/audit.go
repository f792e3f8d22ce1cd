package cli

import (
	"context"
	"fmt"
	"net/http"

	"github.com/alecthomas/kong"

	"github.com/mcpd/mcpd/adapters/wire"
)

type verifyAudit struct {
	Daemon client `embed:""`
}

func (c *verifyAudit) Validate(command *kong.Context) error { return c.Daemon.check(command) }

func (c *verifyAudit) Run(ctx context.Context) error {
	var verdict wire.AuditVerdict
	if err := c.Daemon.call(ctx, http.MethodGet, "/v1/api/audit/verify", nil, &verdict); err != nil {
		return err
	}
	if b := verdict.Broken; b != nil {
		return fmt.Errorf("the audit log of %q is not intact: row %d of the chain %q is %s", verdict.Project, b.Seq, b.Writer, b.Problem)
	}
	fmt.Printf("The audit log of %q is intact. Rows checked: %d.\n", verdict.Project, verdict.Rows)
	for _, head := range verdict.Heads {
		fmt.Printf("head of %q: row %d, %s\n", head.Writer, head.Seq, head.Hash)
	}
	return nil
}
