package erasure_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/redaction"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestTheNoteSaysWhatAppliesAndNothingElse(t *testing.T) {
	const (
		removed    = "was removed"
		counted    = "Nothing was changed"
		nobody     = "Nothing in this project is attributed to anyone"
		noMatch    = "No stored identifier matched under the keys searched. This does not show that nothing about the person is held."
		oneKey     = "No rows were written under another key."
		otherKey   = "Rows were written under another key (2 redaction keys not searched)"
		inClear    = "1 row is stored in the clear and cannot match this request, so rows may remain: repeat it under the earlier setting, with --no-redact"
		asDigests  = "3 rows is stored hashed and cannot match this request, so rows may remain: repeat it under the earlier setting, with redaction on"
		prehashed  = "arrived already hashed"
		nameless   = `3 traces naming nobody, in the same sessions as the person's ("a", "b\n")`
		pending    = "still deleting"
		outOfReach = "Forwarded copies, exports and backups are out of mcpd's reach."
	)
	sentences := []string{removed, counted, nobody, noMatch, oneKey, otherKey, inClear, asDigests, prehashed, nameless, pending}
	found := func(r *erasure.Report) { r.Spans = 1 }
	for name, tc := range map[string]struct {
		change func(*erasure.Report)
		want   []string
	}{
		"erased":                {found, []string{removed}},
		"only a note erased":    {func(r *erasure.Report) { r.Notes = 1 }, []string{removed}},
		"counted":               {func(r *erasure.Report) { found(r); r.Removed = false }, []string{counted}},
		"in the background":     {func(r *erasure.Report) { found(r); r.DeletesPending = true }, []string{removed, pending}},
		"sessions left":         {func(r *erasure.Report) { found(r); r.Unattributed = map[string]int64{"b\n": 1, "a": 2} }, []string{removed, nameless}},
		"erased, in part":       {func(r *erasure.Report) { found(r); r.Forms, r.OtherForm = []string{"x", "y"}, 1 }, []string{removed, otherKey, inClear}},
		"zero, nobody named":    {func(r *erasure.Report) { r.Attributed = false }, []string{nobody}},
		"zero":                  {func(*erasure.Report) {}, []string{noMatch, oneKey}},
		"zero, retired keys":    {func(r *erasure.Report) { r.Forms = []string{"now", "x", "y"} }, []string{noMatch, otherKey}},
		"zero, clear ids":       {func(r *erasure.Report) { r.Forms, r.OtherForm = []string{redaction.ClearForm}, 1 }, []string{noMatch, oneKey, inClear}},
		"zero, imported hashes": {func(r *erasure.Report) { r.Forms = []string{redaction.PrehashedForm} }, []string{noMatch, prehashed}},
		"zero, redaction off":   {func(r *erasure.Report) { r.Hashed, r.Searched, r.OtherForm = false, nil, 3 }, []string{noMatch, otherKey, asDigests}},
	} {
		report := erasure.Report{
			Census: erasure.Census{Attributed: true, Forms: []string{"before", "now"}}, Hashed: true, Searched: []string{"now", "before"}, Removed: true,
		}
		tc.change(&report)
		var said []string
		for _, sentence := range sentences {
			if strings.Contains(report.Note(), sentence) {
				said = append(said, sentence)
			}
		}
		fx.Equal(t, name, said, tc.want)
		fx.Equal(t, name+": it ends with what is out of reach", strings.HasSuffix(report.Note(), outOfReach), true)
	}
}

func TestTheNoteNamesAHundredSessionsAtMost(t *testing.T) {
	report := erasure.Report{Finding: erasure.Finding{Unattributed: map[string]int64{}}}
	for i := range 103 {
		report.Unattributed[fmt.Sprintf("s%03d", i)] = 2
	}
	if note := report.Note(); !strings.Contains(note, "206 traces") || !strings.Contains(note, `"s099", and 3 more)`) {
		t.Errorf("note: %s", note)
	}
}
