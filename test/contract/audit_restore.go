package contract

import (
	"slices"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/audit"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// foreignChain is n rows that another store wrote.
func foreignChain(project string, n int) (rows []audit.Row) {
	head := audit.Head{Project: project, Writer: "elsewhere"}
	for i := range n {
		row := head.Append(audit.Entry{At: fx.At(time.Duration(i)), Action: "export", TraceIDs: []string{fx.TraceID(i + 1)}, Outcome: audit.Served})
		rows, head = append(rows, row), row.Head
	}
	return rows
}

func (a auditor) restore(t *testing.T, rows ...audit.Row) []int {
	t.Helper()
	refused, err := a.log.RestoreAudit(t.Context(), a.project, rows)
	fx.NoError(t, err)
	return refused
}

var auditRestoreCases = map[string]func(*testing.T, auditor){
	"a chain is restored beside the store's own, in parts that may overlap": func(t *testing.T, a auditor) {
		rows := foreignChain("shop", 450)
		a.append(t, audit.Entry{At: fx.At(0)})
		fx.Equal(t, "refused of the first part", a.restore(t, rows[:250]...), nil)
		fx.Equal(t, "refused of the whole", a.restore(t, rows...), nil)
		a.append(t, audit.Entry{At: fx.At(0)})
		fx.Equal(t, "the chain", fx.Collect(t, a.log.AuditChain(t.Context(), a.project, "elsewhere")), rows)
		fx.Equal(t, "rows found by a trace", a.list(t, audit.Filter{Targets: traceIDs(7)}), rows[6:7])
		a.expectSound(t, 452)
	},

	"a row that does not continue its chain is refused": func(t *testing.T, a auditor) {
		rows := foreignChain("shop", 203)
		altered := slices.Clone(rows)
		altered[201].Target = "someone else"
		fx.Equal(t, "an altered row and the next", a.restore(t, altered...), []int{201, 202})
		fx.Equal(t, "after a gap", a.restore(t, rows[202]), []int{0})
		fx.Equal(t, "another project's", a.restore(t, foreignChain("other", 1)...), []int{0})
		fx.Equal(t, "a fork", a.restore(t, rows[0].Append(audit.Entry{At: fx.At(hour)})), []int{0})
		a.expectSound(t, 201)
	},

	"nothing is added to the store's own chain": func(t *testing.T, a auditor) {
		own := a.append(t, audit.Entry{At: fx.At(0)})[0]
		fx.Equal(t, "refused", a.restore(t, own, own.Append(audit.Entry{At: fx.At(hour)})), []int{1})
		a.expectSound(t, 1)
	},
}
