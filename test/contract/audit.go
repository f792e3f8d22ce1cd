package contract

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/ports"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// AuditLog is the ports that the Audit suite covers.
type AuditLog = ports.AuditStore

// Audit holds an audit log to the comments of its ports. open returns an empty log, and closes it when the test ends.
func Audit(t *testing.T, open func(*testing.T) AuditLog) {
	for _, cases := range []map[string]func(*testing.T, auditor){auditCases, auditRestoreCases} {
		for name, run := range cases {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				run(t, auditor{open(t), fx.Project("shop")})
			})
		}
	}
}

// auditor uses one project of an audit log, and ends the test on any error.
type auditor struct {
	log     AuditLog
	project tenancy.Project
}

func (a auditor) append(t *testing.T, entries ...audit.Entry) (rows []audit.Row) {
	t.Helper()
	for _, entry := range entries {
		head, err := a.log.AppendAudit(t.Context(), a.project, entry)
		fx.NoError(t, err)
		rows = append(rows, audit.Row{Entry: head.Append(entry).Entry, Head: head}) // the entry as a chain cleans it
	}
	return rows
}

func (a auditor) list(t *testing.T, f audit.Filter) []audit.Row {
	t.Helper()
	return fx.Drain(t, smallPage, func(paging filter.Paging) (filter.Page[audit.Row], error) {
		return a.log.ListAudit(t.Context(), a.project, f, paging)
	})
}

func (a auditor) heads(t *testing.T) []audit.Head {
	t.Helper()
	heads, err := a.log.AuditHeads(t.Context(), a.project)
	fx.NoError(t, err)
	return heads
}

func (a auditor) expectSound(t *testing.T, rows int64) {
	t.Helper()
	var total int64
	for _, head := range a.heads(t) {
		sound, broken, err := audit.Verify(head, a.log.AuditChain(t.Context(), a.project, head.Writer))
		fx.NoError(t, err)
		fx.Equal(t, "break", broken, nil)
		total += sound
	}
	fx.Equal(t, "sound rows", total, rows)
}

func seqs(rows []audit.Row) []int64 { return fx.Map(rows, func(r audit.Row) int64 { return r.Seq }) }

var auditCases = map[string]func(*testing.T, auditor){
	"a batch continues the chain in its order": func(t *testing.T, a auditor) {
		first := a.append(t, audit.Entry{At: fx.At(0)})[0]
		second := first.Append(audit.Entry{At: fx.At(hour), Detail: `{"a":1}`})
		third := second.Append(audit.Entry{At: fx.At(-hour), Target: "t"})
		head, err := a.log.AppendAudit(t.Context(), a.project, second.Entry, third.Entry)
		fx.Equal(t, "error", err, nil)
		fx.Equal(t, "heads", append(a.heads(t), head), []audit.Head{third.Head, third.Head})
		fx.Equal(t, "the chain", fx.Collect(t, a.log.AuditChain(t.Context(), a.project, first.Writer)), []audit.Row{first, second, third})
	},

	"entries come back whole, as a chain with its head": func(t *testing.T, a auditor) {
		entry := audit.Entry{
			At: fx.At(time.Nanosecond), Principal: "p", KeyName: "ops 'east'", Subject: "Zoë <z@example.com>", Action: "list_spans",
			Target: "?q=$1\n", TraceIDs: []string{"b", "a", "b"}, Outcome: audit.Refused, Detail: `{"reason":"no_permit"}`,
		}
		rows := a.append(t, entry, audit.Entry{At: fx.At(-hour)})
		entry.TraceIDs = []string{"a", "b"}
		first := audit.Head{Project: "shop", Writer: rows[0].Writer}.Append(entry)
		fx.Equal(t, "appended rows", rows, []audit.Row{first, first.Append(audit.Entry{At: fx.At(-hour)})})
		fx.Equal(t, "the chain, by Seq", fx.Collect(t, a.log.AuditChain(t.Context(), a.project, first.Writer)), rows)
		fx.Equal(t, "the list, by time", a.list(t, audit.Filter{}), rows)
		fx.Equal(t, "heads", a.heads(t), []audit.Head{rows[1].Head})
		fx.Equal(t, "an unknown writer's chain", fx.Collect(t, a.log.AuditChain(t.Context(), a.project, "nobody")), nil)
	},

	"text that is not clean does not break the chain": func(t *testing.T, a auditor) {
		a.append(t, audit.Entry{At: fx.At(0), Subject: "a\xffb", Target: "a\x00b"})
		a.expectSound(t, 1)
	},

	"each project has its own chain": func(t *testing.T, a auditor) {
		other := auditor{a.log, fx.Project("other")}
		entry := audit.Entry{At: fx.At(0), Target: "x", TraceIDs: []string{"y"}}
		a.append(t, entry, entry)
		fx.Equal(t, "heads of an unused project", other.heads(t), nil)
		rows := other.append(t, audit.Entry{At: fx.At(0)})
		fx.Equal(t, "rows", other.list(t, audit.Filter{}), rows)
		fx.Equal(t, "rows with the first project's targets", other.list(t, audit.Filter{Targets: []string{"x", "y"}}), nil)
		a.expectSound(t, 2)
		other.expectSound(t, 1)
	},

	"each filter": func(t *testing.T, a auditor) {
		a.append(t,
			audit.Entry{At: fx.At(0), Principal: "p1", KeyName: "ops", Action: "get_trace", Target: "t1", Outcome: audit.Served},
			audit.Entry{At: fx.At(hour), Principal: "p2", Subject: "ann", Action: "list_spans", TraceIDs: []string{"t1", "t2"}, Outcome: audit.Served},
			audit.Entry{At: fx.At(2 * hour), Principal: "p1", Action: "get_trace", Target: "t3", Outcome: audit.Refused})
		for name, tc := range map[string]struct {
			filter audit.Filter
			want   []int64
		}{
			"window":                {audit.Filter{Window: window(hour, 2*hour)}, []int64{2}},
			"seq":                   {audit.Filter{Seq: 3}, []int64{3}},
			"principal":             {audit.Filter{Principal: "p1"}, []int64{3, 1}},
			"key name":              {audit.Filter{KeyName: "ops"}, []int64{1}},
			"subject":               {audit.Filter{Subject: "ann"}, []int64{2}},
			"action and outcome":    {audit.Filter{Action: "get_trace", Outcome: audit.Served}, []int64{1}},
			"target or listed":      {audit.Filter{Targets: []string{"t1"}}, []int64{2, 1}},
			"any target, each once": {audit.Filter{Targets: []string{"t1", "t2", "t3"}}, []int64{3, 2, 1}},
			"one of no targets":     {audit.Filter{Targets: []string{}}, nil},
		} {
			fx.Equal(t, name, seqs(a.list(t, tc.filter)), tc.want)
		}
	},

	"rows of one instant page by Seq": func(t *testing.T, a auditor) {
		a.append(t, slices.Repeat([]audit.Entry{{At: fx.At(0)}}, 11)...)
		fx.Equal(t, "rows", seqs(a.list(t, audit.Filter{})), []int64{11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1})
	},

	"concurrent appends make a long chain with no gap": func(t *testing.T, a auditor) {
		const writers, rounds = 8, 64
		var wg sync.WaitGroup
		for range writers {
			wg.Go(func() {
				for range rounds {
					if _, err := a.log.AppendAudit(t.Context(), a.project, audit.Entry{At: fx.At(0)}); err != nil {
						t.Error(err)
					}
				}
			})
		}
		wg.Wait()
		a.expectSound(t, writers*rounds)
	},
}
