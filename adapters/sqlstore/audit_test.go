package sqlstore_test

import (
	"errors"
	"testing"

	"github.com/mcpd/mcpd/adapters/sqlstore"
	"github.com/mcpd/mcpd/domain/audit"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestAnEditOfTheAuditFileShows(t *testing.T) {
	for script, want := range map[string]*audit.Break{
		"SELECT 'no edit'": nil,
		"UPDATE audit SET target = 'other' WHERE seq = 2": {Seq: 2, Problem: audit.Altered},
		"DELETE FROM audit_traces WHERE seq = 2":          {Seq: 2, Problem: audit.Altered},
		"DELETE FROM audit WHERE seq = 3":                 {Seq: 3, Problem: audit.Missing},
		"DELETE FROM audit_heads":                         {Seq: 4, Problem: audit.Missing},
	} {
		t.Run(script, func(t *testing.T) {
			path := newPath(t)
			for range 3 {
				log := openAuditLog(t, path)
				_, err := log.AppendAudit(t.Context(), shop, audit.Entry{At: fx.At(0), Target: "t", TraceIDs: []string{"a"}})
				fx.NoError(t, errors.Join(err, log.Close()))
			}
			execute(t, path, script)

			log := openAuditLog(t, path)
			heads, err := log.AuditHeads(t.Context(), shop)
			if err != nil || len(heads) != 1 {
				t.Fatalf("heads %v, error %v", heads, err)
			}
			_, broken, err := audit.Verify(heads[0], log.AuditChain(t.Context(), shop, heads[0].Writer))
			fx.NoError(t, err)
			if want != nil {
				want.Writer = heads[0].Writer
			}
			fx.Equal(t, "break", broken, want)
		})
	}
}

func TestAuditDoesNotWaitBehindIngest(t *testing.T) {
	path := newPath(t)
	openStore(t, path)
	log := openAuditLog(t, sqlstore.AuditPath(path))
	writing, err := connect(t, path).BeginTx(t.Context(), nil)
	fx.NoError(t, err)
	_, err = writing.ExecContext(t.Context(), "INSERT INTO projects VALUES ('holds the write lock')")
	fx.NoError(t, err)

	head, err := log.AppendAudit(t.Context(), shop, audit.Entry{At: fx.At(0)})
	fx.NoError(t, errors.Join(err, writing.Rollback()))
	fx.Equal(t, "seq", head.Seq, 1)
}
