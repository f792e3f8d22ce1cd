// Package watchdog tells a database that hangs from one that is only busy. Some work,
// such as an erasure, may take any time, so no deadline could.
package watchdog

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/mcpd/mcpd/domain/fault"
)

// patience is how long work runs between probes, and how long a probe may take.
const patience = 5 * time.Second

var errHung = errors.New("the server did not answer a new connection in time")

// Watchdog watches the work on one database.
type Watchdog struct {
	// Probe opens a new connection. Any answer in time, a refusal too, shows that the server is not hung.
	Probe func(context.Context)

	probes singleflight.Group
}

// Run cancels work if the server stops answering, and then gives fault.Unavailable.
func (w *Watchdog) Run(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer time.AfterFunc(patience, func() {
		for !w.isHung() {
			select {
			case <-time.After(patience):
			case <-ctx.Done():
				return
			}
		}
		cancel(errHung)
	}).Stop()
	err := work(ctx)
	if err != nil && errors.Is(context.Cause(ctx), errHung) {
		return fault.Busy("the database has stopped answering", errHung)
	}
	return err
}

func (w *Watchdog) isHung() bool {
	_, err, _ := w.probes.Do("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		began := time.Now()
		if w.Probe(ctx); time.Since(began) >= patience {
			return nil, errHung
		}
		return nil, nil
	})
	return err != nil
}
