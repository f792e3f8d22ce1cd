package retryafter

import (
	"math"
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

func TestOf(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		date := func(from time.Duration) string { return time.Now().Add(from).UTC().Format(http.TimeFormat) }
		const unnamed = -1
		for text, want := range map[string]time.Duration{
			"0": 0, "90": 90 * time.Second, "99999999999999": math.MaxInt32 * time.Second, date(time.Hour): time.Hour, date(-time.Hour): 0,
			"": unnamed, "-3": unnamed, "soon": unnamed,
		} {
			if wait, named := Of(http.Header{"Retry-After": {text}}); wait != max(want, 0) || named != (want != unnamed) {
				t.Errorf("%q: %v, %t; want %v", text, wait, named, want)
			}
		}
	})
}
