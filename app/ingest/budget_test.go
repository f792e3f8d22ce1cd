package ingest_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpd/mcpd/app/ingest"
	"github.com/mcpd/mcpd/domain/fault"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func wantToldToReturn(t *testing.T, err error, cause string) {
	t.Helper()
	if !fault.Is(err, fault.Unavailable) || fault.From(err).RetryAfter == 0 || !strings.Contains(err.Error(), cause) {
		t.Errorf("error %#v, want to be told to come back because of %q", err, cause)
	}
}

func TestAProjectHoldsTwoLargestBodiesAndLeavesRoomForAThird(t *testing.T) {
	budget := &ingest.Budget{MaxBody: 10}
	fx.NoError(t, errors.Join(budget.Take("a", 10), budget.Take("a", 10)))
	wantToldToReturn(t, budget.Take("a", 1), "this project's")
	fx.NoError(t, budget.Take("b", 10))
	wantToldToReturn(t, budget.Take("c", 1), "three times")
	fx.Equal(t, "used after the refusals", budget.Used(), 30)
	budget.Return("a", 10)
	fx.NoError(t, budget.Take("a", 10))
}

func TestACheckAnswersAsTakingWouldAndHoldsNothing(t *testing.T) {
	budget := &ingest.Budget{MaxBody: 10}
	fx.NoError(t, errors.Join(budget.Take("a", 15), budget.Check("a", 5), budget.Check("a", 5)))
	wantToldToReturn(t, budget.Check("a", 6), "this project's")
	wantToldToReturn(t, budget.Check("b", 16), "three times")
	fx.Equal(t, "used", budget.Used(), 15)
}

func TestABodyWaitsBehindItsOwnProjectOnly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget, began := &ingest.Budget{}, make(chan string, 3)
		begin := func(project string, size int) (end func()) {
			end, err := budget.Begin(t.Context(), project, size)
			fx.NoError(t, err)
			return end
		}
		end := begin("a", 6<<20)
		for _, next := range []struct {
			name, project string
			size          int
		}{{"large", "a", 32 << 20}, {"small", "a", 1}, {"other", "b", 32 << 20}} {
			go func() {
				defer begin(next.project, next.size)()
				began <- next.name
			}()
			synctest.Wait()
		}
		fx.Equal(t, "first to begin", <-began, "other")
		fx.Equal(t, "others that began", len(began), 0)
		end()
		fx.Equal(t, "the rest", []string{<-began, <-began}, []string{"large", "small"})
	})
}

func TestGivingUpATurnFreesItsPlaces(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var turns ingest.Turns
		end, err := turns.Wait(t.Context(), "a", 2, 4)
		fx.NoError(t, err)
		defer end()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err = turns.Wait(ctx, "a", 3, 4)
		wantToldToReturn(t, err, "earlier requests")
		end, err = turns.Wait(t.Context(), "a", 2, 4)
		fx.NoError(t, err)
		end()
	})
}
