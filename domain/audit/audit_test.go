package audit_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"slices"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/audit"
)

var entry = audit.Entry{
	At: time.Unix(1772359200, 5), Principal: "ba7816bf8f01cfea", KeyName: "ops", Subject: "Zoë \"<z>\"\t",
	Action: "list_spans", Target: "t", TraceIDs: []string{"b", "a", "b"}, Outcome: audit.Served,
}

// Logs that are already written must verify for good.
func TestTheHashedFormIsAsDocumented(t *testing.T) {
	form := `["before","acme","local",8,1772359200000000005,"ba7816bf8f01cfea","ops","Zoë \"<z>\"\t","list_spans","t","served","a","b"]`
	row := audit.Head{Project: "acme", Writer: "local", Seq: 7, Hash: "before"}.Append(entry)
	if want := fmt.Sprintf("%x", sha256.Sum256([]byte(form))); row.Hash != want {
		t.Errorf("hash %s, want %s", row.Hash, want)
	}
}

func chain(length int) (rows []audit.Row, head audit.Head) {
	head = audit.Head{Project: "acme", Writer: "local"}
	for range length {
		rows = append(rows, head.Append(entry))
		head = rows[len(rows)-1].Head
	}
	return rows, head
}

func yielding(rows []audit.Row, failure error) iter.Seq2[audit.Row, error] {
	return func(yield func(audit.Row, error) bool) {
		for _, row := range rows {
			if !yield(row, nil) {
				return
			}
		}
		if failure != nil {
			yield(audit.Row{}, failure)
		}
	}
}

func TestVerifyNamesAnyChangeToAnyRow(t *testing.T) {
	const length = 4
	edits := map[string]func(*audit.Row){
		"at":           func(r *audit.Row) { r.At = r.At.Add(1) },
		"principal":    func(r *audit.Row) { r.Principal = "anonymous" },
		"key name":     func(r *audit.Row) { r.KeyName = "" },
		"subject":      func(r *audit.Row) { r.Subject = "" },
		"action":       func(r *audit.Row) { r.Action = "get_trace" },
		"target":       func(r *audit.Row) { r.Target = "u" },
		"traces":       func(r *audit.Row) { r.TraceIDs = r.TraceIDs[1:] },
		"outcome":      func(r *audit.Row) { r.Outcome = audit.Refused },
		"project":      func(r *audit.Row) { r.Project = "beta" },
		"writer":       func(r *audit.Row) { r.Writer = "other" },
		"hash":         func(r *audit.Row) { r.Hash = "" },
		"moved letter": func(r *audit.Row) { r.KeyName, r.Subject = "op", "s"+r.Subject },
	}
	for i := range length {
		expect := func(change string, head audit.Head, rows []audit.Row, problem audit.Problem) {
			sound, broken, err := audit.Verify(head, yielding(rows, nil))
			if want := (audit.Break{Writer: "local", Seq: int64(i + 1), Problem: problem}); err != nil || sound != int64(i) || broken == nil || *broken != want {
				t.Errorf("%s of row %d: %d sound, break %+v, error %v", change, i+1, sound, broken, err)
			}
		}
		for field, edit := range edits {
			rows, head := chain(length)
			edit(&rows[i])
			expect(field, head, rows, audit.Altered)
		}
		rows, head := chain(length)
		expect("truncation", head, rows[:i], audit.Missing)
		expect("removal", head, slices.Delete(rows, i, i+1), audit.Missing)
	}
}

func TestVerifyStopsAtTheHeadThatItWasGiven(t *testing.T) {
	rows, _ := chain(4)
	if sound, broken, err := audit.Verify(rows[1].Head, yielding(rows, nil)); sound != 2 || broken != nil || err != nil {
		t.Errorf("%d sound, break %+v, error %v", sound, broken, err)
	}
}

func TestAFailedReadIsNotABreak(t *testing.T) {
	rows, head := chain(4)
	failure := errors.New("disk")
	if _, broken, err := audit.Verify(head, yielding(rows[:2], failure)); broken != nil || !errors.Is(err, failure) {
		t.Errorf("break %+v, error %v", broken, err)
	}
}
