package clickhouse

import (
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestALoneCallerNeverWaitsForCompany(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, began := combiner[int]{commit: func([]int) error { time.Sleep(time.Second); return nil }}, time.Now()
		for i := range 3 {
			fx.NoError(t, c.do(i))
		}
		fx.Equal(t, "time on the fake clock", time.Since(began), 3*time.Second)
	})
}

func TestCallersShareACommitAndItsError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sizes []int
		failure := errors.New("down")
		c := combiner[int]{expected: 3, lingerUntil: time.Now().Add(time.Second), commit: func(items []int) error {
			sizes = append(sizes, len(items))
			return failure
		}}
		var wg sync.WaitGroup
		for i := range 3 {
			wg.Go(func() { fx.Equal(t, "it failed", errors.Is(c.do(i), failure), true) })
		}
		wg.Wait()
		_ = c.do(3) // alone, though three are expected
		fx.Equal(t, "sizes of the commits", sizes, []int{3, 1})
	})
}
