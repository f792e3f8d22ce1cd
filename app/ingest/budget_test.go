package ingest_test

import (
	"errors"
	"testing"

	"github.com/mcpd/mcpd/app/ingest"
	"github.com/mcpd/mcpd/domain/fault"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestTheBudgetHoldsTwoLargestBodies(t *testing.T) {
	budget := &ingest.Budget{MaxBody: 10}
	fx.NoError(t, errors.Join(budget.Take(10), budget.Take(10)))
	if err := budget.Take(1); !fault.Is(err, fault.Unavailable) || fault.From(err).RetryAfter == 0 {
		t.Errorf("error %#v, want to be told to come back", err)
	}
	fx.Equal(t, "used after a refusal", budget.Used(), 20)
	budget.Return(10)
	fx.NoError(t, budget.Take(10))
}
