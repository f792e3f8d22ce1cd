package e2e

import "testing"

func TestParametersAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	d := start(t)
	d.ingest(object{"spans": []object{span(1, 1, object{"input": "begin; commit", "started_at": "2026-01-31T09:30:00Z", "ended_at": nil})}})
	for query, want := range map[string]int{
		"q=begin;commit": 1, "q=begin;rollback": 0, "from=2026-01-31t09:30:00z": 1,
		"from=2026-01-31%2010:30:00+01:00": 1, "from=2026-01-31%2010:30:01+01:00": 0,
	} {
		if got := len(d.list("/traces?" + query)); got != want {
			t.Errorf("%s finds %d traces, want %d", query, got, want)
		}
	}
}
