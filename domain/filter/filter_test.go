package filter_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/filter"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestWindowHolds(t *testing.T) {
	closed := filter.Window{From: fx.At(0), To: fx.At(10)}
	for at, want := range map[time.Duration]bool{-1: false, 0: true, 9: true, 10: false} {
		fx.Equal(t, fmt.Sprint("at ", at), closed.Holds(fx.At(at)), want)
		fx.Equal(t, fmt.Sprint("open, at ", at), filter.Window{}.Holds(fx.At(at)), true)
	}
}

func TestRangeHolds(t *testing.T) {
	closed := filter.Range[int]{Min: new(1), Max: new(2)}
	for v, want := range map[int]bool{0: false, 1: true, 2: true, 3: false} {
		fx.Equal(t, strconv.Itoa(v), closed.Holds(&v), want)
	}
	fx.Equal(t, "unknown, under a bound", filter.Range[int]{Max: new(2)}.Holds(nil), false)
	fx.Equal(t, "unknown, with no bound", filter.Range[int]{}.Holds(nil), true)
}

func TestPositionsRunFromTheLargest(t *testing.T) {
	want := []filter.Position{{Key: math.MaxInt64}, {Key: 1, ID: "b"}, {Key: 1, ID: "a"}, {Key: math.MinInt64, ID: "z"}}
	fx.Equal(t, "order", slices.SortedFunc(slices.Values([]filter.Position{want[2], want[3], want[0], want[1]}), filter.Position.Compare), want)
}

func TestPageOfGoesOnOnlyPastAFullPage(t *testing.T) {
	position := func(n int64) filter.Position { return filter.Position{Key: n} }
	fx.Equal(t, "just full", filter.PageOf([]int64{3, 2}, 2, position), filter.Page[int64]{Items: []int64{3, 2}})
	fx.Equal(t, "one more", filter.PageOf([]int64{3, 2, 1}, 2, position), filter.Page[int64]{Items: []int64{3, 2}, Next: &filter.Position{Key: 2}})
}
