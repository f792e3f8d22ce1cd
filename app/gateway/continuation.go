package gateway

import (
	"context"
	"errors"
	"time"

	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/ports"
)

const continueFor = 10 * time.Minute

// holdContinuation swaps the server's requestState for one that lets this same call go on, once, without another code.
func (x *exchange) holdContinuation(ctx context.Context, c call, result value.Object) (value.Object, error) {
	handle := x.NewID(16)
	sealed, err := x.Cipher.Seal(ctx, []byte(mcp.Text(result.Get("requestState"))), x.fingerprint(c))
	if err == nil {
		err = x.Shared.PutNote(ctx, "continuation/"+handle, sealed, continueFor)
	}
	return mcp.Set(result, "requestState", value.String(handle)), err
}

// takeContinuation returns nil unless the parameters continue a confirmed call.
func (x *exchange) takeContinuation(ctx context.Context, c call, params value.Object) (value.Object, error) {
	handle := mcp.Text(params.Get("requestState"))
	if handle == "" {
		return nil, nil
	}
	sealed, err := x.Shared.TakeNote(ctx, "continuation/"+handle)
	if sealed == nil {
		return nil, err
	}
	state, err := x.Cipher.Open(ctx, sealed, x.fingerprint(c))
	if errors.Is(err, ports.ErrUnreadable) {
		return nil, nil
	}
	return mcp.Without(params, "requestState").With("requestState", value.String(state)), err
}
